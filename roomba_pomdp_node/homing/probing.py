"""What the search chooses between on a map: manoeuvres that tell the remaining hypotheses apart.

A belief is worth minus the seconds still needed: the drive to the goal, plus a price for each bit of
uncertainty about the pose.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roomba_pomdp_node.core.clusters import Cluster
from roomba_pomdp_node.core.search import Outcomes
from roomba_pomdp_node.homing.routes import Routes
from roomba_pomdp_node.homing.terrain import BUMP, NOTHING, Terrain, nearest, run_until_stopped, wall_normal
from roomba_pomdp_node.settings import HomingSettings
from sweeper_common.arrays import Floats, Ints, Point, compiled

DIRECTIONS = 20
LONGEST_RUN = 40.0  # m
ROUTE_LENGTH = 6.0  # m of a hypothesis' way to the goal that one manoeuvre tries
FEWEST_TO_JUDGE = 24  # particles
DISTANCE_BIN, BEARING_BIN = 0.3, 0.25  # m and rad: differences that the robot can tell
SAME_PLACE, SAME_HEADING = 0.2, 0.06  # m and rad: differences that do not matter
DRIFT = 0.02  # m of miss for each metre still to drive
FEW_PARTICLES_SPREAD = 0.4  # m; one such miss is imagined in each group, so that a small group cannot look exact
ALIGN_SECONDS = 2.0
LEAST_GAIN, IDLE_SECONDS = 0.2, 20.0  # a manoeuvre that teaches fewer bits is charged this, or it would be repeated


class Manoeuvre(NamedTuple):
    """Drive through the waypoints, in the robot's frame, until something is felt. With none, align with the wall."""

    waypoints: tuple[Point, ...]


ALIGN = Manoeuvre(())


@dataclass
class Bundle:
    poses: Floats  # [x, y, cos, sin; n]
    bits: float | None = None  # worked out when first needed
    offered: Sequence[Manoeuvre] = ()  # besides the straight runs


def way_home(routes: Routes, hypothesis: Cluster) -> Manoeuvre | None:
    """The first stretch of the path that would be right if this hypothesis were."""
    x, y, cos, sin = hypothesis.x, hypothesis.y, math.cos(hypothesis.heading), math.sin(hypothesis.heading)
    path = routes.path(x, y, ROUTE_LENGTH)
    if not path or math.dist(path[-1], (x, y)) < 1.0:
        return None
    return Manoeuvre(tuple(((px - x) * cos + (py - y) * sin, (py - y) * cos - (px - x) * sin) for px, py in path))


@dataclass
class Probing:
    """The search problem."""

    routes: Routes
    settings: HomingSettings
    seconds_per_bit: float
    rng: np.random.Generator
    at_goal: bool = False  # the place is known, so only the miss at the goal counts as uncertainty
    least_run: float = 0.0  # m; if given, it is runs shorter than this that count as idle
    exploration: float = 1.0

    def actions(self, belief: Bundle) -> Sequence[Manoeuvre]:
        if belief.poses.shape[1] < FEWEST_TO_JUDGE:
            return ()
        turns = (self.rng.permutation(DIRECTIONS) + self.rng.random()) * math.tau / DIRECTIONS
        runs = [Manoeuvre(((LONGEST_RUN * math.cos(turn), LONGEST_RUN * math.sin(turn)),)) for turn in turns]
        return [*belief.offered, *runs]

    def outcomes(self, belief: Bundle, action: Manoeuvre) -> Outcomes[Bundle]:
        terrain, settings = self.routes.terrain, self.settings
        if action is ALIGN:
            poses, felt, metres, seconds = belief.poses, _wall_bearings(terrain, belief.poses), 0.0, ALIGN_SECONDS
        else:
            poses, felt, metres, radians = _rehearse(
                terrain, belief.poses, np.array(action.waypoints), DISTANCE_BIN / (3 if self.at_goal else 1)
            )
            seconds = metres / settings.speed + radians / settings.turn_rate + 2 * settings.dt
        aim = self.routes.goal if self.at_goal else None
        if belief.bits is None:
            belief.bits = _uncertainty(belief.poses, 0, belief.poses.shape[1], aim)
        poses, edges, bits, to_go = _split(terrain, self.routes.cost, poses, felt, aim)
        chances = np.diff(edges) / edges[-1]
        idle = metres < self.least_run if self.least_run else belief.bits - chances @ bits < LEAST_GAIN
        seconds += idle * IDLE_SECONDS * (1 + self.least_run)
        values = -self.seconds_per_bit * bits - to_go / settings.speed
        return Outcomes(-seconds, chances, values, lambda k: Bundle(poses[:, edges[k] : edges[k + 1]].copy(), bits[k]))


