"""This package's nodes, and RViz, as launch actions."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

from launch.events.process import ProcessExited
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchContext
from sweeper_common.assets import asset
from sweeper_common.errors import InputError
from sweeper_sim.ros.launching.arguments import Arguments, require

PACKAGE = "continual_sweeper"
OWN_TF = [("/tf", "tf"), ("/tf_static", "tf_static")]  # as in Nav2, each namespace has its own TF tree


def end_launch_on_failure(event: ProcessExited, context: LaunchContext) -> None:
    """Half a stack would sit and wait, so a process that fails takes the launch down with it."""
    if event.returncode and not context.is_shutdown:
        raise InputError(f"{event.process_name} failed with exit code {event.returncode}; its reason is above")


def node(
    package: str,
    executable: str,
    namespace: str,
    values: Mapping[str, Any],
    files: Iterable[str] = (),
    remappings: Iterable[tuple[str, str]] = (),
    **options: Any,
) -> Node:
    """A node that takes its parameters from `files` and then from `values`."""
    return Node(
        package=package,
        executable=executable,
        namespace=namespace or "/",
        parameters=[*files, {name: _parameter(value) for name, value in values.items()}],
        remappings=[*OWN_TF, *remappings],
        **{"output": "screen", "on_exit": end_launch_on_failure, **options},
    )


def _parameter(value: Any) -> Any:
    if isinstance(value, list) and (not value or isinstance(value[0], list)):
        value = json.dumps(value)  # ROS has no empty or nested lists; the nodes take them as text
    return ParameterValue(value, value_type=str) if isinstance(value, str) else value


def sweeper(arguments: Arguments, namespace: str, **values: Any) -> Node:
    values |= {"use_sim_time": arguments.flag("use_sim_time"), **arguments.given("policy", "seed")}
    return node(PACKAGE, "sweeper_node", namespace, values, _files("sweeper.yaml", arguments))


def escape(arguments: Arguments, namespace: str, *presets: str, **values: Any) -> Node:
    values |= {"use_sim_time": arguments.flag("use_sim_time"), **arguments.given("seed")}
    return node(PACKAGE, "roomba_pomdp_node", namespace, values, _files("escape.yaml", arguments, *presets))


def _files(shipped: str, arguments: Arguments, *presets: str) -> list[str]:
    """Later ones win."""
    own = arguments["params_file"]
    if own and not os.path.isfile(own):  # launch_ros would carry on without it
        raise InputError(f"params_file:={own} is not a file; check the path")
    return [str(asset(f"config/{shipped}")), *presets, *arguments.given("params_file").values()]


def start_nav2(namespace: str, initial_pose: list[float]) -> Node:
    require(["nav2_simple_commander"])
    return node(PACKAGE, "start_nav2", namespace, {"initial_pose": initial_pose})


def rviz(arguments: Arguments, namespace: str, escape_namespace: str) -> list[Node]:
    """Shows the TF tree of `namespace`. The escape node's displays are in the map frame, wherever it runs."""
    if not arguments.flag("use_rviz"):
        return []
    require(["rviz2"])
    topics = [f"roomba_pomdp_node/{name}" for name in ("particles", "pose", "markers")]
    return [
        node(
            "rviz2",
            "rviz2",
            namespace,
            {"use_sim_time": arguments.flag("use_sim_time")},
            remappings=[(topic, f"{escape_namespace}/{topic}") for topic in topics],
            arguments=["-d", str(asset("config/sweeper.rviz"))],
            on_exit=None,
        )
    ]
