"""A real robot: localisation, Nav2 and the sweeper node, set up for one base. The base's driver runs already."""

from typing import Any

from launch.actions import GroupAction
from launch.events.process import ProcessExited
from launch_ros.actions import SetRemap

from launch import LaunchContext, LaunchDescription
from sweeper_common.assets import asset
from sweeper_sim.ros.launching import nav2, nodes
from sweeper_sim.ros.launching.arguments import Arguments, describe
from sweeper_sim.ros.launching.simulation import run_stage

BAD_INPUT = 2


def robot(arguments: Arguments) -> list[Any]:
    request: dict[str, Any] = arguments.given("base", "map", "keepout", "params_file")
    request |= {name: arguments.flag(name) for name in ("nav2", "escape")}
    if arguments["initial_pose"]:
        request["initial_pose"] = arguments.numbers("initial_pose", 3)
    namespace, stage = arguments.namespace, run_stage("stage_robot", arguments, request)
    stage["use_sim_time"] = arguments.flag("use_sim_time")

    actions = [SetRemap(name, target) for name, target in stage["remappings"]]
    if request["nav2"]:
        actions += nav2.navigation(namespace, stage, amcl=True)
    if request["escape"]:
        goal = {"goal": arguments.numbers("goal", 2)} if arguments["goal"] else {}
        actions.append(nodes.escape(arguments, namespace, stage["body"], **stage["escape"], **goal))
    return [GroupAction([*actions, sweeper(arguments, stage), *nodes.rviz(arguments, namespace, namespace)])]


def sweeper(arguments: Arguments, stage: dict[str, Any]) -> Any:
    """If it crashes it starts again alone, so that AMCL keeps its pose."""
    files = [str(asset("config/sweeper.yaml")), stage["sweeper"], *arguments.given("params_file").values()]
    values = {"use_sim_time": stage["use_sim_time"], **arguments.given("policy", "seed")}
    options = {"respawn": True, "respawn_delay": 2.0, "on_exit": end_launch_on_bad_input}
    return nodes.node(nodes.PACKAGE, "sweeper_node", arguments.namespace, values, files, **options)


def end_launch_on_bad_input(event: ProcessExited, context: LaunchContext) -> None:
    if event.returncode == BAD_INPUT:
        nodes.end_launch_on_failure(event, context)


def generate_launch_description() -> LaunchDescription:
    return describe(
        robot,
        base="",
        map="",
        keepout="",
        params_file="",
        nav2="true",
        initial_pose="",
        escape="false",
        goal="",
        policy="",
        seed="",
        namespace="",
        use_sim_time="false",
        use_rviz="false",
    )
