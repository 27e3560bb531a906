"""`sweeper benchmark escape` and `sweeper benchmark homing`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from sweeper_cli.escape import options

FirstSeed = Annotated[int, typer.Option(min=0)]


def benchmark_escape(
    policy: Annotated[list[str] | None, typer.Option(help="Only this policy; may be repeated.")] = None,
    config: options.Config = None,
    noisy: options.Noisy = False,
    seeds: Annotated[int, typer.Option(min=2, help="Episodes for each policy.")] = 200,
    first_seed: FirstSeed = 0,
    guide: options.GuideFile = None,
    plot: Annotated[Path, typer.Option(metavar="FILE.png", help="Where the box plot goes.")] = Path(
        "escape-returns.png"
    ),
    as_json: options.Json = False,
) -> None:
    """Run the report's six methods and ours in its room, and print its Tables III and IV beside the results."""
    from roomba_pomdp_node.escaper import DEFAULT_POLICY, GUIDE_ALONE, policy_named
    from sweeper_common.errors import InputError
    from sweeper_sim.escape.benchmarks import TABLE_III, TABLE_IV, best_indices, score_policy
    from sweeper_sim.escape.pictures import save_box_plot

    options.check_writable(plot)
    if plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"cannot write {plot}: the box plot is a .png, .svg or .pdf file")
    names = list(dict.fromkeys(map(policy_named, policy or [*TABLE_III, GUIDE_ALONE, DEFAULT_POLICY])))
    run = range(first_seed, first_seed + seeds)
    all_scores = [score_policy(name, config, noisy, options.progress(run, name), guide) for name in names]
    save_box_plot(plot, all_scores)

    best, rows = best_indices(all_scores), dict[str, dict[str, Any]]()
    for scores in all_scores:
        row = rows[scores.policy] = scores.summary()
        row["best_index"] = best.get(scores.policy)
        if published := scores.published:
            row["published"] = published._asdict() | {"return_error": round(published.standard_error, 2)}
            row["published"] |= TABLE_IV if scores.policy == "mixture" else {}
    if as_json:
        print(json.dumps({"episodes": seeds, "noisy": noisy, "policies": rows, "plot": str(plot)}))
    else:
        _print_tables(rows, seeds)
        print(f"Box plot: {plot}")


def _print_tables(rows: dict[str, dict[str, Any]], seeds: int) -> None:
    from rich.console import Console
    from rich.table import Table

    def with_error(row: dict[str, Any], name: str) -> str:
        return f"{row[name]:.2f} ± {row[f'{name}_error']:.2f}"

    def percentages(row: dict[str, Any], *names: str) -> list[str]:
        return ["" if row.get(name) is None else f"{row[name]:.0%}" for name in names]

    returns = Table("method", "world", "mean", "SD", "best", "report's mean", "SD", "best")
    returns.title = f"Table III: total return over {seeds} episodes, ± standard error"
    endings = Table("method", "steps", "bumps", "door", "stuck", "fell", "search", "controller")
    endings.title = "Table IV: how episodes go, and each part's share of the steps"
    for name, row in rows.items():
        ours, theirs = [with_error(row, "return"), f"{row['sd']:.2f}", *percentages(row, "best_index")], []
        if report := row.get("published"):
            theirs = [f"{report['mean']:.2f} ± {report['return_error']:.2f}", f"{report['sd']:.2f}"]
            theirs += percentages(report, "best_index")
        returns.add_row(name, f"{row['world']} {row['config']}", *ours, *theirs)
        outcomes = percentages(row, "door", "timeout", "stairs", "search_share", "controller_share")
        endings.add_row(name, with_error(row, "steps"), with_error(row, "bumps"), *outcomes)
        if report and "steps" in report:
            outcomes = percentages(report, "door", "timeout", "stairs")
            endings.add_row("  in the report", str(report["steps"]), str(report["bumps"]), *outcomes)
    Console(width=110).print(returns, endings)


def benchmark_homing(
    map_file: options.MapFile = None,
    goal: options.Goal = None,
    params: options.Params = None,
    seeds: Annotated[int, typer.Option(min=1, help="Trips.")] = 100,
    first_seed: FirstSeed = 0,
    build: options.BuildName = "typical",
    furniture: options.Furniture = 0,
    carried_at: options.CarriedAt = None,
    as_json: options.Json = False,
) -> None:
    """Score many trips by bumper alone: to the apartment's exit, or on a map to --goal or to random goals."""
    from sweeper_sim.escape.benchmarks import summarise_trips
    from sweeper_sim.escape.trips import run_trip

    course = options.course_of(map_file, goal, params, build, furniture, carried_at)
    trips = [run_trip(course, seed) for seed in options.progress(range(first_seed, first_seed + seeds), "trips")]
    options.show(summarise_trips(trips, course.time_limit), as_json)
