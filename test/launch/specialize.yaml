bindings:
  Planet: "*"
  Term: "*"
  Cell: "*"
  Mixed::shape: "*"
  Bias: Raise
variants:
  lowered:
    bindings: {Bias: Lower}
recursion_limit: 200
per_thread: [Smooth::window]
extents:
  weighted.weights: count
  counted.out: list.size()
