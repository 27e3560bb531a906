"""Chooses the cells that may be goals, and lists the ones that see each patch of floor."""

import math

import numpy as np

from sweeper_common.arrays import Ints, Mask, compiled
from sweeper_common.floor.lattice import Lattice, in_view
from sweeper_common.floor.sight import ANY_HEADING, Sensor, sees


@compiled
def views_into_nooks(free: Mask, drivable: Mask, roomy: Mask, patches: Lattice, sensor: Sensor, hidden: Mask) -> Ints:
    """A further viewpoint for each patch that is `hidden`, but that some drivable cell sees."""
    viewpoints = [0][:0]
    for nook in range(len(hidden)):
        cell = _best_view(free, drivable, roomy, sensor, patches.cells[nook]) if hidden[nook] else -1
        if cell >= 0:
            viewpoints.append(cell)
            for patch in in_view(free, patches, patches.cells, sensor, cell, ANY_HEADING):
                hidden[patch] = False
    return np.array(viewpoints)


@compiled
def _best_view(free: Mask, drivable: Mask, roomy: Mask, sensor: Sensor, target: int) -> int:
    """The nearest roomy cell that sees the target, else the nearest drivable one, else -1."""
    height, width = free.shape
    row, column = divmod(target, width)
    best, least, span = -1, math.inf, int(sensor.reach) + 1
    for r in range(max(row - span, 0), min(row + span + 1, height)):
        for c in range(max(column - span, 0), min(column + span + 1, width)):
            if drivable[r, c]:
                cost = math.sqrt((r - row) ** 2 + (c - column) ** 2) + (0 if roomy[r, c] else 2 * span)
                if cost < least and sees(free, sensor, r * width + c, ANY_HEADING, target):
                    best, least = r * width + c, cost
    return best


@compiled
def sight_pairs(free: Mask, patches: Lattice, sensor: Sensor, viewpoints: Ints) -> tuple[Ints, Ints]:
    """The patches that each viewpoint sees, as the indices and row starts of a sparse matrix."""
    seen, starts = [0][:0], np.zeros(len(viewpoints) + 1, np.int64)
    for viewpoint, cell in enumerate(viewpoints):
        for patch in in_view(free, patches, patches.cells, sensor, cell, ANY_HEADING):
            seen.append(patch)
        starts[viewpoint + 1] = len(seen)
    return np.array(seen), starts


@compiled
def find_lookouts(free: Mask, sensor: Sensor, viewpoints: Ints, target: int, lookouts: Ints) -> bool:
    """Fill `lookouts` with the viewpoints that see a cell, padded with -1. If none does, change nothing and say so."""
    count, span = 0, (sensor.reach + 1) * free.shape[1]
    for viewpoint, cell in enumerate(viewpoints):
        if abs(cell - target) < span and count < len(lookouts) and sees(free, sensor, cell, ANY_HEADING, target):
            lookouts[count] = viewpoint
            count += 1
    if count:
        lookouts[count:] = -1
    return count > 0
