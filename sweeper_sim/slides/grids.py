"""The 20×20 grid worlds. The slides give neither walls nor rates, so these are our own."""

import math
from typing import Literal

import numpy as np
from scipy import ndimage

from sweeper_common.maps import Grid, OccupancyMap
from sweeper_common.maps.occupancy import LETHAL
from sweeper_node import SweeperSettings
from sweeper_sim.sweep.scenario import Scenario, Source

SIDE, WALLS, EVENT_CELLS = 20, 8, 5
PERIODS = 10, 50  # seconds between a cell's events: the least and the most
# A step a second, in four directions. It detects events in its own cell, and sees people wherever no wall is between.
ROBOT = SweeperSettings(
    robot_radius=0, speed=1, diagonal_moves=False, sensor_range=0.4, people_range=30, max_revisit=math.inf
)


def grid_map(layout: int) -> OccupancyMap:
    """Cells of a metre, and straight walls of four to eight cells that leave the floor in one piece."""
    rng, cells, built = np.random.default_rng([layout, 0]), np.zeros((SIDE, SIDE), np.int8), 0
    while built < WALLS:
        walled, length = cells.copy(), rng.integers(4, 9)
        row, column = rng.integers(SIDE), rng.integers(SIDE - length + 1)
        (walled.T if built % 2 else walled)[row, column : column + length] = LETHAL
        if ndimage.label(walled == 0)[1] == 1:
            cells, built = walled, built + 1
    return OccupancyMap(Grid(cells.shape, 1.0), cells)


def event_cells(layout: int, kind: Literal["binomial", "periodic"], bound: int) -> Scenario:
    """The layout fixes the cells and their rates, whatever the kind, the bound and the shift's seed."""
    rng, occupancy = np.random.default_rng([layout, 1]), grid_map(layout)
    places = occupancy.grid.to_points(rng.choice(np.argwhere(occupancy.free), EVENT_CELLS, replace=False))
    rates = 1 / rng.uniform(*PERIODS, EVENT_CELLS)
    pairs = zip(places.tolist(), rates.tolist(), strict=True)
    return Scenario(sources=[Source(kind=kind, rate=rate, places=[place], bound=bound) for place, rate in pairs])


def littering() -> Scenario:
    """A person walks from one random cell to another at half the robot's speed. Litter lasts about half a minute."""
    return Scenario(sources=[Source(kind="litter", rate=0.2, spots=100, lifetime=30, walking_speed=0.5, dwell=10)])
