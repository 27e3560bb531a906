"""The shifts that `sweeper train --policy dps_max` learns from."""

import math
import zlib
from dataclasses import dataclass, replace
from functools import cached_property

from sweeper_common.floor import Floor, RobotSettings
from sweeper_node import Sweeper
from sweeper_node.policies.dps_max.canvas import Canvas
from sweeper_node.policies.dps_max.policy import CellCritic
from sweeper_sim.sweep import Trial


@dataclass(frozen=True)
class TrainingSite:
    """One map, robot and scenario: those of `trial`, in shifts of `laps` coverage laps."""

    trial: Trial
    laps: float = 3.0

    def describe(self) -> str:
        trial = self.trial
        maps = [f"{zlib.crc32(each.occupancy.tobytes()):08x}" for each in (trial.occupancy, trial.keepout) if each]
        scenario = trial.scenario.model_dump_json(exclude_defaults=True, exclude={"description"})
        return f"map: {maps}; scenario: {scenario}; robot: {RobotSettings.part_of(trial.settings)}; laps: {self.laps}"

    def canvas(self, side: int, fade: float, person: bool) -> Canvas:
        has_people = any(source.kind == "litter" for source in self.trial.scenario.sources)
        return Canvas.over(self.trial.occupancy, self._floor(), side, fade, person and has_people)

    def play(self, critic: CellCritic | None, seed: int) -> float:
        trial = replace(self.trial, seconds=self.seconds)
        policy = "dps_max" if critic else "adt_greedy"
        return trial.with_settings(policy=policy, seed=seed, max_revisit=math.inf).run(cell_critic=critic).dps

    @cached_property
    def seconds(self) -> int:
        return math.ceil(self.laps * self._floor().lap)

    def _floor(self) -> Floor:
        return Sweeper(
            self.trial.occupancy, self.trial.with_settings(policy="coverage").settings, self.trial.keepout
        ).floor
