description: Dust at six fixed places of the apartment. Four doors are mostly shut, and one place lies behind them.
sources:
  - kind: binomial
    rate: 0.09
    places: [[12.0, 9.0], [12.0, 5.0], [7.5, 11.0], [4.0, 20.0], [11.0, 25.0], [25.0, 20.0]]
    sites_per_spot: 3
    spread: 0.7
    bound: 2
  - kind: binomial
    rate: 0.01
    spots: 100
    spread: 0.5
    bound: 2
doors:
  - {box: [15.6, 7.1, 16.6, 7.3], open_chance: 0.15}    # the only way into the dining room
  - {box: [1.5, 25.3, 2.5, 25.5], open_chance: 0.15}    # the only way into the library
  - {box: [9.8, 7.6, 10.0, 8.6], open_chance: 0.15}     # a short cut from the kitchen to the nursery
  - {box: [14.4, 22.4, 14.6, 23.4], open_chance: 0.15}  # and one from the playroom to the bedroom
