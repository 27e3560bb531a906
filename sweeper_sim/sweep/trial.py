"""All that fixes the outcome of one shift, and a way to run many shifts on every core."""

import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace

from sweeper_common.maps import OccupancyMap
from sweeper_node import Sweeper, SweeperSettings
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

    def run(self, on_progress: Callable[[int], None] | None = None) -> Shift:
        sweeper = Sweeper(self.occupancy, self.settings, self.keepout)
        world = EventWorld(sweeper.floor, self.scenario, self.settings.seed)
        return run_shift(sweeper, world, self.seconds, on_progress)


def process_pool(jobs: int | None = None) -> ProcessPoolExecutor:
    """Fresh processes, because onnxruntime and Rich run threads, which do not survive a fork."""
    return ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"))


def run_trials(trials: Sequence[Trial], jobs: int | None = None) -> Iterator[Shift]:
    """In order. The first runs here, so that bad input is met, and the code compiled, only once."""
    yield trials[0].run()
    pool = process_pool(jobs)
    try:
        yield from pool.map(Trial.run, trials[1:])
    finally:
        pool.shutdown(cancel_futures=True)
