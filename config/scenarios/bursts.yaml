description: Events come five at a time, and vanish after about ten minutes.
sources:
  - kind: binomial
    rate: 0.09
    spots: 6
    separation: 6.0
    sites_per_spot: 3
    spread: 1.5
    bound: 100
    lifetime: 600
    burst: 5
  - kind: binomial
    rate: 0.01
    spots: 100
    spread: 0.5
    lifetime: 600
    burst: 5
