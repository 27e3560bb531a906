"""Short runs of the trials in benchmark_node.py."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest
from support import trials


def test_a_kill_at_any_moment_loses_under_a_minute(tmp_path):
    # The trial forks, which is unsafe in a process where other tests have left DDS objects and threads.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh_process:
        losses, _ = fresh_process.submit(trials.kill_at_random, tmp_path, kills=15).result()
    assert max(losses) <= 60


@pytest.mark.parametrize("seed", range(3))
def test_a_jittering_detector_gives_one_event_per_object(seed):
    events, objects = trials.count_objects(seed, jitter=0.12, seconds=200)
    assert events == pytest.approx(objects, rel=0.05)


@pytest.mark.ros
def test_forty_minutes_of_random_faults(probe):
    from support.soak import Soak

    trial = Soak(probe, seed=1, runtime=1200, policy="planner")
    trial.run(2400, calm=40)
    assert len(trial.faults) > 8
    assert max(trial.stalls.values()) <= 10
    assert trial.longest_watch < 300
    assert trial.base.dockings > 0
    assert trial.base.lowest_charge > 0
    assert trial.goals_in_zone == 0
