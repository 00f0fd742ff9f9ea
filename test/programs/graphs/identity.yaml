bindings:
  Chain: [Chain]
  both.first.weight: [Weight]
