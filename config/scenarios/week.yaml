description: A household's day, for a week of --hours 168. Events vanish after about five minutes.
sources:
  - {kind: binomial, rate: 0.04, hours: [6.5, 8.25], spots: 1, sites_per_spot: 4, spread: 1.5, lifetime: 300, bound: 100}
  - {kind: binomial, rate: 0.03, hours: [9, 11.5], spots: 1, sites_per_spot: 4, spread: 1.5, lifetime: 300, bound: 100}
  - {kind: binomial, rate: 0.06, hours: [11.75, 13.25], spots: 1, sites_per_spot: 4, spread: 1.5, lifetime: 300, bound: 100}
  - {kind: binomial, rate: 0.03, hours: [14, 17], spots: 2, sites_per_spot: 4, spread: 1.5, lifetime: 300, bound: 100}
  - {kind: binomial, rate: 0.06, hours: [18.2, 19.6], spots: 1, sites_per_spot: 4, spread: 1.5, lifetime: 300, bound: 100}
  - {kind: binomial, rate: 0.03, hours: [20, 22.75], spots: 1, sites_per_spot: 4, spread: 1.5, lifetime: 300, bound: 100}
  # At all hours: two mild spots, and a little anywhere.
  - {kind: binomial, rate: 0.005, spots: 2, sites_per_spot: 2, spread: 1.5, lifetime: 300}
  - {kind: binomial, rate: 0.002, spots: 100, spread: 0.5, lifetime: 300}
