"""A round base with a front bumper, cliff sensors and drifting odometry, on a map."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from roomba_pomdp_node.homing.localiser import Odometry
from roomba_pomdp_node.homing.terrain import Terrain, interpolate, wall_normal
from sweeper_common.arrays import compiled

BUMPER_TRAVEL = 0.015  # m from a wall within which a sprung bumper stays pressed
HOP = 0.01  # m; the most that the base moves between two checks for walls


@dataclass(frozen=True)
class Build:
    """How a base behaves. The filter is told none of this."""

    slip: float = 0.3  # share of the commanded speed that the wheels keep while blocked
    slide: float = 0.3  # share of the motion along a wall that survives pushing into it
    sprung_bumper: bool = True  # if not, it reports contact only while pushing
    cliff_sensors: tuple[float, ...] = (-1.05, -0.5, 0.0, 0.5, 1.05)  # bearings on the rim
    scale_error: float = 0.01  # standard deviations of odometry's lasting errors
    turn_error: float = 0.005
    heading_walk: float = 0.003  # rad, after one second


BUILDS = {
    "typical": Build(),
    "slippery": Build(slip=1.0, slide=0.8, sprung_bumper=False),  # like a rigid body in Gazebo
    "grippy": Build(slip=0.0, slide=0.0),
    "worn": Build(slip=0.6, scale_error=0.03, turn_error=0.015, heading_walk=0.008),
}


class SimulatedBase:
    """`pose` is the truth, and may be set to carry the robot. `odometry`, `bumped` and `cliff` are what it senses."""

    def __init__(self, terrain: Terrain, pose: Odometry, build: Build, rng: np.random.Generator) -> None:
        self.terrain, self.pose, self.build, self.rng = terrain, pose, build, rng
        self.odometry: Odometry = (0.0, 0.0, 0.0)
        self.bumped = False
        self._scale, self._turn_scale = rng.normal(1.0, build.scale_error), rng.normal(1.0, build.turn_error)

    @property
    def cliff(self) -> bool:
        (x, y, heading), radius = self.pose, self.terrain.radius
        bearings = (heading + bearing for bearing in self.build.cliff_sensors)
        return any(self._over_drop(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in bearings)

    @property
    def fallen(self) -> bool:
        return self._over_drop(*self.pose[:2])

    def _over_drop(self, x: float, y: float) -> bool:
        return interpolate(self.terrain, self.terrain.drops, x, y) <= -self.terrain.radius

    def drive(self, speed: float, turn_rate: float, seconds: float) -> None:
        build = self.build
        distance, turn = (seconds * rate * self.rng.uniform(0.95, 1.05) for rate in (speed, turn_rate))
        self.pose, blocked, touching = _roll(self.terrain, self.pose, distance, turn, build.slide)
        self.bumped = touching and (build.sprung_bumper or blocked > 0.0)

        rolled = distance * (1.0 - blocked * (1.0 - build.slip)) * self._scale
        turned = turn * self._turn_scale + self.rng.normal(0.0, build.heading_walk * math.sqrt(seconds))
        x, y, heading = self.odometry
        course = heading + turned / 2
        self.odometry = (
            x + rolled * math.cos(course),
            y + rolled * math.sin(course),
            math.remainder(heading + turned, math.tau),
        )


@compiled
def _roll(terrain: Terrain, pose: Odometry, distance: float, turn: float, slide: float) -> tuple[Odometry, float, bool]:
    """The pose after an arc, the share of it that was blocked, and whether a wall is at the front bumper."""
    x, y, heading = pose
    hops, blocked = 1 + int(abs(distance) / HOP), 0
    for _ in range(hops):
        heading += turn / hops
        dx, dy = distance / hops * math.cos(heading), distance / hops * math.sin(heading)
        nx, ny = wall_normal(terrain, x, y)
        inward = dx * nx + dy * ny
        if inward < 0.0 and interpolate(terrain, terrain.walls, x + dx, y + dy) < 0.0:
            blocked += 1
            dx, dy = slide * (dx - inward * nx), slide * (dy - inward * ny)
        if interpolate(terrain, terrain.walls, x + dx, y + dy) >= -1e-6:
            x, y = x + dx, y + dy
        elif inward >= 0.0:  # wedged between two walls
            blocked += 1
    nx, ny = wall_normal(terrain, x, y)
    facing = nx * math.cos(heading) + ny * math.sin(heading) < 0.0
    touching = (facing and interpolate(terrain, terrain.walls, x, y) < BUMPER_TRAVEL) or (
        blocked > 0 and distance > 0.0
    )
    return (x, y, heading), blocked / hops, touching
