description: Four people walk between six haunts and drop litter, which vanishes after about three minutes.
sources:
  - kind: litter
    rate: 0.1
    spots: 6
    separation: 6.0
    spread: 2.0
    bound: 100
    lifetime: 180
    walking_speed: 0.8
    dwell: 240
    people: 4
