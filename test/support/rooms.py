"""Small floors and short shifts for the tests that need no ROS."""

import math

import numpy as np

from sweeper_common.maps import Grid, OccupancyMap
from sweeper_node import Sweeper, SweeperSettings
from sweeper_sim.sweep import EventWorld, Scenario, run_shift

WEST, EAST = (1.5, 1.5), (16.5, 6.5)


def two_rooms(resolution=0.1, origin=(0.0, 0.0, 0.0), door=True):
    """18 by 8 m, with a wall at x = 9 and a door at its top."""
    cells = np.full((80, 180), 100, np.int8)
    cells[2:-2, 2:-2] = 0
    cells[: 66 if door else 80, 89:91] = 100
    cells = cells.repeat(round(0.1 / resolution), axis=0).repeat(round(0.1 / resolution), axis=1)
    return OccupancyMap(Grid(cells.shape, resolution, origin), cells)


def sweeper(occupancy=None, keepout=None, **settings):
    return Sweeper(occupancy or two_rooms(), SweeperSettings(**{"max_revisit": math.inf, **settings}), keepout)


def scenario(*sources, **detector):
    return Scenario(sources=[{"kind": "binomial", **source} for source in sources], detector=detector)


def shift(robot, events, seconds=3600, seed=0):
    return run_shift(robot, EventWorld(robot.floor, events, seed), seconds)


def rate_near(robot, point, metres=0.75):
    """The believed events per second round a point."""
    grid, rates = robot.floor.grid, robot.event_rate()
    cells = np.argwhere(np.isfinite(rates))
    near = cells[np.linalg.norm(grid.to_points(cells) - point, axis=1) < metres]
    return float(rates[tuple(near.T)].sum() * grid.resolution**2)
