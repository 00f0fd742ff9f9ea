bindings:
  Curve: Gamma
