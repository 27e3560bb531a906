"""The figures of docs/sweep-figures.md that `sweeper benchmark sweep` does not give. Try --help."""

from dataclasses import replace

import numpy as np
import typer

from sweeper_cli import output
from sweeper_cli.sweep.benchmark import FIVE_KINDS
from sweeper_cli.sweep.options import trial_of
from sweeper_cli.sweep.tables import score_table
from sweeper_common.workers import Workers
from sweeper_sim.sweep import Trial, load_scenario
from sweeper_sim.sweep.comparison import compare
from sweeper_sim.sweep.generated import random_floor_plan

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
DAY = 86_400


def last_day(trial):
    """A shift's summary, with the detections of its last day. The rest is for all of it."""
    shift = trial.run()
    detections = np.count_nonzero(shift.found[:, 0] > trial.seconds - DAY)
    return shift.summary() | {"detections": detections, "dps": detections / DAY}


@app.command()
def week(days: int = 7, scenario: str = "week", seeds: int = 10, first_seed: int = 10, jobs: output.Jobs = None):
    """The last day's detections, with daily rhythms and without."""
    base = trial_of(None, None, scenario, 24 * days)
    run = range(first_seed, first_seed + seeds)
    trials = [base.with_settings(daily_rhythms=rhythms, seed=seed) for rhythms in (True, False) for seed in run]
    with Workers(jobs) as workers:
        result = compare([scenario], ["rhythms", "none"], list(workers.map(last_day, trials)))
    output.print_tables(score_table(result, f"Day {days}", "scenario"))


@app.command()
def area(square_metres: list[int], seeds: int = 10, first_seed: int = 10, jobs: output.Jobs = None):
    """The gain over a tour on generated floors. Each seed has its own floor, and one of the five kinds of event."""
    base, policies = trial_of(None, None, "dust", 8), ("deep_r", "coverage")
    trials = [
        replace(
            base,
            occupancy=random_floor_plan(np.random.default_rng(seed), size),
            keepout=None,
            scenario=load_scenario(FIVE_KINDS[seed % len(FIVE_KINDS)]),
        ).with_settings(policy=policy, seed=seed)
        for size in square_metres
        for policy in policies
        for seed in range(first_seed, first_seed + seeds)
    ]
    with Workers(jobs) as workers:
        result = compare(list(map(str, square_metres)), policies, list(workers.map(Trial.score, trials)))
    output.print_tables(score_table(result, "The gain by floor area", "m²"))


if __name__ == "__main__":
    app()
