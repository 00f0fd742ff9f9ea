bindings:
  Stage: [Increment, Rotate]
intrinsics:
  roughRoot: {function: sqrtf}
replace:
  rand: inlay::random_int
  hostAnswer: deviceAnswer
