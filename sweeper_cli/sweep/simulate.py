"""`sweeper simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from sweeper_cli.escape.options import Json, check_writable, show
from sweeper_cli.sweep import options
from sweeper_common.errors import InputError


def simulate(
    map_file: options.MapFile = None,
    params: options.Params = None,
    scenario: Annotated[str, typer.Option(metavar="NAME|FILE", help="A shipped scenario, or your own.")] = "dust",
    policy: Annotated[str | None, typer.Option(help="deep_r (the default), planner, adt_greedy or coverage.")] = None,
    model: Annotated[str | None, typer.Option(metavar="FILE.onnx", help="A network from `sweeper train`.")] = None,
    hours: options.Hours = 8,
    seed: Annotated[int | None, typer.Option(help="Fixes the events and the sweeper's choices.")] = None,
    picture: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw the route and the rates.")] = None,
    as_json: Json = False,
) -> None:
    """Sweep a map for one shift in the built-in simulator."""
    if picture:
        check_writable(picture)
        if picture.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise InputError(f"cannot write {picture}: the picture is a .png, .svg or .pdf file")
    trial = options.trial_of(map_file, params, scenario, hours, policy=policy, model=model, seed=seed)
    with options.progress_bars() as bars:
        bar = bars.add_task(trial.settings.policy, total=trial.seconds)
        shift = trial.run(lambda seconds: bars.advance(bar, seconds))
    if picture:
        from sweeper_sim.sweep.picture import save_picture

        save_picture(shift, f"{trial.settings.policy}, {hours:g} hours", picture)
    figures = {name: value if as_json else round(value, 4 if value < 1 else None) for name, value in shift.summary().items()}
    show({"policy": trial.settings.policy, "scenario": scenario, "seed": trial.settings.seed} | figures, as_json)
