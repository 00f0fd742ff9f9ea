bindings:
  bench::heat::Boundary: bench::heat::Insulated
