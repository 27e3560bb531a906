"""One homing trip on a map."""

from __future__ import annotations

import math
import time
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import ndimage

from roomba_pomdp_node import Escaper, HomingSettings, Mode
from roomba_pomdp_node.homing.localiser import Odometry
from roomba_pomdp_node.homing.site import site_of
from roomba_pomdp_node.homing.terrain import Terrain
from sweeper_common.arrays import Point
from sweeper_common.errors import InputError
from sweeper_common.maps import OccupancyMap
from sweeper_sim.escape.base import Build, SimulatedBase
from sweeper_sim.escape.record import Frame, record

APARTMENT = "worlds/apartment.yaml"
APARTMENT_GOAL, APARTMENT_STAIRS = (29.2, 15.4), ((27.0, 14.0, 29.8, 14.5),)
FURNITURE_RADIUS = 0.25  # m


@dataclass(frozen=True)
class Course:
    """A map, and the trouble that awaits the robot on it. With no goal, each trip draws one."""

    floor_map: OccupancyMap
    goal: Point | None
    settings: HomingSettings = field(default_factory=HomingSettings)
    build: Build = field(default_factory=Build)
    furniture: int = 0  # round obstacles that are not on the map
    carried_at: float | None = None  # seconds at which the robot is moved elsewhere, and not told
    time_limit: float = 1800.0


@dataclass(frozen=True)
class Trip:
    outcome: str  # arrived, false_claim, fell, timeout, ambiguous, cut_off or stranded
    seconds: float
    bumps: int
    goal: Point
    miss: float  # metres from the goal at the end
    steps: Counter[Mode]
    decision_seconds: list[float]  # CPU time of each observe and act


class Scene:
    """Where things really are, for one seed."""

    def __init__(self, course: Course, seed: int) -> None:
        settings, self.rng = course.settings, np.random.default_rng([seed, 1])
        self.site = site_of(course.floor_map, settings.stairs, settings.robot_radius)
        self.terrain = self.site.terrain
        self.goal = course.goal or self.free_pose()[:2]
        self.terrain = self._furnished(course.furniture)

    def free_pose(self, away_from: Point | None = None) -> Odometry:
        """Anywhere on the main floor, clear of walls and drops."""
        parts, _ = ndimage.label((self.terrain.walls > 0.05) & (self.terrain.drops > 0.35))
        areas = np.bincount(parts.ravel(), minlength=2)[1:]
        places = self.site.grid.to_points(np.argwhere(parts == 1 + areas.argmax()))
        if away_from:
            places = places[np.hypot(*(places - away_from).T) > 1.0]
        if not len(places):
            raise InputError("the map has no room to put the robot down, a metre or more from the goal")
        x, y = places[self.rng.choice(len(places))].tolist()
        return x, y, self.rng.uniform(-math.pi, math.pi)

    def _furnished(self, pieces: int) -> Terrain:
        """Furniture stands in the open, so it never seals a door."""
        terrain, walls = self.terrain, self.terrain.walls.copy()
        rows, columns = np.ogrid[: walls.shape[0], : walls.shape[1]]
        goal_row, goal_column = self.site.grid.to_cell(*self.goal)
        clear_of_goal = np.hypot(rows - goal_row, columns - goal_column) * terrain.resolution > 1.5
        for _ in range(pieces):
            places = np.argwhere((walls > 0.8) & clear_of_goal)
            if len(places):
                row, column = places[self.rng.choice(len(places))]
                gap = np.hypot(rows - row, columns - column) * terrain.resolution - FURNITURE_RADIUS - terrain.radius
                np.minimum(walls, gap, out=walls)
        return terrain._replace(walls=walls)


def run_trip(course: Course, seed: int, film: list[Frame] | None = None) -> Trip:
    """The world draws from its own stream, and the robot's particles from another."""
    scene, settings = Scene(course, seed), course.settings
    robot = Escaper.from_map(course.floor_map, scene.goal, **settings.model_dump() | {"seed": seed})
    base = SimulatedBase(scene.terrain, scene.free_pose(away_from=scene.goal), course.build, scene.rng)
    seconds, bumps, decisions = 0.0, 0, list[float]()
    record(film, seconds, base.pose, robot)
    command = robot.act()
    while seconds < course.time_limit and not (robot.mode.final or base.fallen):
        was_bumped = base.bumped
        base.drive(*command, settings.dt)
        seconds, bumps = seconds + settings.dt, bumps + (base.bumped and not was_bumped)
        if course.carried_at is not None and seconds >= course.carried_at:
            base.pose, course = scene.free_pose(away_from=scene.goal), replace(course, carried_at=None)
        started = time.thread_time()
        robot.observe(base.bumped, base.odometry, base.cliff)
        command = robot.act()
        decisions.append(time.thread_time() - started)
        record(film, seconds, base.pose, robot)

    miss = math.dist(base.pose[:2], scene.goal)
    outcome = "fell" if base.fallen else robot.mode.name.lower() if robot.mode.final else "timeout"
    if outcome == "arrived" and miss > settings.goal_tolerance:
        outcome = "false_claim"
    return Trip(outcome, seconds, bumps, scene.goal, miss, robot.steps, decisions)
