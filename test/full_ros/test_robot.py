"""robot.launch.py on the real Nav2 and AMCL, with the roomba in Gazebo, given a lidar, as its base."""

import math
from xml.etree import ElementTree

import pytest
import yaml

pytest.importorskip("launch_ros")

from geometry_msgs.msg import PoseWithCovarianceStamped
from support.buildings import save_map, two_rooms
from support.probe import Probe

from full_ros.stack import Goals, Launch, Track, need
from sweeper_common.assets import asset
from sweeper_common.ros import qos
from sweeper_common.ros.messages import from_pose
from sweeper_sim.gazebo.stage import Request, stage

pytestmark = pytest.mark.full_ros

BASE = {"description": "roomba", "robot_radius": 0.17, "max_speed": 0.3, "max_turn_rate": 1.5, "bumper": "gz"}
BASE["topics"] = {"scan": "/sweeper/scan"}
GOAL = 10.5, 1.5


def start_base(probe, floor_map):
    """What a base's driver provides: wheels, odometry, a bumper, a lidar and their TF."""
    request = Request(folder=probe.folder / "world", map=floor_map, robots="roomba", goal=GOAL, real_time_factor=2)
    scene = ElementTree.parse(world := stage(request)["world"])
    lidar = ElementTree.parse(asset("models/sweeper/model.sdf")).find(".//sensor[@name='lidar']")
    lidar.remove(lidar.find("plugin"))
    lidar.find("pose").text = "0 0 0.25 0 0 0"
    scene.find(".//model[@name='roomba']/link").append(lidar)
    scene.write(world)
    partition, bridged = {"GZ_PARTITION": probe.folder.name}, f"config_file:={asset('config/bridge.yaml')}"
    probe.start("gz", "sim", "-s", "-r", "--headless-rendering", world, env=partition)
    probe.start("ros2", "run", "ros_gz_bridge", "parameter_bridge", "--ros-args", "-p", bridged, env=partition)
    frames = "--frame-id base_link --child-frame-id base_scan --ros-args -r /tf_static:=/roomba/tf_static"
    probe.start("ros2", "run", "tf2_ros", "static_transform_publisher", *frames.split())


def test_a_lost_robot_escapes_hands_its_pose_to_amcl_and_then_sweeps(tmp_path):
    need("ros_gz_bridge")
    building = two_rooms()
    building.occupancy[40:, :25] = building.occupancy[45:, 75:95] = 100  # or the square rooms have look-alike corners
    floor_map, base = save_map(building, tmp_path), tmp_path / "base.yaml"
    base.write_text(yaml.safe_dump(BASE))
    with Probe("/roomba") as probe:
        goals, track = Goals(probe, "/roomba"), Track(probe, "/roomba")
        estimates = probe.record(PoseWithCovarianceStamped, "amcl_pose", qos.latched())
        start_base(probe, floor_map)
        place = {"map": floor_map, "goal": "{},{}".format(*GOAL), "namespace": "roomba"}
        run = Launch(probe, "robot.launch.py", base=base, escape=True, use_sim_time=True, **place)

        run.until(lambda: goals.accepted_at, "the escape, and the first goal after it", 900)
        assert math.dist(track.points[-1], GOAL) < 0.6
        run.until(lambda: math.dist(track.points[-1], GOAL) > 4, "the sweep")
        assert math.dist(from_pose(estimates[-1].pose.pose)[:2], track.points[-1]) < 0.6
        assert probe.count_subscribers("/sweeper/scan") == 3  # AMCL and both costmaps
        assert "failed" not in goals.outcomes.values()
        assert run.interrupt() == (0, [])


def test_ctrl_c_ends_a_robot_that_still_waits_for_its_pose(tmp_path):
    need("ros_gz_bridge")
    floor_map = save_map(two_rooms(), tmp_path)
    with Probe("/roomba") as probe:
        start_base(probe, floor_map)
        run = Launch(probe, "robot.launch.py", base="turtlebot3", map=floor_map, namespace="roomba", use_sim_time=True)
        run.until(lambda: "waiting for the pose" in run.status("sweeper_node", "message"), "the sweeper to be ready")
        assert run.interrupt() == (0, [])
