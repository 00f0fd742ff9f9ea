bindings:
  Node: "*"
