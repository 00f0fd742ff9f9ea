entry_points: [Colony::walk, Colony::evaporate]
bindings:
  Ant: "*"
