"""Times the command and the node, each in a process of its own, from its start to its exit."""

import os
import resource
import statistics
import subprocess
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from sweeper_cli.escape.options import course_of
from sweeper_cli.speed.calls import REPEATS, Costs
from sweeper_cli.speed.cases import Case
from sweeper_common.errors import InputError
from sweeper_node import Sweeper
from sweeper_node.patrol.shift_log import ShiftLog
from sweeper_sim.escape.trips import Scene

DEADLINE = 1800  # seconds, for each process
ONE_SECOND = "--hours", 1e-4


def commands(case: Case) -> Costs:
    log = _log_of(case)  # it also compiles what the simulator needs
    sweeper = partial(_sweeper, case, os.environ)
    return {
        "simulate_to_first_goal": sweeper("simulate", "--params", case.parameter_file(), *ONE_SECOND),
        "escape": sweeper(*_escape(case)),
        "world": sweeper("world", case.map_file, "--force"),
        "report": sweeper("report", log, "--map", case.map_file),
    }


def node(case: Case) -> Costs:
    return {"start_to_first_goal": _node(case, os.environ)}


def first_starts(case: Case, has_ros: bool) -> Costs:
    def uncompiled() -> dict[str, str]:
        return os.environ | {"NUMBA_CACHE_DIR": mkdtemp(dir=case.folder)}

    costs = {
        "sweeper_--help": statistics.median(_sweeper(case, os.environ, "--help") for _ in range(REPEATS)),
        "first_simulate": _sweeper(case, uncompiled(), "simulate", *ONE_SECOND),
        "first_escape": _sweeper(case, uncompiled(), *_escape(case)),
    }
    return costs | ({"first_sweeper_node": _node(case, uncompiled())} if has_ros else {})


def _escape(case: Case) -> tuple[object, ...]:
    parameters = case.parameter_file()
    return "escape", "--params", parameters, "--goal", *Scene(course_of(None, None, parameters), 0).goal


def _log_of(case: Case) -> Path:
    """What the node would have logged in a shift. The cheapest policy will do."""
    shift, log, folder = case.trial().with_settings(policy="coverage").run(), ShiftLog(), Path(mkdtemp(dir=case.folder))
    log.open(folder)
    lines = [(place, "pose") for place in shift.route.tolist()] + [(place, "event") for place in shift.found.tolist()]
    for (t, x, y), kind in sorted(lines):
        log.write(t, kind, x=x, y=y)
    return folder


def _sweeper(case: Case, environment: Mapping[str, str], *arguments: object) -> float:
    def run() -> None:
        line = [sys.executable, "-m", "sweeper_cli", *map(str, arguments)]
        done = subprocess.run(line, cwd=case.folder, env=environment, capture_output=True, text=True, timeout=DEADLINE)
        if done.returncode:
            raise InputError(f"`sweeper {arguments[0]}` failed on {case.map_file}: {done.stderr.strip()}")

    return _cost_of_children(run)


def _node(case: Case, environment: Mapping[str, str]) -> float:
    from sweeper_cli.ros.first_goal import run_until_first_goal

    trial = case.trial()
    floor = Sweeper(trial.occupancy, trial.settings).floor
    start = floor.point(floor.viewpoints[0])
    return _cost_of_children(lambda: run_until_first_goal(case.parameter_file(), start, environment, DEADLINE))


def _cost_of_children(work: Callable[[], None]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
