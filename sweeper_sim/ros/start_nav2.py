"""Gives Nav2 the robot's first pose through nav2_simple_commander, waits until Nav2 is active, and exits."""

import signal
import sys
import time
from typing import NoReturn

import rclpy
from geometry_msgs.msg import PoseStamped
from nav2_simple_commander.robot_navigator import BasicNavigator
from rclpy.executors import ExternalShutdownException
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from sweeper_common.ros import qos
from sweeper_common.ros.messages import to_pose

DEADLINE_SECONDS = 180
REPEAT_SECONDS = 0.5


def localise(navigator: BasicNavigator, x: float, y: float, heading: float) -> None:
    """Offer the pose until someone has taken it, which shows as a map frame in TF."""
    parents: set[str] = set()
    listener = navigator.create_subscription(
        TFMessage, "tf", lambda tf: parents.update(link.header.frame_id for link in tf.transforms), qos.best_effort()
    )
    while True:
        is_heard = navigator.initial_pose_pub.get_subscription_count() > 0
        if is_heard:
            navigator.setInitialPose(PoseStamped(header=Header(frame_id="map"), pose=to_pose(x, y, heading)))
        repeat_at = time.monotonic() + REPEAT_SECONDS
        while time.monotonic() < repeat_at:
            rclpy.spin_once(navigator, timeout_sec=0.05)
        if is_heard and "map" in parents:
            break
    navigator.destroy_subscription(listener)


def main() -> None:
    awaited = "the localiser to take the initial pose; is the simulator or the lidar running?"

    def give_up(*_: object) -> NoReturn:
        sys.exit(f"error: waited {DEADLINE_SECONDS} s for {awaited}")

    # BasicNavigator's waits have no deadline of their own.
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(DEADLINE_SECONDS)
    rclpy.init()
    try:
        navigator = BasicNavigator("start_nav2")
        localise(navigator, *navigator.declare_parameter("initial_pose", [0.0, 0.0, 0.0]).value)
        awaited = "Nav2 to become active; see the lifecycle manager's messages"
        # Naming amcl here would set the pose again, and not every simulator has AMCL.
        navigator.waitUntilNav2Active(localizer="bt_navigator")
    except (KeyboardInterrupt, ExternalShutdownException):
        pass
    finally:
        rclpy.try_shutdown()


if __name__ == "__main__":
    main()
