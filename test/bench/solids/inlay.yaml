bindings:
  Solid: "*"
recursion_limit: 11  # a join and a move for each of 4 levels, a turn, a carving and a leaf
