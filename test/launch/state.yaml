bindings:
  Agent: "*"
  Node: "*"
  Score: "*"
per_thread: [Memo::key, Memo::value, Plus::terms, Solver::work, Stack::items, Filter::taps, Branch::sum]
