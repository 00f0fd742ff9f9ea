bindings:
  Term: "*"
  Scale: Double
extents:
  Table::values: kCount
variants:
  triple:
    bindings:
      Scale: Triple
