"""Paths to the goal that keep clear of walls, drops and furniture, for the controller to follow."""

from __future__ import annotations

import heapq
import math

import numpy as np
from scipy import ndimage

from roomba_pomdp_node.homing.terrain import Terrain, centre_of, locate, nearest
from sweeper_common.arrays import Floats, Mask, Point, compiled, inlined
from sweeper_common.errors import InputError
from sweeper_common.maps import Grid

LEAST_GAP = 0.02  # m from the rim to a wall, on any path
LEAST_DROP_GAP = 0.05
COMFORT = 0.45  # m; a path pays extra for passing nearer than this
BLOCKED = 1e3  # the toll of a cell where the robot does not fit
SEEPING_TOLL = 5.0
FURNITURE_TOLL = 40.0  # high but finite: what blocks the only door may move
LOOK_AHEAD = 8.0  # m


class GoalError(InputError):
    """The goal cannot be driven to."""


def drivable(terrain: Terrain) -> Mask:
    return (terrain.walls >= LEAST_GAP) & (terrain.drops >= LEAST_DROP_GAP)


def parking_place(terrain: Terrain, grid: Grid, whole_map: Grid, goal: Point, tolerance: float) -> Point:
    """The goal, or the nearest place to it where the robot fits: a dock stands against a wall."""
    name = f"the goal ({goal[0]:g}, {goal[1]:g})"
    if not whole_map.contains(*goal):
        raise GoalError(f"{name} is off the map; give it in metres, in the map's frame")
    if nearest(terrain, terrain.drops, *goal) < -terrain.radius:
        raise GoalError(f"{name} is on the stairs; choose a place on the floor")
    if nearest(terrain, terrain.walls, *goal) < -terrain.radius:
        raise GoalError(f"{name} is in a wall or in unmapped space; choose a place on the floor")
    parts, _ = ndimage.label(drivable(terrain))
    areas = np.bincount(parts.ravel())
    areas[0] = 0
    cells = np.argwhere(areas[parts] > areas.max() / 2)
    gaps = np.hypot(*(cells - locate(terrain, *goal)).T) * terrain.resolution
    if not gaps.size or gaps.min() > 0.6 * tolerance:
        raise GoalError(f"{name} is out of reach: no way from the main floor is wide enough for the robot")
    row, column = cells[gaps.argmin()].tolist()
    return goal if gaps.min() < 0.499 * terrain.resolution else grid.to_world(row, column)


class Routes:
    """The cheapest way to one place from everywhere. `cost` is in metres, weighted by each cell's toll."""

    def __init__(self, terrain: Terrain, goal: Point) -> None:
        self.terrain, self.goal = terrain, goal
        gap = np.minimum(terrain.walls, terrain.drops - 0.2)
        toll = 1.0 + 4.0 * (1.0 - gap / COMFORT).clip(0.0, 1.5) ** 2 + 20.0 * (terrain.walls < 0.08)
        self._mapped_toll = np.where(drivable(terrain), toll, BLOCKED).astype(np.float32)
        self._toll = self._mapped_toll
        self.cost = self._mapped_cost = _spread_cost(terrain, self._toll, goal)

    def avoid(self, place: Point) -> None:
        """Plan round something at `place` that is not on the map."""
        row, column = locate(self.terrain, *place)
        rows, columns = np.ogrid[: self._toll.shape[0], : self._toll.shape[1]]
        near = (rows - row) ** 2 + (columns - column) ** 2 < (
            (self.terrain.radius + 0.2) / self.terrain.resolution
        ) ** 2
        self._toll = np.where(near, np.maximum(self._toll, FURNITURE_TOLL), self._toll)
        self.cost = _spread_cost(self.terrain, self._toll, self.goal)

    def forget_furniture(self) -> None:
        self._toll, self.cost = self._mapped_toll, self._mapped_cost

    def reaches(self, x: float, y: float) -> bool:
        return math.isfinite(nearest(self.terrain, self.cost, x, y))

    def next_corner(self, x: float, y: float) -> Point:
        """The farthest point along the path that is best reached in a straight line."""
        return _next_corner(self.terrain, self._toll, self.cost, (x, y), self.goal)

    def path(self, x: float, y: float, length: float = math.inf) -> list[Point]:
        """The corners of the way to the goal, as far as the first one past `length` metres."""
        corners = [(x, y)]
        while length > 0.0 and (corner := self.next_corner(*corners[-1])) != corners[-1]:
            length -= math.dist(corner, corners[-1])
            corners.append(corner)
        return corners[1:]


