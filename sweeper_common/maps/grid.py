"""Where a map's cells lie in the world."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sweeper_common.arrays import Floats, Ints, Mask, Point

Cell = tuple[int, int]  # row, column


@dataclass(frozen=True)
class Grid:
    """As in nav_msgs/MapMetaData: `origin` is the x, y and yaw of the outer corner of cell (0, 0)."""

    shape: tuple[int, int]
    resolution: float
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0)

    def to_cell(self, x: float, y: float) -> Cell:
        """The cell under a point. It may lie off the grid."""
        east, north, yaw = x - self.origin[0], y - self.origin[1], self.origin[2]
        cos, sin = math.cos(yaw) / self.resolution, math.sin(yaw) / self.resolution
        return math.floor(north * cos - east * sin), math.floor(east * cos + north * sin)

    def to_world(self, row: float, column: float) -> Point:
        """The centre of a cell."""
        across, up, yaw = float(column) + 0.5, float(row) + 0.5, self.origin[2]
        cos, sin = math.cos(yaw) * self.resolution, math.sin(yaw) * self.resolution
        return self.origin[0] + across * cos - up * sin, self.origin[1] + across * sin + up * cos

    def contains(self, x: float, y: float) -> bool:
        if not max(abs(x), abs(y)) < 1e12 or math.isnan(x + y):
            return False
        row, column = self.to_cell(x, y)
        return 0 <= row < self.shape[0] and 0 <= column < self.shape[1]

    def to_cells(self, points: ArrayLike) -> Ints:
        """[n, (x, y)] to [n, (row, column)]."""
        local = (np.asarray(points, float) - self.origin[:2]) @ self._axes.T / self.resolution
        return np.asarray(np.floor(local), np.int64)

    def to_points(self, cells: ArrayLike) -> Floats:
        """[n, (row, column)] to the cells' centres, [n, (x, y)]."""
        return np.asarray((np.asarray(cells) + 0.5) * self.resolution @ self._axes + self.origin[:2])

    def holds(self, cells: Ints) -> Mask:
        """Which of [n, (row, column)] lie on the grid."""
        return np.asarray(((cells >= 0) & (cells < self.shape)).all(axis=-1))

    @property
    def _axes(self) -> Floats:
        """The world directions in which rows and columns count up."""
        cos, sin = math.cos(self.origin[2]), math.sin(self.origin[2])
        return np.array([[-sin, cos], [cos, sin]])
