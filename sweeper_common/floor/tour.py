"""A short closed tour from whose stops the whole floor is seen."""

import numpy as np
from scipy import sparse

from sweeper_common.arrays import Floats, Ints, compiled


def coverage_tour(seconds: Floats, sight: sparse.csr_matrix, lookouts: Ints) -> Ints:
    """`sight` is [viewpoint, patch], and `lookouts` lists each patch's viewpoints."""
    tour = _cover(sight.indptr, sight.indices, lookouts)
    rng = np.random.default_rng(0)
    for heat in (0.6, 0.2, 0.1, 0.0):
        _untangle(tour, seconds, heat, rng)
        for _ in range(2):
            tour = _tighten(tour, seconds, sight.indptr, sight.indices)
    return tour


@compiled
def _cover(starts: Ints, patches: Ints, lookouts: Ints) -> Ints:
    """Greedy set cover."""
    news, covered, stops = starts[1:] - starts[:-1], np.zeros(len(lookouts), np.bool_), [0][:0]
    while not stops or news.max() > 0:
        stops.append(int(news.argmax()))
        for patch in patches[starts[stops[-1]] : starts[stops[-1] + 1]]:
            for viewpoint in lookouts[patch]:
                if viewpoint >= 0 and not covered[patch]:
                    news[viewpoint] -= 1
            covered[patch] = True
    return np.array(stops)


@compiled
def _untangle(tour: Ints, seconds: Floats, heat: float, rng: np.random.Generator) -> None:
    """Annealed 2-opt. `heat` is the first temperature, as a share of the usual distance between neighbours."""
    count = len(tour)
    gaps = np.full(count, np.inf)
    for i in range(count):
        for j in range(count):
            gaps[i] = gaps[i] if i == j else min(gaps[i], seconds[tour[i], tour[j]])
    for temperature in np.linspace(heat * gaps.mean(), 0, 60):
        for i in range(count - 1):
            allowance = -temperature * np.log(1 - rng.random())
            for j in range(i + 1, count - (i == 0)):
                a, b, c, d = tour[i - 1], tour[i], tour[j], tour[(j + 1) % count]
                if seconds[a, c] + seconds[b, d] - seconds[a, b] - seconds[c, d] < allowance - 1e-6:
                    for k in range((j - i + 1) // 2):
                        tour[i + k], tour[j - k] = tour[j - k], tour[i + k]
                    allowance = -temperature * np.log(1 - rng.random())


@compiled
def _tighten(tour: Ints, seconds: Floats, starts: Ints, patches: Ints) -> Ints:
    """Slide each stop to wherever the tour is shortest and its own patches stay covered; drop it if it has none."""
    views = np.zeros(patches.max() + 1, np.int64)
    for stop in tour:
        for patch in patches[starts[stop] : starts[stop + 1]]:
            views[patch] += 1
    stops = list(tour)
    for k in range(len(stops) - 1, -1, -1):
        own = 0
        for patch in patches[starts[stops[k]] : starts[stops[k] + 1]]:
            views[patch] -= 1
            own += views[patch] == 0
        if own == 0:
            stops.pop(k)
            continue
        before, after = seconds[stops[k - 1]], seconds[stops[(k + 1) % len(stops)]]
        for other in range(len(seconds)):
            if before[other] + after[other] < before[stops[k]] + after[stops[k]]:
                covered = 0
                for patch in patches[starts[other] : starts[other + 1]]:
                    covered += views[patch] == 0
                stops[k] = other if covered == own else stops[k]
        for patch in patches[starts[stops[k]] : starts[stops[k] + 1]]:
            views[patch] += 1
    return np.array(stops)
