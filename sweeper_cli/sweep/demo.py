"""`sweeper demo`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sweeper_cli.escape.trip import demo_trip
from sweeper_cli.sweep import options

if TYPE_CHECKING:
    from sweeper_sim.sweep import Shift

POLICIES = "deep_r", "planner", "adt_greedy", "coverage"
SCENARIO = "fleeting"


def demo(
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the pictures go.")] = Path("sweeper-output"),
    hours: options.Hours = 8,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Sweep the apartment with each policy, then find its exit by bumper alone."""
    from sweeper_sim.sweep.picture import save_picture
    from sweeper_sim.sweep.trial import process_pool

    trial = options.trial_of(None, None, SCENARIO, hours, seed=seed)
    options.make_folder(out)
    print(f"Sweeping the 900 m² apartment for {hours:g} simulated hours. {trial.scenario.description}")
    print("The first run compiles the inner loops before the bars move.", flush=True)
    with process_pool(1) as pool, options.progress_bars() as bars:
        escaping, shifts = pool.submit(demo_trip, out / "escape.gif", seed), {}
        for policy, bar in [(policy, bars.add_task(policy, total=trial.seconds)) for policy in POLICIES]:
            shifts[policy] = trial.with_settings(policy=policy).run(partial(bars.advance, bar))
        bar = bars.add_task("escape", total=1)
        trip = escaping.result(timeout=1800)
        bars.advance(bar)
    save_picture(shifts["deep_r"], f"deep_r after {hours:g} hours in the apartment", out / "sweep.png")
    _print_table(shifts)
    print(f"By bumper alone, from an unknown start to the exit: {trip['outcome']} in {trip['seconds']:.0f} s, after {trip['bumps']} bumps.")
    print(f"Pictures: {out / 'sweep.png'}, {out / 'escape.gif'}")


def _print_table(shifts: dict[str, Shift]) -> None:
    from rich import print as rich_print
    from rich.table import Table

    table = Table("policy", "detections", "per second", "× coverage", "caught", "longest unseen")
    for policy, shift in shifts.items():
        gain = shift.detections / max(shifts["coverage"].detections, 1)
        figures = f"{shift.dps:.4f}", f"{gain:.2f}", f"{shift.caught:.0%}", f"{shift.worst_gap / 60:.0f} min"
        table.add_row(policy, str(shift.detections), *figures)
    rich_print(table)
