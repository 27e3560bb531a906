"""A map as a disc with a bumper meets it: distance fields to the walls and to the drops."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from roomba_pomdp_node.settings import Box
from sweeper_common.arrays import Floats, Point, inlined
from sweeper_common.errors import InputError
from sweeper_common.maps import Grid, OccupancyMap

FINEST = 0.04  # m; finer maps are pooled, since a bumper cannot tell the difference
MAX_CELLS = 6_000_000
MARGIN = 3  # cells of wall around the floor
FAR = 1e3
NOTHING, BUMP, CLIFF = 0, 1, 2  # what ends a run


class Terrain(NamedTuple):
    """Fields are [row, column], in metres from the robot's rim, and negative where it overlaps."""

    walls: Floats
    drops: Floats
    origin: Point  # the centre of cell (0, 0)
    axis: Point  # cos and sin of the map's yaw, over its resolution
    resolution: float
    radius: float


def terrain_of(floor_map: OccupancyMap, stairs: tuple[Box, ...], radius: float) -> tuple[Terrain, Grid]:
    """Unknown cells count as walls. The grid is the one that the fields lie on."""
    rows, columns = (np.flatnonzero(floor_map.free.any(axis=axis)) for axis in (1, 0))
    if not rows.size:
        raise InputError("the map has no free cells; check its thresholds and `negate`")
    pool = math.ceil(FINEST / floor_map.grid.resolution - 1e-6)
    free = floor_map.free[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    if free.size > MAX_CELLS * pool**2:
        raise InputError(f"the map's floor spans over {MAX_CELLS:,} cells, the limit for homing; crop the map")
    free = np.pad(free, [(MARGIN * pool, MARGIN * pool + -size % pool) for size in free.shape])
    free = np.asarray(free.reshape(free.shape[0] // pool, pool, -1, pool).all(axis=(1, 3)))

    corner = floor_map.grid.to_world(rows[0] - MARGIN * pool - 0.5, columns[0] - MARGIN * pool - 0.5)
    resolution, yaw = floor_map.grid.resolution * pool, floor_map.grid.origin[2]
    grid = Grid((free.shape[0], free.shape[1]), resolution, (*corner, yaw))
    cells = np.where(free, ndimage.distance_transform_edt(free) - 0.5, 0.5 - ndimage.distance_transform_edt(~free))
    walls = (cells * resolution - radius).astype(np.float32)
    axis = math.cos(yaw) / resolution, math.sin(yaw) / resolution
    return Terrain(walls, _to_stairs(grid, stairs) - radius, grid.to_world(0, 0), axis, resolution, radius), grid


def _to_stairs(grid: Grid, stairs: tuple[Box, ...]) -> Floats:
    """Signed distance from each cell's centre to the nearest box."""
    nearest = np.full(grid.shape, FAR, np.float32)
    if stairs:
        x, y = np.moveaxis(grid.to_points(np.moveaxis(np.indices(grid.shape), 0, -1)), -1, 0)
        for x_min, y_min, x_max, y_max in stairs:
            dx, dy = np.maximum(x_min - x, x - x_max), np.maximum(y_min - y, y - y_max)
            signed = np.hypot(dx.clip(min=0), dy.clip(min=0)) + np.maximum(dx, dy).clip(max=0)
            np.minimum(nearest, signed, out=nearest)
    return nearest


@inlined
def locate(terrain: Terrain, x: float, y: float) -> Point:
    """Fractional row and column, held inside the grid."""
    east, north = x - terrain.origin[0], y - terrain.origin[1]
    row, column = north * terrain.axis[0] - east * terrain.axis[1], east * terrain.axis[0] + north * terrain.axis[1]
    height, width = terrain.walls.shape
    return min(max(row, 0.0), height - 1.001), min(max(column, 0.0), width - 1.001)


@inlined
def centre_of(terrain: Terrain, row: int, column: int) -> Point:
    cos, sin = terrain.axis[0] * terrain.resolution**2, terrain.axis[1] * terrain.resolution**2
    return terrain.origin[0] + column * cos - row * sin, terrain.origin[1] + column * sin + row * cos


@inlined
def nearest(terrain: Terrain, field: Floats, x: float, y: float) -> float:
    """A field's value in the cell under a point."""
    row, column = locate(terrain, x, y)
    return float(field[np.uint32(row + 0.5), np.uint32(column + 0.5)])


@inlined
def interpolate(terrain: Terrain, field: Floats, x: float, y: float) -> float:
    row, column = locate(terrain, x, y)
    r, c, one = np.uint32(row), np.uint32(column), np.uint32(1)
    up, across = row - r, column - c
    lower = field[r, c] + across * (field[r, c + one] - field[r, c])
    upper = field[r + one, c] + across * (field[r + one, c + one] - field[r + one, c])
    return float(lower + up * (upper - lower))


@inlined
def wall_normal(terrain: Terrain, x: float, y: float) -> Point:
    """The unit vector away from the nearest wall."""
    walls, span = terrain.walls, 0.03
    dx = interpolate(terrain, walls, x + span, y) - interpolate(terrain, walls, x - span, y)
    dy = interpolate(terrain, walls, x, y + span) - interpolate(terrain, walls, x, y - span)
    size = math.sqrt(dx * dx + dy * dy) + 1e-12
    return dx / size, dy / size


@inlined
def run_until_stopped(terrain: Terrain, x: float, y: float, heading: Point, reach: float) -> tuple[float, int]:
    """How far the robot gets along a (cos, sin) heading, up to `reach`, and what stops it."""
    travelled = 0.0
    gap = interpolate(terrain, terrain.walls, x, y)
    drop = nearest(terrain, terrain.drops, x, y)
    while travelled < reach:
        stride = min(max(min(gap, drop), 0.06), reach - travelled)
        ahead_x, ahead_y = x + (travelled + stride) * heading[0], y + (travelled + stride) * heading[1]
        gap_ahead = interpolate(terrain, terrain.walls, ahead_x, ahead_y)
        if gap_ahead < 0.0 and gap_ahead < gap:
            return travelled + stride * max(gap, 0.0) / (gap - gap_ahead), BUMP
        travelled, gap, drop_before = travelled + stride, gap_ahead, drop
        drop = nearest(terrain, terrain.drops, ahead_x, ahead_y)
        if drop < 0.0 and drop <= drop_before:
            return travelled, CLIFF
        reach -= 1e-9  # so that rounding cannot leave an endless last sliver
    return travelled, NOTHING
