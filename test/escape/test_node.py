"""The real roomba_pomdp_node, as a process."""

import math
import signal

import pytest

pytest.importorskip("rclpy")

from escape import floors
from escape.bench import PERIOD, SENSORS, Bench
from geometry_msgs.msg import PoseArray, PoseStamped, PoseWithCovarianceStamped
from std_msgs.msg import Bool
from support.processes import wait_for
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from sweeper_common.ros import qos
from sweeper_common.ros.messages import from_pose, to_header, to_occupancy_grid, to_pose

pytestmark = pytest.mark.ros
STOP = (0.0, 0.0)


def test_finds_the_goal_and_hands_its_pose_to_amcl(probe):
    bench = Bench(probe, "gz", autostart=True, publish_initial_pose=True, tf_broadcast=True)
    handed = probe.record(PoseWithCovarianceStamped, "initialpose")
    particles = probe.record(PoseArray, "roomba_pomdp_node/particles")
    markers = probe.record(MarkerArray, "roomba_pomdp_node/markers")
    links = probe.record(TFMessage, "tf")
    bench.connect().run_until(lambda: bench.status == "arrived" or bench.base.fallen, "the arrival")

    assert math.dist(bench.base.pose[:2], floors.FLAT_GOAL) <= 0.5
    assert bench.command == STOP
    [proven] = handed  # and no guess before it
    x, y, heading = from_pose(proven.pose.pose)
    assert math.dist((x, y), bench.base.pose[:2]) < 0.4
    assert abs(math.remainder(heading - bench.base.pose[2], math.tau)) < 0.3
    assert 0 < proven.pose.covariance[0] < 0.1
    assert particles[-1].header.frame_id == "map"
    assert {"goal", "stairs"} <= {marker.ns for marker in markers[-1].markers}
    origin = links[-1].transforms[0].transform.translation  # odometry began where the robot did
    assert math.dist((origin.x, origin.y), (1.5, 1.0)) < 1.0


@pytest.mark.parametrize("base", SENSORS)
def test_each_base_is_stopped_at_once_by_its_hazards(probe, base):
    bench = Bench(probe, base, pose=(3.2, 2.7, 0.0)).start()
    for hazard in ("bump", "cliff", "lifted")[: 2 if base.startswith("g") else 3]:
        bench.run_until(lambda: bench.command[0] > 0, "the robot to drive")
        bench.forced = {hazard}
        bench.sense()
        probe.spin_until(lambda: bench.command == STOP, f"a stop for the {hazard}, with the clock standing still")
        heard = len(bench.commands)
        if hazard != "bump":
            bench.run(1.0)
            assert max(speed for speed, _ in bench.commands[heard:]) <= 0
        bench.forced = set()


def test_waits_for_start_and_obeys_stop(probe):
    bench = Bench(probe).connect()
    bench.run_until_status("waiting for ~/start")
    bench.run(0.5)
    assert bench.commands == []
    driving = probe.record(Bool, "roomba_pomdp_node/driving", qos.latched(5))

    bench.start()
    heard = len(bench.commands)
    bench.run(2.0)
    assert len(bench.commands) - heard == pytest.approx(2.0 / PERIOD, abs=4)
    assert driving[-1].data
    assert bench.call("stop").success
    bench.run_until_status("waiting for ~/start")
    assert bench.command == STOP
    bench.run_until(lambda: not driving[-1].data, "the node to give way")


def test_silence_stops_the_robot_and_names_the_topic(probe):
    bench = Bench(probe, "create2", pose=(3.2, 2.7, 0.0)).start()
    for topic in ("odom", "bumper", "cliff"):
        bench.run_until(lambda: bench.command != STOP and "nothing is heard" not in bench.status, "motion")
        bench.muted = {topic}
        bench.run(0.8)
        assert bench.command == STOP
        bench.run_until_status(f"nothing is heard on /{topic}")
        bench.muted = set()


def test_reverses_no_farther_than_a_create3_allows(probe):
    bench = Bench(probe, pose=(3.2, 2.7, 0.0)).start()
    bench.run(2.0)
    bench.forced = {"cliff"}
    bench.run(4.0)
    assert 0.03 < -sum(min(speed, 0.0) for speed, _ in bench.commands) * PERIOD <= 0.15


@pytest.mark.parametrize("way_out", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_every_signal_ends_with_zero_velocity(probe, way_out):
    bench = Bench(probe, "gz").start()
    assert bench.node.stop(way_out) == 0
    probe.spin_until(lambda: bench.command == STOP, "a last stop")


def test_ctrl_c_does_not_wait_for_the_compiler(probe):
    bench = Bench(probe, "gz", module="escape.compiling_node").connect()
    bench.run_until_status("preparing")
    assert bench.node.stop(timeout=20) == 0


def test_a_crash_in_the_search_ends_with_zero_velocity(probe):
    bench = Bench(probe, "gz", pose=(3.2, 2.7, 0.0), module="escape.crashing_node").start()
    wait_for(lambda: not bench.node.running, "the crash", pause=bench.step)
    assert "the search broke" in bench.node.output
    probe.spin_until(lambda: bench.command == STOP, "a last stop")


def test_takes_its_map_from_a_topic_and_its_goal_from_rviz(probe):
    bench = Bench(probe, map=None, goal=None).connect()
    bench.run_until_status("waiting for a map")
    flat = floors.flat()
    probe.publish("map", to_occupancy_grid(flat.grid, flat.occupancy, to_header("map", 0)), qos.latched())
    bench.run_until_status("waiting for a goal")

    probe.await_subscriber(PoseStamped, "goal_pose")
    probe.publish("goal_pose", PoseStamped(header=to_header("map", 0), pose=to_pose(4.4, 0.4)))
    bench.run_until_status("is in a wall")
    answer = bench.call("start")
    assert not answer.success
    assert "is in a wall" in answer.message

    probe.publish("goal_pose", PoseStamped(header=to_header("map", 0), pose=to_pose(*floors.FLAT_GOAL)))
    bench.start()


def test_a_bad_goal_in_the_parameters_exits_with_2(probe):
    node = Bench(probe, goal=[6.3, 0.4]).node
    assert node.wait() == 2
    assert "is on the stairs" in node.output
