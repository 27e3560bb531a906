"""Recognises a building from its map, even after the map has grown, been edited or been resampled."""

import numpy as np
from scipy import ndimage

from sweeper_common.arrays import Floats, Mask
from sweeper_common.maps import OccupancyMap
from sweeper_common.maps.occupancy import LETHAL

COUNT = 400
SLACK = 0.15  # metres that a wall may have moved
SAME_BUILDING = 0.85  # the least likeness


def landmarks(building: OccupancyMap) -> Floats:
    """Points on the faces of walls and on the open floor, as [point, (x, y, is wall)]."""
    faces = (building.occupancy == LETHAL) & ndimage.binary_dilation(building.free)
    return np.concatenate([_sample(building, faces, 1.0), _sample(building, building.free, 0.0)])


def likeness(marks: Floats, building: OccupancyMap) -> float:
    """The share of wall points still on walls, or of floor points still on the floor, whichever is less."""
    grid = building.grid
    slack = max(SLACK, grid.resolution)
    offsets = np.linspace(-slack, slack, min(2 * round(slack / grid.resolution) + 1, 15))
    cells = grid.to_cells(marks[:, None, :2] + np.stack(np.meshgrid(offsets, offsets), axis=-1).reshape(-1, 2))
    rows, columns = np.clip(cells, 0, np.subtract(grid.shape, 1)).transpose(2, 0, 1)
    is_wall = marks[:, 2] == 1
    as_before = np.where(is_wall[:, None], building.occupancy[rows, columns] == LETHAL, building.free[rows, columns])
    found = (as_before & grid.holds(cells)).any(axis=1)
    return min((float(found[kind].mean()) for kind in (is_wall, ~is_wall) if kind.any()), default=0.0)


def _sample(building: OccupancyMap, where: Mask, is_wall: float) -> Floats:
    flat = np.flatnonzero(where)
    chosen = np.random.default_rng(0).choice(flat, min(COUNT, len(flat)), replace=False)
    points = building.grid.to_points(np.column_stack(np.divmod(chosen, where.shape[1])))
    return np.column_stack([points, np.full(len(points), is_wall)])
