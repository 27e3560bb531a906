"""Sight lines over a grid. Cells are flat indices, and distances are counted in cells."""

import math
from typing import NamedTuple

import numpy as np

from sweeper_common.arrays import Ints, Mask, compiled

ANY_HEADING = math.nan
ALL_ROUND = 3.14  # the least half angle of a sensor that has no blind side; users round pi


class Sensor(NamedTuple):
    reach: float
    half_angle: float = math.pi


@compiled
def line_is_clear(passable: Mask, start: int, end: int) -> bool:
    """Is every cell after `start` on the line to `end` passable? Two cells that touch at a corner are a wall."""
    first_row, first_column = divmod(start, passable.shape[1])
    last_row, last_column = divmod(end, passable.shape[1])
    rise, run = last_row - first_row, last_column - first_column
    steps = max(abs(rise), abs(run))
    row, column = first_row, first_column
    for step in range(1, steps + 1):
        # The small excess sends an exact half upwards, whatever the rounding error.
        next_row = int(first_row + rise * step / steps + 0.500001)
        next_column = int(first_column + run * step / steps + 0.500001)
        if not passable[next_row, next_column] or not (passable[row, next_column] or passable[next_row, column]):
            return False
        row, column = next_row, next_column
    return True


@compiled
def in_field(sensor: Sensor, heading: float, rise: float, run: float) -> bool:
    """Does a point at this offset lie within the sensor's range and angle?"""
    squared = rise * rise + run * run
    if squared > sensor.reach * sensor.reach + 1e-6:
        return False
    if sensor.half_angle >= ALL_ROUND or math.isnan(heading):
        return True
    return run * math.cos(heading) + rise * math.sin(heading) >= math.sqrt(squared) * math.cos(sensor.half_angle)


@compiled
def sees(free: Mask, sensor: Sensor, eye: int, heading: float, target: int) -> bool:
    """`heading` is measured from the direction in which columns count up."""
    eye_row, eye_column = divmod(eye, free.shape[1])
    row, column = divmod(target, free.shape[1])
    return in_field(sensor, heading, row - eye_row, column - eye_column) and line_is_clear(free, eye, target)


@compiled
def sees_each(free: Mask, sensor: Sensor, eye: int, heading: float, targets: Ints) -> Mask:
    seen = np.zeros(len(targets), np.bool_)
    for index, target in enumerate(targets):
        seen[index] = sees(free, sensor, eye, heading, target)
    return seen
