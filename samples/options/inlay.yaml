bindings:
  PriceModel: GeometricBrownianMotion  # one class: its code is inlined, with no test at run time
  Payoff: "*"                          # any of them, in any mixture
replace:
  uniformRandom: inlay::random_double  # threads cannot share the program's own generator
recursion_limit: 3                     # the portfolio holds a barrier on a spread
