"""Decides whether the robot's pose can be trusted."""

import math
from collections import Counter
from typing import NamedTuple

from sweeper_node.patrol.driving.actions import Pose
from sweeper_node.patrol.settings import NodeSettings
from sweeper_node.patrol.status import Status, error, warn

JUMP = 1.0  # metres beyond what the robot could have driven
TOP_SPEED = 3.0  # times the mean speed


class Fix(NamedTuple):
    """A pose, and the ROS time at which it held."""

    pose: Pose
    stamp: float


class Locator:
    """Either `pose` or `trouble` is set. `age` is the pose's, in seconds."""

    def __init__(self, settings: NodeSettings, counts: Counter[str]) -> None:
        self.settings, self._counts = settings, counts
        self.pose: Pose | None = None
        self.trouble: Status | None = None
        self.has_jumped, self.age = False, 0.0
        self._last: Fix | None = None

    def update(self, ros_time: float, fix: Fix | None) -> None:
        self.trouble = self._check(ros_time, fix)
        self.pose, self.has_jumped = None, False
        if fix is None or self.trouble:
            return
        if self._last:
            reach = JUMP + TOP_SPEED * self.settings.speed * abs(fix.stamp - self._last.stamp)
            self.has_jumped = math.dist(fix.pose.point, self._last.pose.point) > reach
            self._counts["pose_jumps"] += self.has_jumped
        self.pose, self.age, self._last = fix.pose, ros_time - fix.stamp, fix

    def _check(self, ros_time: float, fix: Fix | None) -> Status | None:
        chain = f"{self.settings.global_frame} -> {self.settings.robot_base_frame}"
        if fix is None:
            return warn(f"waiting for the pose: no TF {chain}, and no amcl_pose")
        if ros_time - fix.stamp > self.settings.transform_tolerance:
            return error(f"the pose is stale: check TF {chain}, and use_sim_time")
        if fix.stamp - ros_time > self.settings.transform_tolerance:
            return error("the pose is stamped in the future: check the robot's clock, and use_sim_time")
        return None
