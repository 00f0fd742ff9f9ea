bindings:
  Slot::spare: null
extents:
  Samples::values: kCount
constants:
  signedLast.zero: 0.0
variants:
  other:
    bindings:
      Slot::spare: Weight
    constants:
      signedLast.zero: -0.0
