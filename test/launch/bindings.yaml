bindings:
  Function: Scale
  Curve: Polynomial
  Chain::second_: Shift
  Optional::inner_: null
  nested.function: Chain
  nested.function.first_: Borrowed
  nested.function.first_.inner_: Shift
  optional.function: Optional
  hidden.function: Hidden
  privateClass.function: Factory::Product
  secondBase.function: Labelled
  bothBases.function: Labelled
  Pipeline::run.this.last_: Shift
variants:
  negated: {bindings: {Function: Negate}}
  stairs: {bindings: {Curve: Stairs}}
