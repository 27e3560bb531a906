"""Homing on maps, in the built-in simulator."""

import math
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from escape import floors

from roomba_pomdp_node import Escaper, GoalError, HomingSettings, Mode
from roomba_pomdp_node.homing.site import site_of
from sweeper_common.errors import InputError
from sweeper_common.maps import Grid, OccupancyMap
from sweeper_sim.escape.base import BUILDS, Build, SimulatedBase
from sweeper_sim.escape.trips import Course, run_trip

FLAT = Course(floors.flat(), floors.FLAT_GOAL, HomingSettings(stairs=floors.FLAT_STAIRS), time_limit=900)


def outcomes(course, trips):
    return Counter(run_trip(course, seed).outcome for seed in range(trips))


def drive(robot, true_map, pose, stairs=(), seconds=600):
    """Yields the base after each step, in a world that need not match the robot's map."""
    base = SimulatedBase(site_of(true_map, stairs, 0.17).terrain, pose, BUILDS["typical"], np.random.default_rng(0))
    for _ in range(2 * seconds):
        base.drive(*robot.act(), 0.5)
        robot.observe(base.bumped, base.odometry, base.cliff)
        yield base
        if robot.mode.final:
            return


@pytest.mark.parametrize("build", BUILDS)
def test_arrives_however_the_base_slips_and_slides(build):
    assert outcomes(replace(FLAT, build=BUILDS[build]), 8) == {"arrived": 8}


def test_searches_first_and_steers_once_the_belief_is_one_place():
    robot, confidence = Escaper.from_map(floors.flat(), floors.FLAT_GOAL), []
    for _ in drive(robot, floors.flat(), (1.5, 1.0, 2.0)):
        confidence.append((robot.mode, robot.policy.localiser.confidence))
    switch = [mode for mode, _ in confidence].index(Mode.CONTROLLER)
    assert switch > 10
    assert confidence[0][1] == 0
    assert confidence[switch - 1][1] > 0.8
    assert robot.arrived


def test_a_turned_and_shifted_map_is_the_same_flat():
    turned = floors.flat(origin=(-40.0, 15.0, 2.2))
    goal = turned.grid.to_world(*floors.flat().grid.to_cell(*floors.FLAT_GOAL))
    assert outcomes(Course(turned, goal), 3) == {"arrived": 3}


def test_a_fine_map_is_pooled():
    fine = OccupancyMap(Grid((400, 700), 0.01), np.kron(floors.flat().occupancy, np.ones((5, 5), np.int8)))
    assert outcomes(Course(fine, floors.FLAT_GOAL), 2) == {"arrived": 2}


def test_reaches_a_dock_against_the_wall():
    assert outcomes(replace(FLAT, goal=(6.85, 2.5)), 3) == {"arrived": 3}


def test_goes_round_furniture_that_is_not_on_the_map():
    assert outcomes(replace(FLAT, furniture=2), 8) == {"arrived": 8}


@pytest.mark.parametrize("seconds", [15, 30])
def test_recovers_from_being_carried_unawares(seconds):
    assert outcomes(replace(FLAT, carried_at=seconds), 6) == {"arrived": 6}


@pytest.mark.parametrize("size", [(5.0, 3.0), (4.0, 4.0)])
def test_on_a_symmetric_map_it_says_that_it_cannot_tell(size):
    assert outcomes(Course(floors.floor(*size), (1.0, 1.0)), 4) == {"ambiguous": 4}


def test_walls_a_hands_breadth_off_symmetric_prove_nothing():
    twin_rooms = floors.floor(7.0, 3.0, (3.5, 0.0, 3.6, 1.0), (3.5, 2.0, 3.6, 3.0))
    assert outcomes(Course(twin_rooms, (1.0, 1.0)), 3) == {"ambiguous": 3}


def test_stairs_are_enough_to_break_a_symmetry():
    course = Course(floors.floor(5.0, 3.0), (1.0, 1.0), HomingSettings(stairs=[(3.9, 0.1, 4.9, 1.2)]))
    assert outcomes(course, 4) == {"arrived": 4}


def test_never_claims_an_arrival_on_the_wrong_map():
    robot = Escaper.from_map(floors.flat(), floors.FLAT_GOAL)
    assert not any(robot.arrived for _ in drive(robot, floors.floor(9.0, 5.3), (2.0, 2.0, 0.4), seconds=300))
    assert robot.policy.localiser.recoveries > 0


