"""Shortest paths over a grid. Cells are flat indices, and distances are counted in cells."""

import heapq
import math

import numpy as np

from sweeper_common.arrays import Floats, Ints, Mask, compiled
from sweeper_common.floor.sight import line_is_clear

# The straight moves come first, so that a grid world can take just those.
MOVES = np.array([(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)])


@compiled
def _neighbours(passable: Mask, cell: int, diagonal: bool, cells: Ints, lengths: Floats) -> int:
    """Fill `cells` and `lengths` with the moves from a cell that cut no corner. Returns how many there are."""
    height, width = passable.shape
    row, column = divmod(cell, width)
    count = 0
    for move in range(8 if diagonal else 4):
        r, c = row + MOVES[move, 0], column + MOVES[move, 1]
        if 0 <= r < height and 0 <= c < width and passable[r, c] and passable[row, c] and passable[r, column]:
            cells[count], lengths[count] = r * width + c, 1.0 if move < 4 else math.sqrt(2)
            count += 1
    return count


@compiled
def nearest_seeds(passable: Mask, seeds: Ints, diagonal: bool) -> tuple[Ints, Floats]:
    """For each cell, the index of the seed that is the shortest drive away (or -1), and that distance."""
    owner, distance = np.full(passable.size, -1, np.int32), np.full(passable.size, np.inf, np.float32)
    cells, lengths = np.empty(8, np.int64), np.empty(8)
    wave = [np.int64(seed) for seed in seeds]
    for index, seed in enumerate(wave):
        owner[seed], distance[seed] = index, 0.0
    while wave:  # Moves are so alike in length that few cells improve twice, and a heap would cost more.
        wave, last = [np.int64(0)][:0], wave
        for cell in last:
            for move in range(_neighbours(passable, int(cell), diagonal, cells, lengths)):
                other, further = cells[move], distance[cell] + lengths[move]
                if further < distance[other] - 1e-3:
                    owner[other], distance[other] = owner[cell], further
                    wave.append(other)
    return owner, distance


@compiled
def shortest_path(passable: Mask, start: int, end: int, diagonal: bool) -> Ints:
    """The corners of a path, both ends included, by A*; empty if there is none. Diagonal paths are pulled taut."""
    if diagonal and line_is_clear(passable, start, end):
        return np.array([start, end])
    width = passable.shape[1]
    cells, lengths = np.empty(8, np.int64), np.empty(8)
    best, frontier = {start: (0.0, start)}, [(0.0, start)]
    while frontier and frontier[0][1] != end:
        cell = heapq.heappop(frontier)[1]
        so_far = best[cell][0]
        for move in range(_neighbours(passable, cell, diagonal, cells, lengths)):
            other, cost = cells[move], so_far + lengths[move]
            if other not in best or cost < best[other][0] - 1e-9:
                best[other] = cost, cell
                rise, run = abs(other // width - end // width), abs(other % width - end % width)
                left = max(rise, run) + (math.sqrt(2) - 1 if diagonal else 1.0) * min(rise, run)
                heapq.heappush(frontier, (cost + 1.001 * left, other))  # the excess breaks ties towards the end
    if not frontier:
        return np.empty(0, np.int64)
    corners, cell = [end], end
    while cell != start:
        before = best[cell][1]
        if cell != end and not (diagonal and line_is_clear(passable, before, corners[-1])):
            corners.append(cell)
        cell = before
    corners.append(start)
    return np.array(corners[::-1])
