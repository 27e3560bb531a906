"""The sweeper node, beside a Nav2 that is already running."""

from launch import Action, LaunchDescription
from sweeper_sim.ros.launching import nodes
from sweeper_sim.ros.launching.arguments import Arguments, describe


def sweeper(arguments: Arguments) -> list[Action]:
    namespace = arguments.namespace
    actions = [nodes.sweeper(arguments, namespace), *nodes.rviz(arguments, namespace, namespace)]
    if arguments["initial_pose"]:
        actions.append(nodes.start_nav2(namespace, arguments.numbers("initial_pose", 3)))
    return actions


def generate_launch_description() -> LaunchDescription:
    return describe(
        sweeper,
        params_file="",
        policy="",
        seed="",
        initial_pose="",
        namespace="",
        use_sim_time="false",
        use_rviz="false",
    )
