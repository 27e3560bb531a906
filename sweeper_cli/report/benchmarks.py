"""The pages about benchmarks. Each shows the tables that its command prints."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sweeper_cli.output import Table
from sweeper_cli.report.escapes import ENDINGS
from sweeper_cli.report.widgets import charts
from sweeper_cli.report.widgets.page import beside, counted, duration, headline, save_page, section, table
from sweeper_sim.escape.trips import Trip


def save_sweep_benchmark(path: Path, subtitle: str, result: Mapping[str, Any], scores: Table) -> None:
    ours, gains, panels = result["policy"], result["over"], []
    for scenario, rows in result["scenarios"].items():
        rates = {name: (row["dps"], f"{row['dps']:.4f} ± {row['dps_margin']:.4f}") for name, row in rows.items()}
        panels.append(charts.bars(scenario, rates, ours))
    verdicts = [
        f"{ours} finds {gain['ratio']:.2f} times what {rival} does (95%: {gain['low']:.2f} to {gain['high']:.2f}"
        + (", so the difference may be chance)." if gain["low"] <= 1 <= gain["high"] else ").")
        for rival, gain in gains.items()
    ]
    answer = " ".join([*verdicts, "The bars are detections per second, with their 95% intervals in figures."])
    parts = [
        headline({f"{ours} over {rival}": f"{gain['ratio']:.2f} ×" for rival, gain in gains.items()}),
        section("Which policy finds most?", answer, beside(*panels)),
        section("What does it cost?", "A policy that favours busy places leaves others for longer.", table(scores)),
    ]
    save_page(path, "Sweeping benchmark", subtitle, parts)


def save_escape_benchmark(path: Path, subtitle: str, rows: Mapping[str, Any], tables: Sequence[Table]) -> None:
    best = max(rows, key=lambda name: rows[name]["return"])
    returns = {name: (row["return"], f"{row['return']:.2f} ± {row['return_error']:.2f}") for name, row in rows.items()}
    doors = {name: (row["door"], f"{row['door']:.0%}") for name, row in rows.items()}
    answer = f"{best} has the highest mean return, {returns[best][1]}, and reaches the door in {doors[best][1]} of "
    answer += "its episodes."
    if len({(row["world"], row["config"]) for row in rows.values()}) > 1:
        answer += " The methods ran in different worlds, named below: each in the one that its authors used."
    panels = charts.bars("Mean return, ± standard error", returns, best), charts.bars("Reached the door", doors, best)
    remark = "The Roomba report's figures are given where it ran the same problem."
    parts = [
        section("Which method does best?", answer, beside(*panels)),
        section("How does that compare with what was published?", remark, *map(table, tables)),
    ]
    save_page(path, "Escape benchmark", subtitle, parts)


def save_homing_benchmark(path: Path, subtitle: str, summary: Mapping[str, Any], trips: Mapping[int, Trip]) -> None:
    """`trips` is by seed."""
    figures = {
        "trips arrived": f"{summary['arrived']} of {len(trips)}",
        "median time": duration(summary["median_seconds"]),
        "90th percentile": duration(summary["p90_seconds"]),
        "bumps in a trip": f"{summary['mean_bumps']:g}",
    }
    arrivals = sorted(trip.seconds for trip in trips.values() if trip.outcome == "arrived")
    times = np.array([0, *np.repeat(arrivals, 2), max(trip.seconds for trip in trips.values())])
    shares = np.repeat(np.arange(len(arrivals) + 1), 2) * 100 / len(trips)
    endings = {words: (summary[name], str(summary[name])) for name, words in ENDINGS.items() if name in summary}
    panels = charts.curves("Trips arrived, %", "seconds", {"arrived": (times, shares)}), charts.bars("Endings", endings)
    answer = f"It arrived in {summary['arrived']} of {counted(len(trips), 'trip')}. In the figures above, a trip that "
    answer += "did not arrive counts as taking the whole time limit."
    worst = sorted(trips.items(), key=lambda item: (item[1].outcome == "arrived", -item[1].seconds))[:10]
    rows = [[str(seed), ENDINGS[trip.outcome], duration(trip.seconds), str(trip.bumps)] for seed, trip in worst]
    listing = table(Table("Failures first, then the slowest", ("seed", "outcome", "time", "bumps"), rows))
    hint = "If the goal was fixed, “sweeper escape --seed N --report FILE.html” with the same options replays a trip."
    parts = [
        headline(figures),
        section("Does the robot get there?", answer, beside(*panels)),
        section("Which trips went worst?", hint, listing),
    ]
    save_page(path, "Homing benchmark", subtitle, parts)


def save_speed_benchmark(path: Path, subtitle: str, tables: Sequence[Table]) -> None:
    answer = "Figures are CPU time, so they leave out waiting for the disk, the network and other programs."
    save_page(path, "Speed benchmark", subtitle, [section("What does each feature cost?", answer, *map(table, tables))])
