"""The real node against each way in which Nav2 has been seen to treat a goal."""

import itertools
import math
import signal

import numpy as np
import pytest

pytest.importorskip("rclpy")

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid
from support import nav2_stand_in as fates
from support.buildings import two_rooms
from visualization_msgs.msg import MarkerArray

from sweeper_common.ros import qos
from sweeper_common.ros.messages import from_occupancy_grid, from_pose
from sweeper_sim.sweep import load_scenario

pytestmark = pytest.mark.ros


def suffer(rig, fate, times=1):
    """Give the next goals this fate. Returns the last of them, and the goal that follows it."""
    rig.nav2.script.extend([fate] * times)
    rig.run_until(lambda: not rig.nav2.script, "goal", 120)
    count = len(rig.nav2.goals)
    rig.run_until(lambda: len(rig.nav2.goals) > count, "next goal", 120)
    return rig.nav2.goals[count - 1 : count + 1]


def test_it_sweeps_without_stopping_and_faces_along_its_way(rig):
    published = rig.probe.record(PoseStamped, "sweeper_node/goal", qos.latched(100))
    arrivals = {}

    def note_heading():
        if (goal := rig.nav2.current) and 0.5 < rig.distance_to(goal.point) < 0.8:
            arrivals[id(goal)] = abs(math.remainder(goal.pose[2] - rig.robot.heading, math.tau))

    rig.devices.append(note_heading)
    rig.run(120)
    goals = rig.nav2.goals
    assert rig.robot.metres > 0.75 * 0.3 * 120
    assert sum(goal.ending == "abort" for goal in goals) > 0.8 * (len(goals) - 1)  # replaced before arrival
    assert np.median(list(arrivals.values())) < 0.5
    assert {goal.point[0] < 6 for goal in goals} == {True, False}
    assert goals[-2].point in [from_pose(goal.pose)[:2] for goal in published]
    assert (rig.status, rig.level, rig.count("goals_failed")) == ("sweeping", 0, 0)


def test_the_default_policy_finds_events_and_shows_what_it_learned(make_rig):
    rig = make_rig(policy="deep_r", merge_radius=0).start()
    rates = rig.probe.record(OccupancyGrid, "sweeper_node/event_rate", qos.latched())
    views = rig.probe.record(MarkerArray, "sweeper_node/markers", qos.latched())
    world = rig.play(load_scenario("dust"), seed=1)
    rig.run_until(lambda: world.detected >= 3, "detections", 1800)
    rig.run(4)
    assert 3 <= rig.count("events") <= world.detected
    picture = from_occupancy_grid(rates[-1])
    assert (picture.grid, picture.occupancy.max()) == (rig.building.grid, 98)
    markers = {marker.ns: marker for marker in views[-1].markers}
    assert set(markers) == {"time_unseen", "rivals", "goal", "detections"}
    assert all(markers[name].points for name in ("time_unseen", "rivals", "detections"))


def test_nothing_is_left_to_compile_once_it_drives(make_rig, monkeypatch):
    monkeypatch.setenv("NUMBA_DEBUG_CACHE", "1")  # numba then prints each function that it loads or saves
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    rig = make_rig(policy="deep_r", step=1.0).start()
    at_the_start = rig.node.output.count("[cache] data")
    rig.play(load_scenario("crowd"), seed=1)
    rig.event_rate()
    rig.run(300)
    rig.send_maps(two_rooms(door_open=False))
    rig.run(30)
    assert rig.count("events") > 0
    assert rig.node.output.count("[cache] data") == at_the_start > 0


def test_it_says_what_it_is_waiting_for(make_rig):
    rig = make_rig()
    rig.devices.clear()
    rig.start_node()
    rig.expect_status("waiting for a map")
    rig.send_grid("map", two_rooms())
    rig.await_status("waiting for the pose: no TF map -> base_link")
    rig.devices.append(rig.send_pose)
    rig.await_status("waiting for Nav2")
    rig.nav2.is_active = False
    rig.nav2.start()
    rig.await_status("Nav2 rejects goals")
    rig.run(60)
    assert rig.nav2.rejections < 25
    rig.nav2.is_active = True
    rig.expect_sweeping()


def test_a_goal_that_cannot_be_reached_is_left_for_another(rig):
    for fate, cause in [
        (fates.INSIDE_A_PILLAR, "code 104"),
        (fates.OFF_THE_MAP, "code 204"),
        (fates.UNREACHABLE, "code 208"),
        (fates.INSIDE_THE_OUTER_WALL, "stopped short"),
        (fates.NO_RESULT, "taking too long"),
    ]:
        rig.nav2.always = fate
        rig.expect_status(cause, within=120)
        failed, rig.nav2.always = rig.nav2.goals[-1], None
        rig.expect_sweeping()
        assert rig.nav2.goals[-1].point != failed.point
    assert rig.count("goals_failed") == 5


def test_a_goal_is_not_blamed_for_what_is_not_its_fault(rig):
    for fate in (fates.UNEXPLAINED, fates.Fate(0, 202), fates.LOST, fates.START_IN_THE_INSCRIBED_BAND):
        suffer(rig, fate)
        rig.expect_sweeping()
    assert rig.count("goals_failed") == 0


def test_a_goal_that_succeeds_at_the_end_of_the_old_path_is_sent_again(rig):
    rig.nav2.replanning_delay = 1.0
    rig.run(120)
    goals = rig.nav2.goals
    assert sum(a.ending == "succeed" and a.point == b.point for a, b in itertools.pairwise(goals)) > 3
    assert rig.robot.metres > 0.7 * 0.3 * 120
    assert rig.count("goals_failed") == 0


@pytest.mark.parametrize("fate", [fates.Fate(gap=math.inf), fates.WRONG_FRAME], ids=["success", "abort"])
def test_instant_answers_do_not_make_it_spin(rig, fate):
    rig.nav2.always, goals = fate, len(rig.nav2.goals)
    rig.run_until(lambda: rig.level > 0, "warning", 30)  # a goal where the robot stands may clear it for a while
    began = len(rig.nav2.goals)
    rig.run(60)
    assert max(began - goals, len(rig.nav2.goals) - began) < 30
    rig.nav2.always = None
    rig.expect_sweeping()


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_it_cancels_its_goal_on_shutdown(rig, signal_number):
    goal = rig.nav2.current
    rig.node.send(signal_number)
    rig.probe.spin_until(lambda: goal.handle.is_cancel_requested, "the cancellation")
    rig.nav2.step(0.25)
    rig.probe.spin_until(lambda: not rig.node.running, "the exit")
    assert (goal.ending, rig.node.wait()) == ("canceled", 0)
    assert "Traceback" not in rig.node.output


@pytest.mark.parametrize(
    ("parameters", "complaint"),
    [
        ({"robot_radus": 0.2}, "did you mean 'robot_radius'?"),
        ({"speed": -1}, "'speed' is -1"),
        ({"map_file": "missing.yaml"}, "missing.yaml"),
        ({"model": "missing.onnx"}, "missing.onnx"),
    ],
)
def test_bad_settings_end_it_with_one_message(probe, parameters, complaint):
    node = probe.start_node("sweeper_node.ros.node", parameters)
    assert node.wait() == 2
    assert complaint in node.output
    assert len(node.output.splitlines()) == 1
