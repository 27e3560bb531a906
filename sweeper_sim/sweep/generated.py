"""Random floor plans, robots and scenarios, for training."""

import math

import numpy as np

from sweeper_common.floor import RobotSettings
from sweeper_common.maps import Grid, OccupancyMap
from sweeper_common.maps.occupancy import LETHAL
from sweeper_sim.sweep.scenario import Detector, Scenario, Source

CELL = 0.1  # metres


def _between(rng: np.random.Generator, low: float, high: float) -> float:
    """Each factor of two is as likely as any other."""
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def random_floor_plan(rng: np.random.Generator, area: float | None = None) -> OccupancyMap:
    """Split into rooms again and again, with doors and furniture. By default, of 120 to 1,600 m²."""
    area, aspect = area or _between(rng, 120, 1600), _between(rng, 1, 3)
    shape = round(math.sqrt(area / aspect) / CELL), round(math.sqrt(area * aspect) / CELL)
    cells = np.full(shape, LETHAL, np.int8)
    cells[2:-2, 2:-2] = 0
    longest_room, clutter = _between(rng, 6, 20) / CELL, rng.uniform(0, 0.06)
    rooms, doorways = [cells[2:-2, 2:-2]], []
    while rooms:
        room = rooms.pop()
        room = room if room.shape[0] >= room.shape[1] else room.T
        if len(room) < longest_room:
            for _ in range(rng.poisson(clutter * room.size * CELL**2)):
                row, column = rng.integers(room.shape)
                room[row : row + rng.integers(4, 18), column : column + rng.integers(4, 18)] = LETHAL
            continue
        wall = int(len(room) * rng.uniform(0.35, 0.65))
        room[wall : wall + 2] = LETHAL
        rooms += [room[:wall], room[wall + 2 :]]
        for door in rng.integers(room.shape[1] - 12, size=1 + rng.poisson(room.shape[1] * CELL / 15)):
            doorways.append(room[wall - 9 : wall + 11, door : door + 12])
    for doorway in doorways:
        doorway[:] = 0
    return OccupancyMap(Grid(shape, CELL), cells)


def random_robot(rng: np.random.Generator) -> RobotSettings:
    sensor_range = _between(rng, 0.8, 4)
    return RobotSettings(
        robot_radius=rng.uniform(0.1, 0.3),
        speed=_between(rng, 0.15, 1.0),
        turn_rate=_between(rng, 0.7, 4) if rng.random() < 0.5 else math.inf,
        sensor_range=sensor_range,
        field_of_view=rng.uniform(1, 3) if rng.random() < 0.15 else math.tau,
        people_range=sensor_range * rng.uniform(1.5, 5),
        goal_tolerance=rng.uniform(0.1, 0.3) * sensor_range if rng.random() < 0.3 else 0,
    )


def random_scenario(rng: np.random.Generator, lap: float) -> Scenario:
    """Times and rates are drawn round the floor's coverage lap, where the choice of goal matters most."""
    kind = rng.choice(["binomial", "periodic", "litter"], p=[0.55, 0.22, 0.23])
    vanishing = kind == "litter" or (kind == "binomial" and rng.random() < 0.45)
    main = Source(
        kind=kind,
        rate=_between(rng, 15, 250) / lap,
        spots=int(rng.integers(2, 13)),
        separation=rng.uniform(0, 6),
        sites_per_spot=int(_between(rng, 1, 7)),
        spread=rng.uniform(0.3, 2.5),
        bound=100 if vanishing else 1 if kind == "periodic" else int(_between(rng, 1, 7)),
        lifetime=_between(rng, 0.05, 0.5) * lap if vanishing else math.inf,
        burst=int(rng.integers(2, 6)) if kind == "binomial" and rng.random() < 0.1 else 1,
        move_every=max(rng.uniform(4, 12) * lap, 600) if rng.random() < 0.25 else math.inf,
        people=int(_between(rng, 1, 3.5)),
        walking_speed=rng.uniform(0.4, 1.3),
        dwell=max(_between(rng, 0.04, 0.5) * lap, 1),
    )
    scattered = Source(
        kind="binomial", rate=main.rate * _between(rng, 0.01, 0.3), spots=80, bound=main.bound, lifetime=main.lifetime
    )
    poor = Detector(miss_chance=rng.uniform(0, 0.5), false_rate=main.rate * 0.05, position_noise=rng.uniform(0, 0.2))
    return Scenario(sources=[main, scattered], detector=poor if rng.random() < 0.2 else Detector())