@inlined
def _step_cost(terrain: Terrain, toll: float, diagonal: bool) -> float:
    return terrain.resolution * (math.sqrt(2.0) if diagonal else 1.0) * (toll if toll < BLOCKED else SEEPING_TOLL)


@compiled
def _spread_cost(terrain: Terrain, toll: Floats, goal: Point) -> Floats:
    """Dijkstra from the goal. It seeps a little into blocked cells, where estimates may lie, but never through."""
    cost = np.full(toll.shape, np.inf, np.float32)
    row, column = locate(terrain, goal[0], goal[1])
    width = toll.shape[1]
    start = round(row) * width + round(column)
    cost[start // width, start % width] = 0.0
    frontier = [(np.float32(0.0), start)]
    while frontier:
        reached, cell = heapq.heappop(frontier)
        r, c = divmod(cell, width)
        if reached > cost[r, c]:
            continue
        seeping = toll[r, c] >= BLOCKED
        for i in range(r - 1, r + 2):
            for j in range(c - 1, c + 2):
                if terrain.walls[i, j] < -terrain.radius or (seeping and toll[i, j] < BLOCKED):
                    continue
                total = np.float32(reached + _step_cost(terrain, toll[i, j], i != r and j != c))
                if total < cost[i, j]:
                    cost[i, j] = total
                    heapq.heappush(frontier, (total, i * width + j))
    return cost


@compiled
def _line_cost(terrain: Terrain, toll: Floats, start: Point, end: Point) -> float:
    """Blocked cells at the very start are forgiven, since a robot that touches a wall stands in one."""
    length = math.hypot(end[0] - start[0], end[1] - start[1])
    samples, total = 1 + int(length / terrain.resolution), 0.0
    for k in range(1, samples + 1):
        share = k / samples
        here = nearest(terrain, toll, start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1]))
        total += FURNITURE_TOLL if here >= BLOCKED and share * length < 0.1 else here
    return total * length / samples


@inlined
def _downhill(terrain: Terrain, toll: Floats, cost: Floats, r: int, c: int) -> tuple[int, int]:
    """The next cell of the cheapest path."""
    best, onward, blocked = np.inf, (r, c), toll[r, c] >= BLOCKED
    for i in range(r - 1, r + 2):
        for j in range(c - 1, c + 2):
            total = cost[i, j] + _step_cost(terrain, toll[r, c], i != r and j != c)
            if cost[i, j] < cost[r, c] and total < best and (blocked or toll[i, j] < BLOCKED):
                best, onward = total, (i, j)
    return onward


@compiled
def _next_corner(terrain: Terrain, toll: Floats, cost: Floats, start: Point, goal: Point) -> Point:
    row, column = locate(terrain, start[0], start[1])
    r, c = round(row), round(column)
    from_start, corner = cost[r, c], start
    if not math.isfinite(from_start):
        return start
    for steps in range(1, int(LOOK_AHEAD / terrain.resolution)):
        r, c = _downhill(terrain, toll, cost, r, c)
        point = goal if cost[r, c] == 0.0 else centre_of(terrain, r, c)
        close = steps * terrain.resolution <= 0.25
        if close or _line_cost(terrain, toll, start, point) <= from_start - cost[r, c] + 0.1:
            corner = point
        if cost[r, c] == 0.0:
            break
    return corner
