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
    graph = hops.indptr, hops.indices[shortest_first].astype(np.uint32), hops.data[shortest_first]
    times = np.empty((count, LANES))
    for first in range(0, count, LANES):
        origins = np.s_[first : first + LANES]
        times[:] = np.inf
        np.fill_diagonal(times[origins], 0)
        _relax(*graph, times, np.arange(count) // LANES == first // LANES)
        _trace_back(*graph, times, seconds[origins], before[origins])
    return seconds, before


@compiled
def _relax(starts: Ints, neighbours: Ints, lengths: Floats, times: Floats, improved: Mask) -> None:
    """Pass each improvement on to the neighbours, up and down the list of viewpoints, until there is none."""
    order, is_settled, better = range(len(times)), False, np.empty(LANES)
    while not is_settled:
        is_settled = True
        for here in order:
            if not improved[here]:
                continue
            improved[here] = is_settled = False
            for hop in range(starts[here], starts[here + 1]):
                there, length, has_gained = neighbours[hop], lengths[hop], False
                for lane in range(LANES):  # in place, this would be a masked store, which many processors do slowly
                    through, before = times[here, lane] + length, times[there, lane]
                    better[lane] = through if through < before else before
                    has_gained |= through < before
                if has_gained:
                    improved[there] = True
                    for lane in range(LANES):
                        times[there, lane] = better[lane]
        order = range(order.stop - order.step, order.start - order.step, -order.step)


@compiled
def _trace_back(starts: Ints, neighbours: Ints, lengths: Floats, times: Floats, seconds: Floats, before: Ints) -> None:
    """Fill these origins' rows. Of equally good hops, the last that is listed wins."""
    hops_listed = np.empty(LANES, np.int32)  # up to and including the winner
    for here in range(len(times)):
        hops_listed[:] = 0
        for hop in range(starts[here], starts[here + 1]):
            there, length = neighbours[hop], lengths[hop]
            for lane in range(LANES):
                is_best = times[there, lane] + length == times[here, lane]
                hops_listed[lane] = max(hops_listed[lane], np.int32(is_best * (hop + 1)))
        for lane in range(len(seconds)):
            seconds[lane, here] = times[here, lane]
            before[lane, here] = neighbours[hops_listed[lane] - 1] if hops_listed[lane] else NO_HOP
