"""The slides' experiments: what is trained, and what is compared."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from sweeper_common.assets import asset
from sweeper_common.errors import InputError
from sweeper_common.maps import load_map
from sweeper_common.settings import suggestion
from sweeper_node.patrol.settings import NodeSettings
from sweeper_node.training.dps_max.settings import DpsMaxSettings
from sweeper_node.training.dps_max.trainer import DpsMaxTrainer
from sweeper_sim.slides.grids import ROBOT, event_cells, grid_map, littering
from sweeper_sim.slides.site import TrainingSite
from sweeper_sim.sweep import Trial, load_scenario

OURS, WITHOUT_PERSON, BASELINE = "dps_max", "dps_max_no_person", "adt_greedy"
GRID_SECONDS, APARTMENT_SECONDS = 3600, 4 * 3600
EVENT_CELLS: dict[str, tuple[Literal["binomial", "periodic"], int]] = {
    "binomial-1": ("binomial", 1),
    "binomial-5": ("binomial", 5),
    "periodic-1": ("periodic", 1),
    "periodic-5": ("periodic", 5),
}
NAMES = *EVENT_CELLS, "litter", "doors"


@dataclass(frozen=True)
class Contestant:
    """One policy on one layout of one experiment. A network is kept in `folder`."""

    experiment: str
    layout: str
    name: str
    trial: Trial
    folder: Path

    @property
    def learns(self) -> bool:
        return self.name != BASELINE

    def train(self, settings: DpsMaxSettings) -> dict[str, Any]:
        """Unless the same run has finished before. Returns the last point of the learning curve."""
        self.folder.mkdir(parents=True, exist_ok=True)
        settings = settings.model_copy(update={"person": self.name != WITHOUT_PERSON})
        trainer = DpsMaxTrainer(TrainingSite(self.trial), settings, self.folder)
        if not (last := _finished(trainer)):
            list(trainer.run())
            trainer.checkpoint.unlink()  # together, their replays would take a gigabyte
        return last or dict(trainer.record["curve"][-1])

    def with_seed(self, seed: int) -> Trial:
        if not self.learns:
            return self.trial.with_settings(policy=BASELINE, seed=seed)
        return self.trial.with_settings(policy=OURS, model=str(self.folder / f"{OURS}.onnx"), seed=seed)


def contestants(experiments: list[str], layouts: range, folder: Path) -> list[Contestant]:
    """By experiment, then layout. `dps_max` comes first on each."""
    return [
        Contestant(experiment, layout, name, trial, folder / experiment / layout / name)
        for experiment in (NAMES if "all" in experiments else dict.fromkeys(experiments))
        for layout, trial in _trials(experiment, layouts).items()
        for name in ((OURS, WITHOUT_PERSON, BASELINE) if experiment == "litter" else (OURS, BASELINE))
    ]


def score(trial: Trial) -> dict[str, float]:
    """`late_detections` are those of the shift's second half, when ADT-Greedy has had time to learn."""
    shift = trial.run()
    return shift.summary() | {"late_detections": int((shift.found[:, 0] > shift.seconds / 2).sum())}


def _trials(experiment: str, layouts: range) -> dict[str, Trial]:
    if experiment not in NAMES:
        raise InputError(f"the slides have no experiment '{experiment}'; {suggestion(experiment, [*NAMES, 'all'])}")
    if experiment == "doors":
        occupancy, keepout = (load_map(asset(f"worlds/{name}.yaml")) for name in ("apartment", "apartment_keepout"))
        robot = NodeSettings(max_revisit=ROBOT.max_revisit)
        return {"apartment": Trial(occupancy, keepout, robot, load_scenario("doors"), APARTMENT_SECONDS)}
    if experiment == "litter":
        return {f"grid{layouts[0]}": Trial(grid_map(layouts[0]), None, ROBOT, littering(), GRID_SECONDS)}
    kind, bound = EVENT_CELLS[experiment]
    return {f"grid{at}": Trial(grid_map(at), None, ROBOT, event_cells(at, kind, bound), GRID_SECONDS) for at in layouts}


def _finished(trainer: DpsMaxTrainer) -> dict[str, Any] | None:
    try:
        record = json.loads(trainer.model.with_suffix(".json").read_text())
        last: dict[str, Any] = record["curve"][-1]
        is_done = trainer.model.exists() and not trainer.mismatch(record) and last["shifts"] == trainer.settings.shifts
    except (OSError, ValueError, LookupError, TypeError):
        return None
    return last if is_done else None
