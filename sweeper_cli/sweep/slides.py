"""`sweeper benchmark sweep --slides`: trains `dps_max` for each experiment, and scores it against ADT-Greedy."""

import json
from dataclasses import replace
from itertools import groupby
from operator import attrgetter, methodcaller
from pathlib import Path
from typing import Any

from sweeper_cli import output
from sweeper_cli.sweep import options
from sweeper_cli.sweep.tables import score_table, with_interval


def run_experiments(
    names: list[str],
    layouts: range,
    seeds: range,
    hours: float | None,
    settings: Path | None,
    out: Path,
    jobs: int | None,
) -> dict[str, Any]:
    """For each experiment, what `compare` gives, with its layouts as the scenarios."""
    options.need_torch()
    from sweeper_common.workers import Workers
    from sweeper_node.training.dps_max.settings import DpsMaxSettings
    from sweeper_sim.slides.experiments import contestants, score
    from sweeper_sim.sweep.comparison import compare

    checked = options.training_settings(DpsMaxSettings, settings)
    seconds = None if hours is None else options.seconds_of(hours)
    everyone, results = contestants([name.lower() for name in names], layouts, out), {}
    output.make_folder(out)
    with Workers(jobs) as workers:
        learners = [each for each in everyone if each.learns]
        curves = output.run_all(workers, methodcaller("train", checked), learners, "networks")
        for experiment, members in groupby(everyone, attrgetter("experiment")):
            group = list(members)
            trials = [
                replace(each.with_seed(seed), seconds=seconds or each.trial.seconds) for each in group for seed in seeds
            ]
            places, policies = (list(dict.fromkeys(map(attrgetter(key), group))) for key in ("layout", "name"))
            scores = output.run_all(workers, score, trials, experiment)
            late = [each | {"detections": each["late_detections"]} for each in scores]
            results[experiment] = compare(places, policies, scores) | {"late": compare(places, policies, late)["over"]}
    for each, curve in zip(learners, curves, strict=True):
        results[each.experiment]["scenarios"][each.layout][each.name]["training"] = curve
    return results


def show_experiments(results: dict[str, Any], plot: Path, report: Path | None, as_json: bool) -> None:
    from sweeper_cli.report.widgets.page import save_page, section, table
    from sweeper_sim.slides.plot import save_plot

    save_plot(results, plot)
    scores = [score_table(result, name, "layout") for name, result in results.items()]
    gains, verdict = _gains(results), _verdict(results)
    if as_json:
        print(json.dumps({"experiments": results, "plot": str(plot)}))
    else:
        output.print_tables(*scores, gains)
        print(f"{verdict}\nPlot: {plot}")
    if report:
        parts = [
            section("Does dps_max find more?", verdict, table(gains)),
            section("What does it cost?", "It has no revisit limit here, and may abandon places.", *map(table, scores)),
        ]
        save_page(report, "The slides' experiments", "Simulated. No figure here is a published one.", parts)


def _gains(results: dict[str, Any]) -> output.Table:
    rows = [
        [name, rival, with_interval(gain), with_interval(result["late"][rival])]
        for name, result in results.items()
        for rival, gain in result["over"].items()
    ]
    return output.Table(
        "Detections of dps_max over a rival's (95%)", ("experiment", "rival", "whole shift", "second half"), rows
    )


def _verdict(results: dict[str, Any]) -> str:
    pairs = {
        f"{name} on {layout}": (rows["dps_max"], rows["adt_greedy"])
        for name, result in results.items()
        for layout, rows in result["scenarios"].items()
    }
    fewer = [case for case, (ours, theirs) in pairs.items() if ours["dps"] < theirs["dps"]]
    later = [case for case, (ours, theirs) in pairs.items() if ours["mean_delay"] > theirs["mean_delay"]]
    return (
        f"On average dps_max finds less than adt_greedy in: {', '.join(fewer) or 'no case'}. "
        f"It finds events later in: {', '.join(later) or 'no case'}."
    )
