bindings:
  bench::agents::Agent: "*"
