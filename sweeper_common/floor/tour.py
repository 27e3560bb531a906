"""A short closed tour from whose stops the whole floor is seen."""

import math

import numpy as np
from scipy import sparse

from sweeper_common.arrays import Floats, Ints, Mask, compiled

# Each sweep of an annealing tries all pairs of stops, so a tour of over 400 gets fewer sweeps.
FEWEST_SWEEPS, MOST_SWEEPS, MOST_PAIRS = 5, 60, 10_000_000


def coverage_tour(seconds: Floats, sight: sparse.csr_matrix, lookouts: Ints) -> Ints:
    """`sight` is [viewpoint, patch], and `lookouts` lists each patch's viewpoints."""
    tour = _cover(sight, lookouts)
    rng = np.random.default_rng(0)
    sweeps = int(np.clip(MOST_PAIRS / len(tour) ** 2, FEWEST_SWEEPS, MOST_SWEEPS))
    for heat in (0.6, 0.2, 0.1, 0.0):  # first temperatures, as shares of the usual distance between neighbours
        between = seconds[tour].take(tour, axis=1)
        np.fill_diagonal(between, between.max())
        order = np.arange(len(tour), dtype=np.uint32)  # unsigned indices are quicker
        _untangle(order, between, np.linspace(heat * between.min(axis=1).mean(dtype=float), 0, sweeps), rng)
        tour = tour[order]
        for _ in range(2):
            tour = _tighten(tour, seconds, sight.indptr, sight.indices)
    return tour


def _cover(sight: sparse.csr_matrix, lookouts: Ints) -> Ints:
    """Greedy set cover."""
    news, covered, stops = np.diff(sight.indptr), np.zeros(len(lookouts), bool), list[int]()
    while news[stop := int(news.argmax())]:
        stops.append(stop)
        _tick_off(sight.indices[sight.indptr[stop] : sight.indptr[stop + 1]], lookouts, covered, news)
    return np.array(stops)


@compiled
def _tick_off(patches: Ints, lookouts: Ints, covered: Mask, news: Ints) -> None:
    for patch in patches:
        for viewpoint in lookouts[patch]:
            if viewpoint >= 0 and not covered[patch]:
                news[viewpoint] -= 1
        covered[patch] = True


@compiled
def _untangle(tour: Ints, seconds: Floats, temperatures: Floats, rng: np.random.Generator) -> None:
    """Annealed 2-opt, in place: the hops a-b and c-d become a-c and b-d."""
    count = len(tour)
    for temperature in temperatures:
        for i in range(count - 1):
            allowance = -temperature * math.log(1 - rng.random())
            a, b, d = tour[i - 1], tour[i], tour[i + 1]
            for j in range(i + 1, count - (i == 0)):
                c, d = d, tour[j + 1 - count]
                if seconds[a, c] + seconds[b, d] - seconds[a, b] - seconds[c, d] < allowance - 1e-6:
                    for k in range((j - i + 1) // 2):
                        tour[i + k], tour[j - k] = tour[j - k], tour[i + k]
                    b, allowance = c, -temperature * math.log(1 - rng.random())


@compiled
def _tighten(tour: Ints, seconds: Floats, starts: Ints, patches: Ints) -> Ints:
    """Slide each stop to wherever the tour is shortest and its own patches stay covered; drop it if it has none."""
    views = np.zeros(max(patches) + 1, np.int64)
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
