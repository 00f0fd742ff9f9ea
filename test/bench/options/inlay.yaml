bindings:
  PriceModel: GeometricBrownianMotion
  Payoff: "*"
replace:
  uniformRandom: inlay::random_double
recursion_limit: 4
