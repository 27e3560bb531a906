"""Keeps goals away from places where navigation has failed, for longer and further each time."""

import math
from dataclasses import dataclass

import numpy as np

from sweeper_common.arrays import Floats, Mask, Point

FIRST_WAIT, LONGEST_WAIT = 60.0, 3600.0  # seconds
FIRST_RADIUS, WIDEST_RADIUS = 0.75, 3.0  # metres


@dataclass(frozen=True)
class Failure:
    point: Point
    time: float
    strikes: int  # earlier failures nearby

    @property
    def until(self) -> float:
        return self.time + min(FIRST_WAIT * 2.0**self.strikes, LONGEST_WAIT)

    @property
    def radius(self) -> float:
        return min(FIRST_RADIUS * (1 + self.strikes / 2), WIDEST_RADIUS)


class Backoff:
    def __init__(self) -> None:
        self.failures: list[Failure] = []

    def fail(self, t: float, point: Point) -> None:
        self.failures = [old for old in self.failures if t < old.until + 2 * LONGEST_WAIT]
        nearby = (old.strikes + 1 for old in self.failures if math.dist(old.point, point) < old.radius + 1.5)
        self.failures.append(Failure(point, t, min(max(nearby, default=0), 10)))

    def succeed(self, point: Point) -> None:
        self.failures = [old for old in self.failures if math.dist(old.point, point) > old.radius]

    def allows(self, t: float, points: Floats) -> Mask:
        allowed = np.ones(len(points), bool)
        for failure in self.failures:
            if t < failure.until:
                allowed &= np.square(points - failure.point).sum(axis=1) > failure.radius**2
        return allowed
