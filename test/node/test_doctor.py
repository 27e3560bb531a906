"""`sweeper doctor`, against a healthy robot and one with every fault at once."""

import sys
import time

import pytest

pytest.importorskip("rclpy")

import rclpy
from geometry_msgs.msg import Twist, TwistStamped
from lifecycle_msgs.srv import GetState
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.parameter import Parameter
from sensor_msgs.msg import BatteryState, LaserScan
from support.messages import transforms

from sweeper_common.ros import qos
from sweeper_common.ros.messages import to_header

pytestmark = pytest.mark.ros


def lifecycle_node(probe, name, state="active", use_sim_time=False):
    def answer(_, response):
        response.current_state.label = state
        return response

    node = rclpy.create_node(
        name, context=probe.context, parameter_overrides=[Parameter("use_sim_time", value=use_sim_time)]
    )
    node.create_service(GetState, "~/get_state", answer)
    probe.executor.add_node(node)
    return node


def run_doctor(probe, publish, *options):
    command = "from sweeper_cli.main import main; main()"
    doctor = probe.start(sys.executable, "-c", command, "doctor", "--base", "turtlebot4", *options)
    probe.create_timer(0.1, publish)
    probe.spin_until(lambda: not doctor.running, "the doctor")
    return doctor


def test_a_healthy_robot_passes(probe):
    for name in ("planner_server", "controller_server", "bt_navigator"):
        lifecycle_node(probe, name)
    probe.record(TwistStamped, "cmd_vel")
    for topic in ("map", "global_costmap/costmap"):
        probe.publish(topic, OccupancyGrid(), qos.latched())

    def publish():
        now = time.time()
        probe.publish("odom", Odometry(header=to_header("odom", now)), qos.best_effort())
        probe.publish("scan", LaserScan(header=to_header("laser", now)))
        probe.publish("battery_state", BatteryState())
        chain = ("map", "odom", 0, 0, 0), ("odom", "base_link", 0, 0, 0), ("base_link", "laser", 0, 0, 0)
        probe.publish("tf", transforms(now, *chain))

    doctor = run_doctor(probe, publish)
    assert [line.split()[0] for line in doctor.output.splitlines()] == ["ok"] * 6
    assert doctor.wait() == 0


def test_each_fault_is_named_with_its_remedy(probe):
    lifecycle_node(probe, "bt_navigator", "inactive", use_sim_time=True)
    controller = lifecycle_node(probe, "controller_server")
    controller.create_publisher(Twist, "cmd_vel", 1)
    controller.create_subscription(Odometry, "odom", print, 1)
    listener = "import rclpy, geometry_msgs.msg as m; rclpy.init(); node = rclpy.create_node('base')"
    probe.start(
        sys.executable,
        "-c",
        f"{listener}; node.create_subscription(m.TwistStamped, 'cmd_vel', print, 1); rclpy.spin(node)",
    )
    probe.spin_until(lambda: probe.count_subscribers("cmd_vel"), "the base")
    probe.publisher(LaserScan, "scan")
    probe.publisher(OccupancyGrid, "other/map")
    params = probe.folder / "robot.yaml"
    params.write_text("controler_server: {ros__parameters: {controller_frequency: 10}}")

    def publish():
        probe.publish("odom", Odometry(header=to_header("odom", time.time() - 3600)), qos.best_effort())
        probe.publish("tf", transforms(time.time(), ("odom", "base_link", 0, 0, 0)))

    doctor = run_doctor(probe, publish, "--params", params)
    for finding in [
        "/scan is silent; start the lidar",
        "nothing publishes /battery_state",
        "nothing publishes /map; there is /other/map, so check --namespace",
        "set 'enable_stamped_cmd_vel: true' for controller_server",
        "/odom: controller_server wants reliable, but probe offers best_effort",
        "no transform map -> odom; start AMCL",
        "/bt_navigator has the wrong use_sim_time",
        "/odom is stamped -360",
        "/bt_navigator is inactive",
        "/planner_server is not running",
        "'controler_server' matches no running node; did you mean 'controller_server'?",
    ]:
        assert finding in doctor.output
    assert "odom -> base_link" not in doctor.output
    assert doctor.wait() == 1
