"""A floor plan: the one source of a world's SDF, its map and its keepout mask."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field, model_validator
from scipy import ndimage

from sweeper_common.arrays import Mask
from sweeper_common.maps import Grid, OccupancyMap
from sweeper_common.maps.occupancy import LETHAL, UNKNOWN
from sweeper_common.settings import Settings, read_yaml, validate

RESOLUTION = 0.1
WALL_CELLS = 2
MAX_SIDE = 300.0  # metres
MAX_BOXES = 1000  # of each kind


def _check_box(box: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    if box[0] >= box[2] or box[1] >= box[3]:
        raise ValueError("should be [x_min, y_min, x_max, y_max], each minimum below its maximum")
    return box


def _check_on_grid(metres: float) -> float:
    if abs(metres / RESOLUTION - round(metres / RESOLUTION)) > 1e-6:
        raise ValueError(f"should be a multiple of the map's {RESOLUTION} m cell")
    return metres


Metres = Annotated[float, Field(ge=-1e4, le=1e4)]
Edge = Annotated[Metres, AfterValidator(_check_on_grid)]
Box = Annotated[tuple[Edge, Edge, Edge, Edge], AfterValidator(_check_box)]  # x_min, y_min, x_max, y_max


class Furniture(Settings):
    kind: Literal["bed", "counter", "cupboard", "machine", "sofa"]
    box: Box


class Stairs(Settings):
    box: Box
    down: Literal["north", "east", "south", "west"]


class FloorPlan(Settings):
    """Rooms, doorways and stairs are open space, and walls grow round them. Metres, in the map frame."""

    version: Literal[1] = 1
    rooms: dict[str, Box] = Field(min_length=1, max_length=MAX_BOXES)
    doorways: list[Box] = Field([], max_length=MAX_BOXES)
    closed_doors: dict[str, Box] = Field({}, max_length=MAX_BOXES)
    furniture: list[Furniture] = Field([], max_length=MAX_BOXES)
    stairs: list[Stairs] = Field([], max_length=MAX_BOXES)
    exit: tuple[Metres, Metres] | None = None
    keepout_margin: float = Field(0.25, ge=0, le=5, description="The robot's radius, by which the stairs grow.")

    @model_validator(mode="after")
    def _check_layout(self) -> "FloorPlan":
        if max(self.grid.shape) * RESOLUTION > MAX_SIDE:
            raise ValueError(f"the plan is over the limit of {MAX_SIDE:.0f} m a side; are its lengths in metres?")
        if self.exit and not (self.grid.contains(*self.exit) and self.map().free[self.grid.to_cell(*self.exit)]):
            raise ValueError(f"'exit' {list(self.exit)} is not on free floor; move it into a room")
        return self

    @cached_property
    def grid(self) -> Grid:
        edges = np.rint(np.array([*self._open_boxes, *self._obstacles]) / RESOLUTION).astype(int)
        rooms = edges[: len(self._open_boxes)]
        low = np.minimum(rooms[:, :2].min(axis=0) - WALL_CELLS, edges[:, :2].min(axis=0))
        high = np.maximum(rooms[:, 2:].max(axis=0) + WALL_CELLS, edges[:, 2:].max(axis=0))
        (columns, rows), (x, y) = (high - low).tolist(), (low * RESOLUTION).round(6).tolist()
        return Grid((rows, columns), RESOLUTION, (x, y, 0.0))

    def cells(self, boxes: Iterable[Box]) -> Mask:
        """The cells inside any of the boxes."""
        inside = np.zeros(self.grid.shape, bool)
        for box in boxes:
            left, bottom, right, top = np.rint(np.subtract(box, self.grid.origin[:2] * 2) / RESOLUTION).astype(int)
            inside[bottom:top, left:right] = True
        return inside

    def walls(self) -> Mask:
        inside = self.cells(self._open_boxes)
        grown = ndimage.maximum_filter(inside, size=2 * WALL_CELLS + 1)
        return np.asarray(grown & ~inside & ~self.cells(self.closed_doors.values()))

    def stairwell(self) -> Mask:
        return self.cells(flight.box for flight in self.stairs)

    def map(self) -> OccupancyMap:
        """What a lidar would map, so the stairs look like floor."""
        solid = self.walls() | self.cells(self._obstacles)
        occupancy = np.select([solid, self.cells(self._open_boxes)], [LETHAL, 0], UNKNOWN)
        return OccupancyMap(self.grid, occupancy.astype(np.int8))

    def keepout(self) -> OccupancyMap:
        """Every cell with some point nearer to the stairs than `keepout_margin`."""
        barred = touching = ndimage.maximum_filter(self.stairwell(), size=3)
        if self.stairs:
            barred = ndimage.distance_transform_edt(~touching) * RESOLUTION < self.keepout_margin + 1e-9
        return OccupancyMap(self.grid, np.where(barred, LETHAL, 0).astype(np.int8))

    @property
    def _open_boxes(self) -> list[Box]:
        return [*self.rooms.values(), *self.doorways, *(flight.box for flight in self.stairs)]

    @property
    def _obstacles(self) -> list[Box]:
        return [*self.closed_doors.values(), *(piece.box for piece in self.furniture)]


def load_plan(path: str | Path) -> FloorPlan:
    return validate(FloorPlan, read_yaml(path), path)
