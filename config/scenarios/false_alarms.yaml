description: Dust, seen by a detector that imagines an event every 30 seconds.
sources:
  - kind: binomial
    rate: 0.09
    spots: 6
    separation: 6.0
    sites_per_spot: 3
    spread: 1.5
    bound: 2
  - kind: binomial
    rate: 0.01
    spots: 100
    spread: 0.5
    bound: 2
detector:
  false_rate: 0.033
