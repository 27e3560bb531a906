"""The cells that a `dps_max` network sees, and chooses among."""

import math

import numpy as np
from pydantic import BaseModel, ConfigDict, PositiveFloat

from sweeper_common.arrays import Floats, Ints
from sweeper_common.floor import Floor
from sweeper_common.maps import Grid, OccupancyMap
from sweeper_node.patrol.perception.landmarks import SAME_BUILDING, landmarks, likeness

COSTMAP, POSITION, TRACE, PERSON = range(4)  # the planes of a state
BLOCKED = 1.0  # the cost of a cell that holds no goal
TILE = 4  # each side of the canvas is a multiple of this many cells


class Canvas(BaseModel):
    """It is stored with the weights, in the map's frame, so a costmap of another size or resolution fits it too."""

    model_config = ConfigDict(frozen=True)

    grid: Grid
    span: PositiveFloat  # seconds of the floor's longest trip
    fade: PositiveFloat  # seconds in which the trace falls to 1/e
    person: bool  # is in the state
    landmarks: list[tuple[float, float, float]]

    @classmethod
    def over(cls, occupancy: OccupancyMap, floor: Floor, side: int, fade: float, person: bool) -> "Canvas":
        """The map's own cells, merged until at most `side` of them span the floor. `fade` is in longest trips."""
        cells = np.argwhere(floor.free)
        first, extent = cells.min(axis=0), np.ptp(cells, axis=0) + 1
        merged = math.ceil(extent.max() / side)
        height, width = (TILE * math.ceil(length / merged / TILE) for length in extent)
        corner = floor.grid.to_world(*(first - 0.5))
        grid = Grid((height, width), merged * floor.grid.resolution, (*corner, floor.grid.origin[2]))
        span = max(float(floor.roadmap.seconds.max()), floor.hop)
        return cls(
            grid=grid, span=span, fade=fade * span, person=person, landmarks=landmarks(occupancy).round(3).tolist()
        )

    @property
    def state_shape(self) -> tuple[int, int, int]:
        return PERSON + self.person, *self.grid.shape

    def fits(self, occupancy: OccupancyMap) -> bool:
        return likeness(np.array(self.landmarks), occupancy) >= SAME_BUILDING

    def cells(self, points: Floats) -> Ints:
        """The flat index under each point. Points off the canvas get the index after the last."""
        cells = self.grid.to_cells(points)
        return np.where(self.grid.holds(cells), cells @ (self.grid.shape[1], 1), math.prod(self.grid.shape))
