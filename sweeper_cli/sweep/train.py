"""`sweeper train`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from sweeper_cli import output
from sweeper_cli.sweep import options
from sweeper_common.errors import InputError


def train(
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the run is kept; it resumes from there.")] = Path(
        "sweeper-output/training"
    ),
    maps: Annotated[list[Path] | None, typer.Option("--map", metavar="MAP.yaml", help="May be repeated.")] = None,
    scenarios: Annotated[
        list[str] | None, typer.Option("--scenario", metavar="NAME|FILE", help="May be repeated.")
    ] = None,
    params: options.Params = None,
    settings: Annotated[Path | None, typer.Option(metavar="FILE", help="YAML with training settings.")] = None,
    shifts: Annotated[int | None, typer.Option(help="Simulated shifts to learn from.")] = None,
    laps: Annotated[float, typer.Option(min=0.1, max=1000, help="The length of a shift, in coverage laps.")] = 12,
    seed: Annotated[int | None, typer.Option()] = None,
    device: options.Device = "cpu",
    jobs: output.Jobs = None,
) -> None:
    """Train a network for deep_r. The floor plans, scenarios and robot that you do not give are generated."""
    if not all(map(find_spec, ("torch", "onnx", "safetensors"))):
        raise InputError("training needs torch, onnx and safetensors: run `pip install '.[train]'` in the checkout")
    from sweeper_common.floor import RobotSettings
    from sweeper_common.maps import load_map
    from sweeper_common.settings import read_yaml, validate
    from sweeper_node.training.deep_r.settings import TrainingSettings
    from sweeper_node.training.deep_r.trainer import Trainer
    from sweeper_sim.sweep import load_scenario
    from sweeper_sim.sweep.environment import TrainingGround

    given = {key: value for key, value in {"shifts": shifts, "seed": seed}.items() if value is not None}
    checked = validate(
        TrainingSettings, (read_yaml(settings) if settings else {}) | given, settings or "the command line"
    )
    robot = RobotSettings.part_of(options.node_settings(params)) if params else None
    ground = TrainingGround(tuple(map(load_map, maps or ())), tuple(map(load_scenario, scenarios or ())), robot, laps)
    output.make_folder(out)
    trainer = Trainer(ground, checked, out, device)
    with output.progress_bars() as bars:
        bar, reported = bars.add_task("shifts", total=checked.shifts, completed=trainer.shifts_done), 0
        for done in trainer.run(jobs):
            bars.update(bar, completed=done)
            for point in trainer.record["curve"][reported:]:
                gain = point[f"dps_over_{trainer.rival}"]
                bars.console.print(f"after {point['shifts']} shifts: {gain:.3f} × {trainer.rival}")
                reported += 1
    print(f"The network is {trainer.model}. Use it with `sweeper simulate --model`, or the node's `model` parameter.")
