"""The escape node, beside a robot's driver that is already running."""

from launch import Action, LaunchDescription
from sweeper_sim.ros.launching import nodes
from sweeper_sim.ros.launching.arguments import Arguments, describe


def escape(arguments: Arguments) -> list[Action]:
    namespace = arguments.namespace
    goal = {"goal": arguments.numbers("goal", 2)} if arguments["goal"] else {}
    node = nodes.escape(arguments, namespace, **arguments.given("base", "map"), **goal)
    return [node, *nodes.rviz(arguments, namespace, namespace)]


def generate_launch_description() -> LaunchDescription:
    return describe(
        escape,
        params_file="",
        base="",
        map="",
        goal="",
        seed="",
        namespace="",
        use_sim_time="false",
        use_rviz="false",
    )
