"""Each simulator, as launch actions.

Gazebo is started directly: the launch files of ros_gz_sim and gazebo_ros put a shell in between,
which can leave the server running after Ctrl-C.
"""

import os
from typing import Any

from launch.actions import ExecuteProcess

from sweeper_common.assets import asset
from sweeper_sim.ros.launching.arguments import Arguments, distribution, require
from sweeper_sim.ros.launching.nodes import PACKAGE, end_launch_on_failure, node


def gz(arguments: Arguments, stage: dict[str, Any]) -> list[Any]:
    _require_simulator(["ros_gz_sim", "ros_gz_bridge"], is_released=distribution() != "humble")
    # Gazebo ignores ROS's domain and namespaces, so two simulations would otherwise drive each other's robots.
    partition = {"GZ_PARTITION": os.environ.get("GZ_PARTITION", f"sweeper_{os.getpid()}")}
    offscreen = [] if os.environ.get("DISPLAY") else ["--headless-rendering"]
    server = ["gz", "sim", "-s", "-r", *offscreen, "--seed", arguments["seed"], stage["world"]]
    set_pose = f"/world/{stage['world_name']}/set_pose"
    bridge = node(
        "ros_gz_bridge",
        "parameter_bridge",
        arguments.namespace,
        {"config_file": str(asset("config/bridge.yaml"))},
        remappings=[(set_pose, "set_pose")],
        arguments=[f"{set_pose}@ros_gz_interfaces/srv/SetEntityPose"],
        additional_env=partition,
    )
    return [*_gazebo(arguments, server, ["gz", "sim", "-g"], partition), bridge]


def classic(arguments: Arguments, stage: dict[str, Any]) -> list[Any]:
    _require_simulator(["gazebo_ros", "gazebo_plugins"], is_released=distribution() == "humble")
    server = ["gzserver", "--seed", arguments["seed"], "-s", "libgazebo_ros_init.so", stage["world"]]
    clock = ["--ros-args", "--param", "gazebo:publish_rate:=50.0", "--"]  # gzserver has a -p of its own
    return _gazebo(arguments, server + clock, ["gzclient"], {"GAZEBO_MODEL_DATABASE_URI": ""})  # download nothing


def _require_simulator(packages: list[str], *, is_released: bool) -> None:
    require(
        packages, "" if is_released else f"ROS {distribution()} does not ship that simulator; leave out simulator:="
    )


def _gazebo(arguments: Arguments, server: list[str], window: list[str], environment: dict[str, str]) -> list[Any]:
    common = {"output": "screen", "additional_env": environment}
    processes = [ExecuteProcess(cmd=server, name="gazebo", on_exit=end_launch_on_failure, **common)]
    if not arguments.flag("headless"):
        processes.append(ExecuteProcess(cmd=window, name="gazebo_window", **common))
    return processes


def loopback(arguments: Arguments, stage: dict[str, Any]) -> list[Any]:
    _require_simulator(["nav2_loopback_sim"], is_released=distribution() != "humble")
    namespace = f"{arguments.namespace}/sweeper"
    # It is not shown the map, so its scans are empty: it crashes if map_server answers before it is active.
    values = {"use_sim_time": True, "publish_clock": False}
    simulator = node("nav2_loopback_sim", "loopback_simulator", namespace, values, [stage["nav2"]])
    return [simulator, node(PACKAGE, "loopback_clock", namespace, arguments.given("real_time_factor"))]


SIMULATORS = {"gz": gz, "classic": classic, "loopback": loopback}
