"""All that fixes the outcome of one shift."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sweeper_common.maps import OccupancyMap
from sweeper_node import Sweeper, SweeperSettings
from sweeper_node.policies.dps_max.policy import CellCritic
from sweeper_sim.sweep.scenario import Scenario
from sweeper_sim.sweep.shift import Shift, run_shift
from sweeper_sim.sweep.world import EventWorld


@dataclass(frozen=True)
class Trial:
    """`settings.seed` fixes both the events and the sweeper's choices."""

    occupancy: OccupancyMap
    keepout: OccupancyMap | None
    settings: SweeperSettings
    scenario: Scenario
    seconds: int

    def with_settings(self, **changes: object) -> "Trial":
        return replace(self, settings=self.settings.model_validate(self.settings.model_dump() | changes))

    def run(self, on_progress: Callable[[int], None] | None = None, cell_critic: CellCritic | None = None) -> Shift:
        sweeper = Sweeper(self.occupancy, self.settings, self.keepout, cell_critic=cell_critic)
        world = EventWorld(sweeper.floor, self.scenario, self.settings.seed)
        return run_shift(sweeper, world, self.seconds, on_progress)

    def score(self) -> dict[str, float]:
        return self.run().summary()
