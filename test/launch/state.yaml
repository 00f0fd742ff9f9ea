bindings:
  Agent: "*"
  Node: "*"
per_thread: [Memo::key, Memo::value, Solver::work, Stack::items, Filter::taps]
