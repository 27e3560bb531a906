"""The sweeper node, beside a Nav2 that is already running."""

from launch import Action, LaunchDescription
from sweeper_sim.ros.launching import nodes
from sweeper_sim.ros.launching.arguments import Arguments, describe


def sweeper(arguments: Arguments) -> list[Action]:
    namespace = arguments.namespace
    files = {f"{name}_file": path for name, path in arguments.given("map", "keepout").items()}
    actions = [nodes.sweeper(arguments, namespace, **files), *nodes.rviz(arguments, namespace, namespace)]
    if arguments["initial_pose"]:
        actions.append(nodes.start_nav2(namespace, arguments.numbers("initial_pose", 3)))
    return actions


def generate_launch_description() -> LaunchDescription:
    return describe(
        sweeper,
        map="",
        keepout="",
        params_file="",
        policy="",
        seed="",
        initial_pose="",
        namespace="",
        use_sim_time="false",
        use_rviz="false",
    )
