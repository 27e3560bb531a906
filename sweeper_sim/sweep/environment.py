"""The shifts that `sweeper train` learns from."""

import math
from dataclasses import dataclass

import numpy as np

from sweeper_common.floor import RobotSettings
from sweeper_common.maps import OccupancyMap
from sweeper_node import Sweeper, SweeperSettings
from sweeper_node.policies.lookahead import Critic
from sweeper_sim.sweep.generated import random_floor_plan, random_robot, random_scenario
from sweeper_sim.sweep.scenario import Scenario
from sweeper_sim.sweep.shift import run_shift
from sweeper_sim.sweep.world import EventWorld


@dataclass(frozen=True)
class TrainingGround:
    """Whatever is not given is drawn afresh for each shift."""

    maps: tuple[OccupancyMap, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    robot: RobotSettings | None = None
    laps: float = 12.0

    def describe(self) -> str:
        maps = ", ".join(f"{occupancy.free.sum()} free cells of {occupancy.grid.shape}" for occupancy in self.maps)
        scenarios = ", ".join(scenario.model_dump_json(exclude_defaults=True) for scenario in self.scenarios)
        parts = {"maps": maps, "scenarios": scenarios, "robot": self.robot}
        return "; ".join([*(f"{name}: {part or 'generated'}" for name, part in parts.items()), f"laps: {self.laps}"])

    def play(self, critic: Critic, seed: int) -> float:
        rng = np.random.default_rng(seed)
        occupancy = self.maps[rng.integers(len(self.maps))] if self.maps else random_floor_plan(rng)
        robot = self.robot or random_robot(rng)
        sweeper = Sweeper(
            occupancy, SweeperSettings(**robot.model_dump(), max_revisit=math.inf, seed=seed), None, critic
        )
        lap = sweeper.floor.lap
        scenario = self.scenarios[rng.integers(len(self.scenarios))] if self.scenarios else random_scenario(rng, lap)
        return run_shift(sweeper, EventWorld(sweeper.floor, scenario, seed), math.ceil(self.laps * lap)).dps
