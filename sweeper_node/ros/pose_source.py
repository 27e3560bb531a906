"""The robot's pose: from TF, or from `amcl_pose` where TF has no chain to the robot."""

import math

from geometry_msgs.msg import PoseWithCovarianceStamped
from rclpy.node import Node

from sweeper_common.ros import qos
from sweeper_common.ros.messages import from_pose
from sweeper_common.ros.tf import TransformBuffer
from sweeper_node.patrol.driving.actions import Pose
from sweeper_node.patrol.patrol import Patrol
from sweeper_node.patrol.perception.locator import Fix


class PoseSource:
    def __init__(self, node: Node, patrol: Patrol, transforms: TransformBuffer) -> None:
        self._patrol, self._transforms = patrol, transforms
        self._amcl: Pose | None = None
        node.create_subscription(PoseWithCovarianceStamped, "amcl_pose", self._on_amcl, qos.latched())

    def fix(self, ros_time: float) -> Fix | None:
        settings = self._patrol.settings
        if transform := self._transforms.lookup(settings.global_frame, settings.robot_base_frame):
            return Fix(Pose(*transform.pose), ros_time if transform.stamp == math.inf else transform.stamp)
        # AMCL says nothing while the robot rests, so the age of its pose means nothing.
        return Fix(self._amcl, ros_time) if self._amcl else None

    def _on_amcl(self, message: PoseWithCovarianceStamped) -> None:
        pose = Pose(*from_pose(message.pose.pose))
        if math.isfinite(sum(pose)):
            self._amcl = pose
        else:
            self._patrol.counts["dropped_nan"] += 1
