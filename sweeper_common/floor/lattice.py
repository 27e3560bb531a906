"""Evenly spread sample cells, and quick ways to find those near a place."""

import math
from typing import NamedTuple

import numpy as np

from sweeper_common.arrays import Ints, Mask, compiled
from sweeper_common.floor.sight import Sensor, line_is_clear, sees


class Lattice(NamedTuple):
    """One cell for each square of `stride` cells. Squares are centred on the multiples of `stride`."""

    stride: int
    cells: Ints  # [sample] flat index
    squares: Ints  # [square row, square column] the sample, or -1


@compiled
def sample(allowed: Mask, stride: int) -> Lattice:
    """In each square, the allowed cell nearest to its centre."""
    height, width = allowed.shape
    half = stride // 2
    shape = (height - 1 + half) // stride + 1, (width - 1 + half) // stride + 1
    index, cells, count = np.full(shape, -1, np.int32), np.empty(shape[0] * shape[1], np.int64), 0
    for i in range(shape[0]):
        for j in range(shape[1]):
            nearest = math.inf
            for row in range(max(i * stride - half, 0), min((i + 1) * stride - half, height)):
                for column in range(max(j * stride - half, 0), min((j + 1) * stride - half, width)):
                    distance = (row - i * stride) ** 2 + (column - j * stride) ** 2
                    if allowed[row, column] and distance < nearest:
                        nearest, index[i, j], cells[count] = distance, count, row * width + column
            count += nearest < math.inf
    return Lattice(stride, cells[:count].copy(), index)


@compiled
def around(lattice: Lattice, width: int, cell: int, reach: float) -> Ints:
    """Every sample that could lie within `reach` of a cell, and a few more."""
    row, column = divmod(cell, width)
    span, stride = int(reach) + lattice.stride // 2 + 1, lattice.stride
    squares = lattice.squares[
        max(row - span, 0) // stride : (row + span) // stride + 2,
        max(column - span, 0) // stride : (column + span) // stride + 2,
    ]
    samples, count = np.empty(squares.size, np.int64), 0
    for index in squares.flat:
        samples[count] = index
        count += int(index >= 0)
    return samples[:count]


@compiled
def in_view(free: Mask, lattice: Lattice, spots: Ints, sensor: Sensor, eye: int, heading: float) -> Ints:
    """The samples whose spot, a cell in or beside their square, is in sight."""
    samples, count = around(lattice, free.shape[1], eye, sensor.reach), 0
    for index in samples:
        if sees(free, sensor, eye, heading, spots[index]):
            samples[count] = index
            count += 1
    return samples[:count]


@compiled
def nearest(free: Mask, lattice: Lattice, cell: int) -> int:
    """The sample that a cell belongs to, on its own side of any wall if possible; -1 if none is close."""
    width = free.shape[1]
    best, least = -1, math.inf
    for index in around(lattice, width, cell, float(lattice.stride)):
        other = lattice.cells[index]
        distance = math.hypot(other // width - cell // width, other % width - cell % width)
        if distance < least:
            distance += 0 if line_is_clear(free, cell, other) else 2 * lattice.stride
            if distance < least:
                best, least = index, distance
    return best


@compiled
def nearest_each(free: Mask, lattice: Lattice, cells: Ints) -> Ints:
    samples = np.empty(len(cells), np.int64)
    for index, cell in enumerate(cells):
        samples[index] = nearest(free, lattice, cell)
    return samples
