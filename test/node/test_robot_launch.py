"""robot.launch.py: its staging in any environment, and the whole of it on a real Nav2 with a stand-in base."""

import math
import time
from pathlib import Path

import numpy as np
import pytest
import yaml
from support.buildings import save_map, two_rooms

from sweeper_cli.robot.base import load_base
from sweeper_cli.robot.stage import Request, stage
from sweeper_common.assets import asset
from sweeper_common.errors import InputError
from sweeper_common.settings import read_parameters


def staged(tmp_path, **arguments):
    return stage(Request(folder=tmp_path / "stage", **{"map": save_map(two_rooms(), tmp_path), **arguments}))


@pytest.mark.parametrize(
    ("base", "stamped_on", "remappings"),
    [
        ("turtlebot3", ["jazzy"], {}),
        ("turtlebot3_waffle", ["jazzy"], {}),
        ("TurtleBot4", ["jazzy"], {}),
        ("create3", [], {}),
        ("create2", [], {"battery_state": "battery/charge_ratio"}),
        ("kobuki", [], {"cmd_vel": "commands/velocity", "battery_state": "sensors/battery_state"}),
    ],
)
@pytest.mark.parametrize("distribution", ["humble", "jazzy"])
def test_each_base_gets_its_drivers_topics_and_velocity_type(tmp_path, base, stamped_on, remappings, distribution):
    files = staged(tmp_path, base=base, distribution=distribution, namespace="/robot")
    controller = read_parameters(files["nav2"], "controller_server")
    assert controller["enable_stamped_cmd_vel"] == (distribution in stamped_on)
    assert controller["FollowPath"]["desired_linear_vel"] == load_base(base).max_speed
    assert dict(files["remappings"]) == remappings
    assert "set_initial_pose" not in read_parameters(files["nav2"], "amcl")
    assert read_parameters(files["sweeper"], "sweeper_node")["map_file"] == str(tmp_path / "map.yaml")


@pytest.mark.parametrize(("scan", "topic"), [("lidar/scan", "/robot/lidar/scan"), ("/lidar", "/lidar")])
def test_both_costmaps_hear_a_lidar_of_another_name(tmp_path, scan, topic):
    preset = yaml.safe_load(asset("config/bases/turtlebot3.yaml").read_text()) | {"topics": {"scan": scan}}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(preset))
    files = staged(tmp_path, base=str(tmp_path / "mine.yaml"), namespace="/robot")
    nav2 = yaml.safe_load(Path(files["nav2"]).read_text())
    for name in ("local_costmap", "global_costmap"):
        assert nav2[f"/robot/{name}"][name]["ros__parameters"]["obstacle_layer"]["scan"]["topic"] == topic


@pytest.mark.parametrize(("max_speed", "speed"), [(0.2, 0.2), (0.7, 0.3)])
def test_the_escape_node_gets_the_size_and_the_limits_of_the_base(tmp_path, max_speed, speed):
    preset = {"description": "wide", "robot_radius": 0.3, "max_speed": max_speed, "max_turn_rate": 1.0}
    (tmp_path / "wide.yaml").write_text(yaml.safe_dump(preset | {"bumper": "kobuki"}))
    files = staged(tmp_path, base=str(tmp_path / "wide.yaml"), escape=True)
    given = read_parameters(files["body"], "roomba_pomdp_node")
    assert given == {"robot_radius": 0.3, "speed": speed, "turn_rate": 1.0}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"base": "turtlebot3", "escape": True}, "has no bumper, so it cannot run the escape node"),
        ({"base": "kobucki"}, "did you mean 'kobuki'?"),
        ({"base": "kobuki", "map": None}, "add map:="),
        ({"base": "kobuki", "nav2": False, "initial_pose": (0, 0, 0)}, "would overwrite"),
    ],
)
def test_a_launch_that_cannot_work_is_refused_by_name(tmp_path, arguments, complaint):
    with pytest.raises(InputError) as refusal:
        staged(tmp_path, **arguments)
    assert complaint in str(refusal.value)


class DifferentialBase:
    """Wheels, a 360-beam lidar and a battery, in real time. Odometry starts at the map's origin."""

    def __init__(self, probe, pose):
        from geometry_msgs.msg import TwistStamped

        self.probe, self.pose, self.metres, self.building = probe, np.array(pose), 0.0, two_rooms()
        self.commands = probe.record(TwistStamped, "wheels")
        probe.create_timer(0.05, self.drive)
        probe.create_timer(0.2, self.sense)

    def drive(self):
        from support.messages import transforms

        if self.commands:
            speed, turn = self.commands[-1].twist.linear.x, self.commands[-1].twist.angular.z
            self.pose += 0.05 * np.array([speed * math.cos(self.pose[2]), speed * math.sin(self.pose[2]), turn])
            self.metres += 0.05 * speed
        self.probe.publish("tf", transforms(time.time(), ("odom", "base_link", *self.pose)))

    def sense(self):
        from sensor_msgs.msg import BatteryState, LaserScan

        from sweeper_common.ros.messages import to_header

        angles, steps = self.pose[2] + np.radians(np.arange(360)), np.arange(0.1, 13, 0.04)
        points = self.pose[:2] + steps[:, None, None] * np.column_stack([np.cos(angles), np.sin(angles)])
        rows, columns = np.clip(self.building.grid.to_cells(points), 0, (59, 119)).transpose(2, 0, 1)
        ranges = steps[self.building.free[rows, columns].argmin(axis=0)].tolist()
        beams = {"angle_max": math.radians(359), "angle_increment": math.radians(1), "range_max": 13.0}
        self.probe.publish("scan", LaserScan(header=to_header("base_link", time.time()), ranges=ranges, **beams))
        self.probe.publish("battery_state", BatteryState(percentage=95.0))


@pytest.mark.full_ros
def test_a_new_base_sweeps_on_the_real_nav2_in_a_namespace(tmp_path):
    from support.probe import Probe

    preset = yaml.safe_load(asset("config/bases/turtlebot3.yaml").read_text())
    preset |= {"max_speed": 0.4, "stamped_since": "humble", "topics": {"cmd_vel": "wheels"}}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(preset))
    with Probe(namespace="robot") as probe:
        base = DifferentialBase(probe, (2.0, 3.0, 0.0))
        launch = probe.start(
            *("ros2", "launch", "continual_sweeper", "robot.launch.py", f"base:={tmp_path}/mine.yaml"),
            *(f"map:={save_map(two_rooms(), tmp_path)}", "namespace:=robot", "initial_pose:=2,3,0"),
        )
        probe.spin_until(lambda: base.metres > 8 or not launch.running, "eight metres of sweeping", timeout=300)
        assert launch.running
        assert max(command.twist.linear.x for command in base.commands) == pytest.approx(0.4)

        doctor = probe.start("ros2", "run", "continual_sweeper", "sweeper", "doctor", "--namespace", "robot")
        probe.spin_until(lambda: not doctor.running, "the doctor")
        for subject in ("quality of service", "TF", "clocks", "Nav2"):
            assert f"ok   {subject}" in doctor.output

        assert launch.stop() == 0
        assert list(probe.folder.glob("continual_sweeper/real/robot/sweeper_node/building-1/state.npz"))
