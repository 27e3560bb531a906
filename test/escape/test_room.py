"""The report's problem, its six methods, and the default policy in its room."""

import math
from pathlib import Path

import numpy as np
import pytest

from roomba_pomdp_node import Escaper, Mode
from roomba_pomdp_node.report import qmdp
from roomba_pomdp_node.room import arena, world
from roomba_pomdp_node.room.guide import command_noise, load_guide, play, save_guide, shipped_name
from sweeper_common.assets import asset
from sweeper_common.errors import InputError
from sweeper_sim.escape.benchmarks import TABLE_III, score_policy
from sweeper_sim.escape.room import run_episode

LAYOUT = world.layout_of(1)


def shipped(config, noisy=False):
    return load_guide(asset(f"models/guides/{shipped_name(config, noisy)}"), world.layout_of(config))


@pytest.mark.parametrize("step", [world.step, lambda room, *rest: arena.transition(arena.Arena(room, False), *rest)])
def test_steps_match_the_authors_simulator(step):
    """transitions.csv was recorded from the transition, observation and reward code of Colas and Zhang."""
    rows = np.loadtxt(Path(__file__).with_name("transitions.csv"), delimiter=",", skiprows=1)
    assert set(rows[:, 9]) == {-1, 0, 1}
    for config, x, y, heading, speed, turn_rate, *expected in rows:
        room = world.room_of(world.layout_of(int(config)))
        pose, bumped, status = step(room, (x, y, math.cos(heading), math.sin(heading)), speed, turn_rate)
        reward = world.reward(world.in_contact(room, x, y), bumped, status)
        expected[2:3] = math.cos(expected[2]), math.sin(expected[2])
        assert [*pose, status, bumped, reward] == pytest.approx(expected, abs=1e-9)


def test_random_commands_never_leave_the_room():
    rng, room = np.random.default_rng(0), world.room_of(LAYOUT)
    for pose in map(tuple, world.sample_starts(LAYOUT, 100, rng).T):
        for speed, turn_rate in rng.uniform((-2, -2), (14, 2), (60, 2)):
            pose, _, _ = world.step(room, pose, speed, turn_rate)
            x, y, cos, sin = pose
            assert -24.501 < x < 14.501
            assert -19.501 < y < 4.501
            assert x < -15 or y > -5
            assert math.hypot(cos, sin) == pytest.approx(1)


def test_the_lattice_is_the_reports():
    assert qmdp.alpha_vectors(LAYOUT).shape == (50, 50, 20, 9)
    snapped = arena.lattice_layout(LAYOUT)
    assert (*snapped.bounds, *snapped.corner) == pytest.approx(
        (-24.898, -19.796, 14.898, 4.694, -14.694, -4.49), abs=1e-3
    )
    start = arena.lattice_pose(20, 30, 10)
    turned = [arena.transition(arena.arena_of(LAYOUT, True), start, 0.0, rate)[0] for rate in (1.0, 0.3)]
    assert [arena.lattice_index(pose)[2] for pose in turned] == [12, 10]


def test_qmdp_values_a_sure_step_to_the_door():
    facing_door = arena.lattice_index((12.0, 0.0, 1.0, 0.1))
    assert qmdp.alpha_vectors(LAYOUT)[facing_door].max() == pytest.approx(8.9)


@pytest.mark.parametrize("method", TABLE_III)
def test_each_method_of_the_report_scores_near_its_published_mean(method):
    summary, published = score_policy(method, None, False, range(20)).summary(), TABLE_III[method]
    assert abs(summary["return"] - published.mean) < 3 * math.hypot(published.standard_error, summary["return_error"])
    assert summary["door"] > 0.1


@pytest.mark.parametrize(
    ("config", "noisy", "least"),
    [(1, False, 5.2), (1, True, 4.7), (2, False, 2.5), (2, True, 1.6), (3, False, 2.7), (3, True, 1.7)],
)
def test_shipped_guides_keep_their_return(config, noisy, least):
    rng, layout = np.random.default_rng(0), world.layout_of(config)
    starts, noise = world.sample_starts(layout, 100_000, rng), command_noise(noisy, rng)
    assert play(world.room_of(layout), shipped(config, noisy), starts, (0, 100_000), 0, noise, 100).mean() > least


def test_both_search_and_controller_drive_and_double_the_reports_score():
    summary = score_policy("guided_search", 1, False, range(40)).summary()
    assert summary["return"] > 2 * 2.32
    assert summary["search_share"] > 0.4
    assert summary["controller_share"] > 0.05


@pytest.mark.parametrize(
    ("places", "mode"),
    [
        ([(0.0, 0.0, 0.0)], Mode.CONTROLLER),
        ([(0.0, 0.0, 0.0), (-20.0, -12.0, 0.0)], Mode.SEARCH),
        ([(0.0, 0.0, 0.0), (0.0, 0.0, math.pi)], Mode.SEARCH),
    ],
)
def test_the_belief_alone_triggers_the_switch(places, mode):
    robot = Escaper.for_benchmark()
    columns = [(x, y, math.cos(heading), math.sin(heading), 0.0) for x, y, heading in places]
    robot.policy.belief.reset(np.array(columns * 500).T.copy())
    robot.act()
    assert robot.mode is mode


def test_the_search_improves_on_a_poor_guide(tmp_path):
    guide, path = shipped(1), tmp_path / "slow.npz"
    save_guide(path, guide._replace(speed=guide.speed / 3), LAYOUT)
    alone, searched = (score_policy(name, 1, False, range(12), path).returns for name in ("guide", "guided_search"))
    assert np.mean(searched) > np.mean(alone) + 1


def test_a_seed_fixes_the_episode():
    first, second = (run_episode(Escaper.for_benchmark(noisy=True, seed=3), 1, 3, noisy=True) for _ in range(2))
    assert first == second


def test_impossible_observations_do_not_break_it():
    robot = Escaper.for_benchmark()
    for bumped in [True] * 40 + [False, True] * 10:
        assert np.isfinite(robot.act()).all()
        robot.observe(bumped)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [({"config": 4}, "1, 2 or 3"), ({"policy": "mixtur"}, "did you mean 'mixture'"), ({"seed": -1}, "0 or more")],
)
def test_bad_arguments_are_named(arguments, words):
    with pytest.raises(InputError, match=words):
        Escaper.for_benchmark(**arguments)


def test_a_wrong_or_damaged_guide_is_refused(tmp_path):
    path, guide = tmp_path / "guide.npz", shipped(1)
    save_guide(path, guide, LAYOUT)
    with pytest.raises(InputError, match="another room"):
        Escaper.for_benchmark(config=2, guide=path)
    save_guide(path, guide._replace(link=guide.link + 10**6), LAYOUT)
    with pytest.raises(InputError, match="damaged"):
        Escaper.for_benchmark(guide=path)
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(InputError, match="cannot use the guide"):
        Escaper.for_benchmark(guide=path)
