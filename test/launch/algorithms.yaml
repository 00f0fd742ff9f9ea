bindings:
  Shift: ShiftBy
  Named::function: triple
  Functor::function: AddTo
  Variable::function: kHalve
  Listed::function: [triple, AddTo, kHalve]
  applyPath.holder.function: negate
  applyTwice.function: AddTo
  std::function<short(short)>: "*"
  Pointer: [triple, negate, kHalve]
  Pointers::second: negate
variants:
  other: {bindings: {Named::function: negate}}
entry_points: ["Listing<long>::size"]
