description: A person drops litter at three haunts, one of them beside the apartment's stairs, where dust gathers too.
sources:
  - kind: litter
    rate: 0.05
    places: [[28.4, 15.0], [24.5, 18.0], [21.0, 12.8]]
    spread: 1.0
    lifetime: 180
    dwell: 120
  - kind: binomial
    rate: 0.05
    places: [[26.9, 14.2], [27.5, 14.6], [28.5, 14.6], [29.6, 14.6]]