@compiled
def _rehearse(
    terrain: Terrain, poses: Floats, waypoints: Floats, resolution: float
) -> tuple[Floats, Ints, float, float]:
    """The poses after a manoeuvre, a code for what each felt, and the mean metres driven and radians turned."""
    count = poses.shape[1]
    after, felt = poses.copy(), np.zeros(count, np.int64)
    metres = radians = driven = heading = last_x = last_y = 0.0
    for leg in range(len(waypoints)):
        dx, dy = waypoints[leg, 0] - last_x, waypoints[leg, 1] - last_y
        length, turn = math.hypot(dx, dy), (math.atan2(dy, dx) - heading + math.pi) % math.tau - math.pi
        turn_cos, turn_sin = math.cos(turn), math.sin(turn)
        for i in range(count):
            if felt[i] == 0:
                cos, sin = after[2, i], after[3, i]
                cos, sin = cos * turn_cos - sin * turn_sin, sin * turn_cos + cos * turn_sin
                run, cause = run_until_stopped(terrain, after[0, i], after[1, i], (cos, sin), length)
                after[0, i], after[1, i] = after[0, i] + run * cos, after[1, i] + run * sin
                after[2, i], after[3, i] = cos, sin
                metres, radians = metres + run, radians + abs(turn)
                if cause != NOTHING:
                    felt[i] = 3 * int((driven + run) / resolution) + cause
                    metres += 0.0 if cause == BUMP else 10.0  # backing away from a drop is slow, and unwelcome
        driven, heading, last_x, last_y = driven + length, heading + turn, waypoints[leg, 0], waypoints[leg, 1]
    return after, felt, metres / count, radians / count


@compiled
def _wall_bearings(terrain: Terrain, poses: Floats) -> Ints:
    felt = np.empty(poses.shape[1], np.int64)
    for i in range(poses.shape[1]):
        nx, ny = wall_normal(terrain, poses[0, i], poses[1, i])
        bearing = math.atan2(nx * poses[3, i] - ny * poses[2, i], -nx * poses[2, i] - ny * poses[3, i])
        felt[i] = round(bearing / BEARING_BIN)
    return felt


@compiled
def _uncertainty(poses: Floats, start: int, end: int, aim: Point | None) -> float:
    """In bits, for a range of columns."""
    x, y, cos, sin = poses[0, start:end], poses[1, start:end], poses[2, start:end], poses[3, start:end]
    return _entropy(x, y, cos, sin) if aim is None else _scatter(x, y, cos, sin, aim)


@compiled
def _scatter(x: Floats, y: Floats, cos: Floats, sin: Floats, aim: Point) -> float:
    """The log of how widely the poses would end, were each to drive to `aim` as their mean would."""
    mean_x, mean_y, mean_cos, mean_sin = x.mean(), y.mean(), cos.mean(), sin.mean()
    dx, dy, squares = aim[0] - mean_x, aim[1] - mean_y, FEW_PARTICLES_SPREAD**2
    for i in range(len(x)):
        turn = sin[i] * mean_cos - cos[i] * mean_sin
        squares += (x[i] - mean_x - turn * dy) ** 2 + (y[i] - mean_y + turn * dx) ** 2
    variance = squares / len(x) + DRIFT**2 * (dx * dx + dy * dy)
    return float(np.log2(1.0 + variance / (SAME_PLACE / 2) ** 2))


@compiled
def _entropy(x: Floats, y: Floats, cos: Floats, sin: Floats) -> float:
    """Bits needed to pick one of the poses, where near neighbours count as one."""
    total = 0.0
    for i in range(len(x)):
        alike = 0.0
        for j in range(len(x)):
            apart = ((x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2) / SAME_PLACE**2
            apart += ((cos[i] - cos[j]) ** 2 + (sin[i] - sin[j]) ** 2) / SAME_HEADING**2
            alike += 1.0 / (1.0 + apart * apart)
        total -= np.log2(alike / len(x))
    return total / len(x)


@compiled
def _split(
    terrain: Terrain, cost: Floats, poses: Floats, felt: Ints, aim: Point | None
) -> tuple[Floats, Ints, Floats, Floats]:
    """Group poses by what they felt: the sorted poses, each group's edges, its bits and its mean way to go."""
    count, lowest = len(felt), felt.min()
    tally = np.zeros(felt.max() - lowest + 2, np.int64)
    for code in felt:
        tally[code - lowest + 1] += 1
    edges, groups = np.zeros(count + 1, np.int64), 0
    for code in range(1, len(tally)):
        groups += tally[code] > 0
        tally[code] += tally[code - 1]
        edges[groups] = tally[code]
    ordered = np.empty((4, count))
    for i in range(count):
        for row in range(4):
            ordered[row, tally[felt[i] - lowest]] = poses[row, i]
        tally[felt[i] - lowest] += 1

    bits, to_go = np.empty(groups), np.zeros(groups)
    for k in range(groups):
        bits[k] = _uncertainty(ordered, edges[k], edges[k + 1], aim)
        for i in range(edges[k], edges[k + 1]):
            way = nearest(terrain, cost, ordered[0, i], ordered[1, i])
            to_go[k] += (way if math.isfinite(way) else LONGEST_RUN) / (edges[k + 1] - edges[k])
    return ordered, edges[: groups + 1], bits, to_go
