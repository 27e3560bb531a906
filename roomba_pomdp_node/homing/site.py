"""A map prepared for homing. Preparing takes a while, so the latest is kept for the next robot."""

from __future__ import annotations

import cmath
import copy
import hashlib
import math

import numpy as np

from roomba_pomdp_node.homing.routes import Routes, parking_place
from roomba_pomdp_node.homing.terrain import nearest, terrain_of
from roomba_pomdp_node.settings import Box
from sweeper_common.arrays import Point
from sweeper_common.errors import InputError
from sweeper_common.maps import OccupancyMap

SLIGHT = 0.16  # m; a smaller difference between two walls could as well be the map's error


class Site:
    """`floor` holds the cells [n, (row, column)] where the robot fits, and `shore` the points where it touches."""

    def __init__(self, floor_map: OccupancyMap, stairs: tuple[Box, ...], radius: float) -> None:
        self._whole_map = floor_map.grid
        self.terrain, self.grid = terrain, grid = terrain_of(floor_map, stairs, radius)
        on_floor = terrain.drops > -radius
        self.floor = np.argwhere((terrain.walls > 0.0) & on_floor).astype(np.int32)
        self.shore = grid.to_points(np.argwhere((np.abs(terrain.walls) < 0.75 * grid.resolution) & on_floor))
        if not (len(self.floor) and len(self.shore)):
            raise InputError(f"a robot of radius {radius:g} m fits nowhere on this map")
        self.wall_length = 0.6 * len(self.shore) * grid.resolution
        self.mean_free_path = np.pi * len(self.floor) * grid.resolution**2 / self.wall_length  # Cauchy's formula
        self._routes: Routes | None = None
        self._centre = complex(*grid.to_points(self.floor.mean(axis=0)))
        turns = (cmath.exp(1j * math.tau / order) for order in (2, 3, 5))  # any likely symmetry includes one of these
        self._symmetries = [turn for turn in turns if self._feels_the_same_after(turn)]

    def parking_place(self, goal: Point, tolerance: float) -> Point:
        """Raises GoalError."""
        return parking_place(self.terrain, self.grid, self._whole_map, goal, tolerance)

    def routes_to(self, goal: Point, tolerance: float) -> Routes:
        place = self.parking_place(goal, tolerance)
        if self._routes is None or self._routes.goal != place:
            self._routes = Routes(self.terrain, place)
        return copy.copy(self._routes)  # each robot finds its own furniture

    def has_twin(self, goal: Point, tolerance: float) -> bool:
        """Does turning the whole map give another place that no bump or drop could tell from the goal?"""
        return any(abs((complex(*goal) - self._centre) * (turn - 1)) > tolerance / 2 for turn in self._symmetries)

    def _feels_the_same_after(self, turn: complex) -> bool:
        points = self.grid.to_points(self.floor[:: 1 + len(self.floor) // 50_000]) @ (1, 1j)
        turned = self._centre + (points - self._centre) * turn
        cells = (self.grid.to_cells(np.column_stack([z.real, z.imag])) for z in (points, turned))
        here, there = (tuple(part.clip(0, np.array(self.grid.shape) - 1).T) for part in cells)
        walls, drops = self.terrain.walls.clip(max=0.5), self.terrain.drops.clip(max=0.5)
        differs = np.maximum(np.abs(walls[here] - walls[there]), np.abs(drops[here] - drops[there])) > SLIGHT
        return bool(differs.mean() < 0.002)

    def room_around(self, place: Point) -> float:
        """Metres from the robot's rim to the nearest wall."""
        return nearest(self.terrain, self.terrain.walls, *place)


_latest: dict[object, Site] = {}


def site_of(floor_map: OccupancyMap, stairs: tuple[Box, ...], radius: float) -> Site:
    key = hashlib.sha256(np.packbits(floor_map.free).tobytes()).digest(), floor_map.grid, stairs, radius
    if key not in _latest:
        _latest.clear()
        _latest[key] = Site(floor_map, stairs, radius)
    return _latest[key]