@pytest.mark.parametrize("start", np.linspace(1.5, 1.65, 6))
@pytest.mark.parametrize("limits", [{}, {"speed": 0.7}, {"reverse_speed": 0.0}])
@pytest.mark.parametrize(
    "sensors", [(-0.5, 0.0, 0.5), tuple(np.arange(16) * math.tau / 16)], ids=["front", "all round"]
)
def test_driving_straight_at_the_stairs_it_backs_off_within_the_limit(start, limits, sensors):
    robot = Escaper.from_map(floors.flat(), floors.FLAT_GOAL, stairs=floors.FLAT_STAIRS, **limits)
    site = site_of(floors.flat(), floors.FLAT_STAIRS, 0.17)
    base = SimulatedBase(site.terrain, (6.3, start, 0.0), Build(cliff_sensors=sensors), np.random.default_rng(0))
    while (command := robot.act())[0] == 0:  # whichever way it sets off, that is towards the stairs
        base.drive(*command, 0.5)
        robot.observe(base.bumped, base.odometry, base.cliff)
    base.pose, reversed_metres = (6.3, start, -math.pi / 2), 0.0
    while not (Mode.RETREAT in robot.steps and not base.cliff):
        base.drive(*command, 0.5)
        assert not base.fallen
        assert not robot.mode.final
        robot.observe(base.bumped, base.odometry, base.cliff)
        reversed_metres -= 0.5 * min(command[0], 0.0)
        command = robot.act()
    assert reversed_metres <= 0.14 + 1e-9


def test_wheels_that_barely_turn_count_as_a_bump():
    robot = Escaper.from_map(floors.flat(), floors.FLAT_GOAL)
    base = SimulatedBase(site_of(floors.flat(), (), 0.17).terrain, (4.5, 2.5, 0.0), Build(), np.random.default_rng(0))
    while base.odometry[:2] == (0.0, 0.0):
        base.drive(*robot.act(), 0.5)
        robot.observe(False, base.odometry)
    for _ in range(2):
        assert robot.act()[0] > 0
        robot.observe(False, base.odometry)
    assert robot.policy.localiser.since_bump == 0


def test_put_down_at_a_drop_it_neither_advances_nor_reverses():
    robot = Escaper.from_map(floors.flat(), floors.FLAT_GOAL)
    for _ in range(30):
        robot.observe(False, (0.0, 0.0, 0.0), cliff=True)
        assert robot.act()[0] == 0
    assert robot.mode is Mode.STRANDED


def test_commands_stay_within_the_limits_whatever_is_sensed():
    rng, odometry = np.random.default_rng(0), np.zeros(3)
    robot = Escaper.from_map(floors.flat(), floors.FLAT_GOAL, speed=0.2, turn_rate=1.0)
    for _ in range(300):
        speed, turn_rate = robot.act()
        assert -0.1 <= speed <= 0.2
        assert abs(turn_rate) <= 1.0
        odometry += rng.normal(0, 0.1, 3) * rng.choice([0, 1, 1, 1, 1000])
        robot.observe(rng.random() < 0.2, odometry, rng.random() < 0.05)


def test_looking_at_the_particles_does_not_change_the_trip():
    assert run_trip(FLAT, 1, film=[]).miss == run_trip(FLAT, 1).miss


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ((4.4, 0.4), "in a wall"),
        ((9.0, 1.0), "off the map"),
        ((6.3, 0.4), "on the stairs"),
        ((0.5, 3.5), "out of reach"),
    ],
)
def test_a_bad_goal_is_refused_by_name(goal, words):
    with pytest.raises(GoalError, match=words):
        Escaper.from_map(floors.flat(), goal, stairs=floors.FLAT_STAIRS)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"goal": (1.0, math.nan)}, "finite numbers"),
        ({"stairs": [1, 2, 3]}, "four numbers"),
        ({"stairs": [(3, 2, 1, 4)]}, "minimum below its maximum"),
        ({"sped": 0.2}, "did you mean 'speed'"),
        ({"floor_map": floors.floor(0.5, 0.5)}, "fits nowhere"),
        ({"floor_map": floors.floor(1, 1, (0, 0, 1, 1))}, "no free cells"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(InputError, match=words):
        Escaper.from_map(**{"floor_map": floors.flat(), "goal": floors.FLAT_GOAL} | arguments)


@pytest.mark.parametrize("odom", [None, (0.0, math.inf, 0.0), (1.0, 2.0)])
def test_bad_odometry_is_named(odom):
    with pytest.raises(InputError, match="odom"):
        Escaper.from_map(floors.flat(), floors.FLAT_GOAL).observe(False, odom)


def test_a_second_process_compiles_nothing():
    script = """
from numba.core import event
from roomba_pomdp_node import Escaper
from sweeper_cli.escape.options import course_of
from sweeper_sim.escape.room import run_episode
from sweeper_sim.escape.trips import run_trip

with event.install_recorder("numba:compile") as compilations:
    run_trip(course_of(None, None, None), 0)
    run_episode(Escaper.for_benchmark(), 1, 0)
print(len(compilations.buffer))
"""
    runs = (
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True, timeout=600) for _ in range(2)
    )
    assert [run.stdout for run in runs][1].strip() == b"0"
