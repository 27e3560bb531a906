"""Patrol from your own BasicNavigator loop, with Sweeper choosing the goals.

Beside a Nav2 that is running and localised, with detections as a PoseArray in the map frame, each event once:

    python examples/own_navigator.py MAP.yaml [KEEPOUT.yaml]
"""

import signal
import sys

import rclpy
from geometry_msgs.msg import PoseArray, PoseStamped
from nav2_simple_commander.robot_navigator import BasicNavigator, TaskResult
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import remove_ros_args

from sweeper_common.ros.messages import to_header, to_pose
from sweeper_common.ros.tf import TransformBuffer
from sweeper_node import Sweeper


def patrol(navigator: BasicNavigator, sweeper: Sweeper) -> None:
    transforms, detections = TransformBuffer(navigator), []
    navigator.create_subscription(
        PoseArray, "detections", lambda found: detections.extend((p.position.x, p.position.y) for p in found.poses), 10
    )
    # A KeyboardInterrupt that strikes inside rclpy comes out as some other error, so Ctrl-C only leaves a note.
    interrupts: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    goal, next_look = None, 0.0
    while not interrupts:
        rclpy.spin_once(navigator, timeout_sec=0.1)
        now = navigator.get_clock().now().nanoseconds * 1e-9
        if now < next_look or not (robot := transforms.lookup("map", "base_link")):
            continue
        next_look = now + 0.5
        x, y, heading = robot.pose
        sweeper.observe(now, x, y, detections, people=[], heading=heading)
        detections.clear()
        has_ended = goal is not None and navigator.isTaskComplete()
        if has_ended and navigator.getResult() != TaskResult.SUCCEEDED:
            sweeper.postpone(goal)
        if (chosen := sweeper.goal()) != goal or has_ended:
            goal = chosen
            pose = to_pose(*goal, sweeper.arrival_heading())
            navigator.goToPose(PoseStamped(header=to_header("map", now), pose=pose))
    navigator.cancelTask()


def main() -> None:
    sweeper = Sweeper.from_map(*remove_ros_args(sys.argv)[1:], goal_tolerance=0.5, turn_rate=1.4)
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)  # so that Ctrl-C can still cancel the goal
    navigator = BasicNavigator()
    navigator.waitUntilNav2Active(localizer="bt_navigator")  # "amcl" would reset the pose to the origin
    patrol(navigator, sweeper)


if __name__ == "__main__":
    main()
