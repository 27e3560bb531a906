"""Learns how often each door is open, and from that when a shut one is worth another look.

A costmap keeps a door shut until the lidar has seen it open, so somebody has to go and look.
"""

import math
from dataclasses import dataclass, field

import numpy as np
from scipy import ndimage, special

from sweeper_common.arrays import Floats, Point
from sweeper_common.floor import Floor
from sweeper_node import Sweeper
from sweeper_node.backoff import FIRST_WAIT, LONGEST_WAIT

Doorway = tuple[Point, Point]  # a place to stand on each side

SMALLEST_ROOM = 3  # viewpoints
SAME_DOOR = 1.5  # metres
LIDAR_REACH = 2.0  # metres within which the costmap is up to date; Nav2 clears to 3 m
TRIPS_TO_WAIT = 4.0  # on top of a door's own wait, so that a far door costs a third of the time at most
MEMORY = 14 * 86_400.0  # seconds in which a door's record fades to a third
MOST_DOORS = 50

# The hypotheses about a door: each pair of mean spells, from half a minute to a week.
OPEN_SPELL, SHUT_SPELL = (axis.ravel() for axis in np.meshgrid(*[np.geomspace(30, 7 * 86_400, 32)] * 2))
OPEN_SHARE = OPEN_SPELL / (OPEN_SPELL + SHUT_SPELL)


def doorways(before: Floor, after: Floor) -> tuple[Doorway, ...]:
    """For each room that a change has cut off, the shortest way that led into it."""
    points = before.viewpoint_points
    cells = [after.cell(x, y) for x, y in points.tolist()]
    outside = np.flatnonzero(after.drivable.flat[cells])
    rooms = np.where(after.drivable.flat[cells], 0, ndimage.label(after.fits)[0].flat[cells])
    found = []
    for room in np.unique(rooms[rooms > 0]):
        inside = np.flatnonzero(rooms == room)
        if len(outside) and len(inside) >= SMALLEST_ROOM:
            near, far = divmod(before.roadmap.seconds[np.ix_(outside, inside)].argmin(), len(inside))
            found.append((before.point(before.viewpoints[outside[near]]), before.point(before.viewpoints[inside[far]])))
    return tuple(found)


@dataclass
class Door:
    """It stays open, and then shut, for random times. `evidence` is the log likelihood of each pair of their means."""

    sides: Doorway
    seen_at: float
    is_shut: bool | None = True  # None after a restart
    evidence: Floats = field(default_factory=lambda: np.zeros(len(OPEN_SPELL)))
    is_near: bool = False
    tried_at: float = 0.0

    @property
    def open_share(self) -> float:
        return float(special.softmax(self.evidence) @ OPEN_SHARE)

    @property
    def wait(self) -> float:
        """A quarter of the time for which it tends to stay shut. Each look in vain makes that longer."""
        opening_rate = float(special.softmax(self.evidence) @ (1 / SHUT_SPELL))
        return min(max(0.25 / opening_rate, FIRST_WAIT), LONGEST_WAIT)

    def see(self, now: float, *, is_shut: bool) -> None:
        """Bayes' rule for a two-state Markov chain, which allows for the spells that fall between two looks."""
        gap = max(now - self.seen_at, 1.0)
        if self.is_shut is not None:
            chance = OPEN_SHARE + (1 - self.is_shut - OPEN_SHARE) * np.exp(-gap / OPEN_SPELL - gap / SHUT_SPELL)
            self.evidence = math.exp(-gap / MEMORY) * self.evidence + np.log(1 - chance if is_shut else chance)
        self.is_shut, self.seen_at = is_shut, now


class Doors:
    """Times are patrol time."""

    def __init__(self) -> None:
        self.known: list[Door] = []

    def add(self, now: float, found: tuple[Doorway, ...]) -> None:
        for sides in found:
            if all(math.dist(middle(sides), middle(door.sides)) > SAME_DOOR for door in self.known):
                self.known.append(Door(sides, now))
                self.known = sorted(self.known, key=lambda door: door.seen_at)[-MOST_DOORS:]

    def review(self, now: float, sweeper: Sweeper) -> Point | None:
        """Note what the sweeper's floor shows of each door. Returns the place to look from, if a look is due."""
        floor, due = sweeper.floor, None
        for door in self.known:
            cells = [floor.cell(*side) for side in door.sides]
            reachable = [side for side, cell in zip(door.sides, cells, strict=True) if floor.drivable.flat[cell]]
            if not reachable or not floor.fits.flat[cells].all():  # behind another door, or furniture stands there
                continue
            trip, is_shut = min(map(sweeper.travel_time, reachable)), len(reachable) == 1
            was_near, door.is_near = door.is_near, trip * floor.robot.speed < LIDAR_REACH
            # A visit counts as it ends, since the costmap lags.
            if is_shut != door.is_shut or (was_near and not door.is_near):
                door.see(now, is_shut=is_shut)
            waited = now - max(door.seen_at, door.tried_at) - TRIPS_TO_WAIT * trip
            if is_shut and not (due or door.is_near) and waited > door.wait:
                door.tried_at, due = now, reachable[0]
        return due

    def table(self) -> Floats:
        """For `recall`: a row for each door, with the x and y of each side and then the evidence."""
        rows = [np.append(door.sides, door.evidence) for door in self.known]
        return np.reshape(rows, (-1, 4 + len(OPEN_SPELL)))

    def recall(self, now: float, table: Floats) -> None:
        self.known = [
            Door(((x, y), (other_x, other_y)), now, None, np.array(evidence))
            for x, y, other_x, other_y, *evidence in table.tolist()
        ]


def middle(sides: Doorway) -> Point:
    (x, y), (other_x, other_y) = sides
    return (x + other_x) / 2, (y + other_y) / 2
