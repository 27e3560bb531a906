description: Objects appear like clockwork, and a new one is lost while the last still lies there.
sources:
  - kind: periodic
    rate: 0.09
    spots: 6
    separation: 6.0
    sites_per_spot: 3
    spread: 1.5
    bound: 1
  - kind: periodic
    rate: 0.01
    spots: 100
    spread: 0.5
    bound: 1
