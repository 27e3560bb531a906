"""The launch files, on the real launch_ros, Nav2 and simulators. Build and source the package first."""

import math
import re
import sys
from pathlib import Path

import pytest

pytest.importorskip("launch_ros")

from ament_index_python.packages import get_packages_with_prefixes
from std_srvs.srv import Trigger
from support.probe import Probe

from full_ros.stack import Goals, Launch, Track, need
from sweeper_common.assets import asset

pytestmark = pytest.mark.full_ros

UNSEEN = {"headless": True, "use_rviz": False}
NEEDS = {"gz": "ros_gz_bridge", "classic": "gazebo_plugins", "loopback": "nav2_loopback_sim"}


def has_driven(track, metres):
    return track.points and math.dist(track.points[0], track.points[-1]) > metres


@pytest.mark.parametrize(("simulator", "world"), [("gz", "apartment"), ("gz", "l_room"), ("classic", "apartment")])
def test_both_robots_set_off_and_ctrl_c_leaves_nothing_behind(probe, simulator, world):
    need(NEEDS[simulator])
    goals, tracks = Goals(probe, "/lab/sweeper"), [Track(probe, f"/lab/{robot}") for robot in ("sweeper", "roomba")]
    run = Launch(probe, "apartment.launch.py", simulator=simulator, world=world, namespace="lab", **UNSEEN)
    run.until(lambda: goals.outcomes and all(has_driven(track, 1.0) for track in tracks), "both robots to drive")
    assert "failed" not in goals.outcomes.values()
    assert run.interrupt() == (0, [])


@pytest.fixture
def idle_nav2():
    """A loopback simulation whose own sweeper is paused, and a record of the goals that came after."""
    need(NEEDS["loopback"])
    with Probe("/sweeper") as probe:
        goals = Goals(probe)
        run = Launch(probe, "apartment.launch.py", simulator="loopback", real_time_factor=2, **UNSEEN)
        run.until(lambda: goals.accepted_at, "the first goal")
        probe.call(Trigger, "sweeper_node/pause")
        run.until(lambda: not goals.is_active(), "the sweeper to pause")
        yield run, goals, len(goals.outcomes)


@pytest.mark.parametrize(
    ("file", "robot"), [("sweeper.launch.py", {}), ("robot.launch.py", {"base": "turtlebot3", "nav2": False})]
)
def test_the_sweeper_joins_a_running_nav2(idle_nav2, tmp_path, file, robot):
    run, goals, before = idle_nav2
    mine = "sweeper_node: {ros__parameters: {policy: coverage, remember: false, dock: none}}"  # there is no battery
    (tmp_path / "mine.yaml").write_text(mine)
    arguments = {"namespace": "sweeper", "use_sim_time": True, "params_file": tmp_path / "mine.yaml"}
    sweeper = Launch(run.probe, file, **arguments, **robot)
    sweeper.until(lambda: len(goals.outcomes) >= before + 2, "two goals")
    assert sweeper.interrupt() == (0, [])
    run.until(lambda: not goals.is_active(), "the last goal to be cancelled")


def test_the_example_patrols(idle_nav2):
    run, goals, before = idle_nav2
    script = Path(__file__).parents[2] / "examples/own_navigator.py"
    options = "--ros-args", "-r", "__ns:=/sweeper", "-p", "use_sim_time:=true"
    example = run.probe.start(sys.executable, script, asset("worlds/apartment.yaml"), *options)
    run.until(lambda: len(goals.outcomes) >= before + 3 or not example.running, "three goals")
    assert example.running
    assert "failed" not in goals.outcomes.values()
    assert example.stop() == 0
    run.until(lambda: "cancelled" in list(goals.outcomes.values())[before:], "Ctrl-C to cancel the goal", 10)


def test_the_escape_node_waits_beside_a_robot(probe):
    need()
    place = {"map": asset("worlds/l_room.yaml"), "goal": "14,0"}
    run = Launch(probe, "escape.launch.py", base="gz", namespace="create", **place)
    run.until(lambda: run.status("roomba_pomdp_node", "goal") == "(14.0, 0.0)", "the node to take its goal")
    assert probe.count_subscribers("/create/odom") == 1
    assert run.interrupt() == (0, [])


@pytest.mark.parametrize(
    ("file", "arguments", "message"),
    [
        ("apartment.launch.py", {"world": "appartment"}, "did you mean 'apartment'"),
        ("apartment.launch.py", {"simulator": "loopback", "scenario": "liter", **UNSEEN}, "did you mean 'litter'"),
        ("sweeper.launch.py", {"params_file": "missing.yaml"}, "missing.yaml is not a file"),
        ("sweeper.launch.py", {"keepout": "stairs.yaml"}, "cannot read stairs.yaml"),
        ("sweeper.launch.py", {"use_sim_time": "maybe"}, "should be true or false"),
        ("escape.launch.py", {"goal": "3"}, "should be 2 numbers"),
    ],
)
def test_a_bad_argument_ends_the_launch_with_its_cause(probe, file, arguments, message):
    need(NEEDS["loopback"])
    process = Launch(probe, file, **arguments).process
    assert process.wait() == 1
    assert message in process.output


def test_a_missing_package_gets_the_line_that_installs_it(probe):
    need()
    if "rviz2" in get_packages_with_prefixes():
        pytest.skip("needs RViz to be absent")
    process = Launch(probe, "sweeper.launch.py", use_rviz=True).process
    assert process.wait() == 1
    assert re.search(r"sudo apt install ros-\w+-rviz2", process.output)
