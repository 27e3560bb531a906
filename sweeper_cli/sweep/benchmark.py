"""`sweeper benchmark sweep`."""

import json
from dataclasses import replace
from typing import Annotated, Any

import typer

from sweeper_cli import output
from sweeper_cli.sweep import options
from sweeper_cli.sweep.demo import POLICIES

FIVE_KINDS = "dust", "periodic", "fleeting", "litter", "drift"


def benchmark_sweep(
    map_file: options.MapFile = None,
    params: options.Params = None,
    scenarios: Annotated[
        list[str] | None, typer.Option("--scenario", metavar="NAME|FILE", help="May be repeated. By default, five.")
    ] = None,
    policies: Annotated[
        list[str] | None, typer.Option("--policy", help="May be repeated. The first is compared with the others.")
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="FILE.onnx", help="A network from `sweeper train`.")] = None,
    max_revisit: Annotated[float | None, typer.Option(metavar="SECONDS", help="inf is no limit.")] = None,
    hours: options.Hours = 8,
    seeds: Annotated[int, typer.Option(min=2, max=10_000, help="Shifts for each scenario and policy.")] = 5,
    first_seed: Annotated[int, typer.Option(min=0)] = 0,
    jobs: output.Jobs = None,
    report: output.Report = None,
    as_json: output.Json = False,
) -> None:
    """Score the policies on the same events, over many shifts."""
    from sweeper_cli.report.benchmarks import save_sweep_benchmark
    from sweeper_common.workers import Workers
    from sweeper_sim.sweep import Trial, load_scenario
    from sweeper_sim.sweep.comparison import compare

    output.check_writable(report, output.PAGE)
    scenarios = list(dict.fromkeys(scenarios or FIVE_KINDS))
    policies = list(dict.fromkeys(map(str.lower, policies or POLICIES)))
    base = options.trial_of(map_file, params, scenarios[0], hours, model=model, max_revisit=max_revisit)
    trials = [
        replace(base, scenario=scenario).with_settings(policy=policy, seed=seed)
        for scenario in map(load_scenario, scenarios)
        for policy in policies
        for seed in range(first_seed, first_seed + seeds)
    ]
    with Workers(jobs) as workers:
        scores = output.run_all(workers, Trial.score, trials, "shifts")
    result = compare(scenarios, policies, scores)
    if as_json:
        print(json.dumps(result))
    else:
        output.print_tables(_table(result))
        for rival, gain in result["over"].items():
            print(f"{policies[0]} over {rival}: {gain['ratio']:.3f} (95%: {gain['low']:.3f} to {gain['high']:.3f})")
    if report:
        subtitle = f"{output.place_of(map_file, params)}; {seeds} simulated shifts of {hours:g} h for each scenario "
        save_sweep_benchmark(report, f"{subtitle}and policy, from seed {first_seed}.", result, _table(result))


def _table(result: dict[str, Any]) -> output.Table:
    lines = []
    for scenario, rows in result["scenarios"].items():
        for policy, row in rows.items():
            figures = f"{row['caught']:.0%}", f"{row['mean_delay']:.0f}", f"{row['worst_gap_laps']:.1f}"
            lines.append([scenario, policy, f"{row['dps']:.4f} ± {row['dps_margin']:.4f}", *figures])
    columns = "scenario", "policy", "per second, ± 95%", "caught", "mean delay, s", "worst gap, laps"
    return output.Table("Detections, and how long events and places wait", columns, lines)
