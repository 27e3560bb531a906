description: Few events, which vanish after about three minutes.
sources:
  - kind: binomial
    rate: 0.018
    spots: 6
    separation: 6.0
    sites_per_spot: 3
    spread: 1.5
    bound: 100
    lifetime: 180
  - kind: binomial
    rate: 0.002
    spots: 100
    spread: 0.5
    lifetime: 180
