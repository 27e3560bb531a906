"""`sweeper simulate`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sweeper_cli import output
from sweeper_cli.sweep import options

if TYPE_CHECKING:
    from rich.progress import Progress

    from sweeper_sim.sweep import Shift, Trial


def simulate(
    map_file: options.MapFile = None,
    params: options.Params = None,
    scenario: Annotated[str, typer.Option(metavar="NAME|FILE", help="A shipped scenario, or your own.")] = "dust",
    policy: Annotated[
        str | None, typer.Option(help="deep_r (the default), planner, dps_max, adt_greedy or coverage.")
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="FILE.onnx", help="A network from `sweeper train`.")] = None,
    hours: options.Hours = 8,
    seed: Annotated[int | None, typer.Option(help="Fixes the events and the sweeper's choices.")] = None,
    picture: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw the route and the rates.")] = None,
    report: output.Report = None,
    csv: output.Csv = None,
    as_json: output.Json = False,
) -> None:
    """Sweep a map for one shift in the built-in simulator."""
    from sweeper_cli.report.findings import events_csv
    from sweeper_cli.report.simulated import FIXED_PATROL, shift_parts, with_clock
    from sweeper_cli.report.widgets.page import save_page

    for path, suffixes in ((picture, output.PICTURE), (report, output.PAGE), (csv, output.SHEET)):
        output.check_writable(path, suffixes)
    trial = options.trial_of(map_file, params, scenario, hours, policy=policy, model=model, seed=seed)
    policy, seed = trial.settings.policy, trial.settings.seed
    with output.progress_bars() as bars:
        shifts = run_policies(trial, [policy, FIXED_PATROL] if report else [policy], bars)
    shift = shifts[policy]
    figures = {name: at if as_json else round(at, 4 if at < 1 else None) for name, at in shift.summary().items()}
    output.show({"policy": policy, "scenario": scenario, "seed": seed} | figures, as_json)
    if picture:
        from sweeper_sim.sweep.picture import save_picture

        save_picture(shift, f"{policy}, {hours:g} hours", picture)
    if csv:
        output.write_text(csv, events_csv(with_clock(shift.found)))
    if report:
        subtitle = f"{output.place_of(map_file, params)}; {hours:g} h with {policy}, seed {seed}. "
        subtitle += f"Scenario {Path(scenario).name}. {trial.scenario.description}"
        save_page(report, "A simulated shift", subtitle, shift_parts(shifts))


def run_policies(trial: Trial, policies: Sequence[str], bars: Progress) -> dict[str, Shift]:
    """Each policy once, on the same events."""
    tasks = {policy: bars.add_task(policy, total=trial.seconds) for policy in dict.fromkeys(policies)}
    return {name: trial.with_settings(policy=name).run(partial(bars.advance, task)) for name, task in tasks.items()}
