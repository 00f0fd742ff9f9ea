bindings:
  Boundary: Insulated
variants:
  cooled: {bindings: {Boundary: FixedTemperature}}
