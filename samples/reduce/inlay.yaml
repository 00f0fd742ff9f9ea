constants:
  Reducer::warps_: 4
