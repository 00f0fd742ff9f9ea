constants:
  Tile::size_: 4
  Tile::order_: Order::kReversed
  scaled.factor: 0.5
  scaled.negates: false
variants:
  wide: {constants: {Tile::size_: kWide}}
  negated: {constants: {scaled.negates: true, scaled.factor: -3}}
