entry_points: [priceAll]
bindings:
  Generator: Lehmer
  Payoff: [Asian, Barrier]
ignore: [pathsPriced]
heap_per_thread: 1024  # a generator, and a path of up to 120 dates
