"""Shortest trips between all pairs of viewpoints.

Bellman-Ford from many origins side by side runs as SIMD code, over ten times as fast as scipy's Dijkstra from each.
"""

import numpy as np
from scipy import sparse

from sweeper_common.arrays import Floats, Ints, Mask, compiled

LANES = 64  # origins at a time
NO_HOP = -1


def all_trips(hops: sparse.csr_matrix) -> tuple[Floats, Ints]:
    """For a symmetric graph: each trip's length, and its last stop before the end, both as [origin, end]."""
    count = hops.shape[0]
    seconds, before = np.empty((count, count), np.float32), np.empty((count, count), np.int16)
    shortest_first = np.lexsort((hops.data, np.repeat(np.arange(count), np.diff(hops.indptr))))
    graph = hops.indptr, hops.indices[shortest_first], hops.data[shortest_first]
    times, stops = np.empty((count, LANES)), np.empty((count, LANES), np.int16)
    for first in range(0, count, LANES):
        is_origin = np.arange(count) // LANES == first // LANES
        times[:], stops[:] = np.inf, NO_HOP
        np.fill_diagonal(times[first : first + LANES], 0)
        _relax(*graph, times, is_origin)
        _trace_back(*graph, times, stops)
        seconds[first : first + LANES], before[first : first + LANES] = (
            times.T[: count - first],
            stops.T[: count - first],
        )
    return seconds, before


@compiled
def _relax(starts: Ints, neighbours: Ints, lengths: Floats, times: Floats, improved: Mask) -> None:
    """Pass each improvement on to the neighbours, up and down the list of viewpoints, until there is none."""
    order, is_settled = range(len(times)), False
    while not is_settled:
        is_settled = True
        for here in order:
            if not improved[here]:
                continue
            improved[here] = is_settled = False
            for hop in range(starts[here], starts[here + 1]):
                ours, theirs, length, gains = times[here], times[neighbours[hop]], lengths[hop], 0
                for lane in range(len(ours)):
                    through, before = ours[lane] + length, theirs[lane]
                    theirs[lane] = through if through < before else before
                    gains += through < before
                improved[neighbours[hop]] |= gains > 0
        order = range(order.stop - order.step, order.start - order.step, -order.step)


@compiled
def _trace_back(starts: Ints, neighbours: Ints, lengths: Floats, times: Floats, stops: Ints) -> None:
    """Of equally good hops, the last that is listed wins."""
    for here in range(len(times)):
        for hop in range(starts[here], starts[here + 1]):
            there, length = neighbours[hop], lengths[hop]
            ours, theirs, chosen = times[here], times[there], stops[here]
            for lane in range(len(ours)):
                chosen[lane] = there if theirs[lane] + length == ours[lane] else chosen[lane]
