"""What the node tells of its belief: for RViz, for TF and for AMCL."""

from __future__ import annotations

import math

import numpy as np
from geometry_msgs.msg import PoseArray, PoseWithCovarianceStamped, Transform, TransformStamped, Vector3
from rclpy.node import Node
from std_msgs.msg import ColorRGBA, Header
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from roomba_pomdp_node.core.policy import Mode
from roomba_pomdp_node.pilot.decider import Decision
from roomba_pomdp_node.pilot.settings import NodeSettings
from sweeper_common.arrays import Point
from sweeper_common.ros.messages import to_header, to_pose, to_quaternion

SURE = 0.99  # confidence above which the other hypotheses are left out of the covariance
TRANSFORM_TOLERANCE = 1.0  # s by which the transform is dated ahead, as AMCL's is
GREEN, RED, BLUE = (0.1, 0.7, 0.2), (0.9, 0.1, 0.1), (0.1, 0.4, 0.9)


class Outputs:
    """Particles and markers are built only while someone listens."""

    def __init__(self, node: Node, settings: NodeSettings) -> None:
        self._settings = settings
        self._pose = node.create_publisher(PoseWithCovarianceStamped, "~/pose", 1)
        self._particles = node.create_publisher(PoseArray, "~/particles", 1)
        self._markers = node.create_publisher(MarkerArray, "~/markers", 1)
        self._tf = node.create_publisher(TFMessage, "tf", 10) if settings.tf_broadcast else None
        self._amcl = None
        if settings.publish_initial_pose:
            self._amcl = node.create_publisher(PoseWithCovarianceStamped, "initialpose", 1)

    def publish(self, decision: Decision | None, goal: Point | None, odom_frame: str, now: float) -> None:
        header = to_header(self._settings.global_frame, now)
        if self._markers.get_subscription_count():
            self._markers.publish(MarkerArray(markers=self._scene(header, goal, decision.path if decision else [])))
        if decision is None:
            return
        self._pose.publish(_pose_message(header, decision))
        if self._particles.get_subscription_count():
            poses = [to_pose(*particle) for particle in decision.particles.tolist()]
            self._particles.publish(PoseArray(header=header, poses=poses))
        if self._tf and odom_frame:
            ahead = to_header(self._settings.global_frame, now + TRANSFORM_TOLERANCE)
            link = TransformStamped(header=ahead, child_frame_id=odom_frame, transform=_odometry_origin(decision))
            self._tf.publish(TFMessage(transforms=[link]))

    def hand_over(self, decision: Decision, now: float) -> None:
        """Only an arrival is proof of the pose. Were a trip to end short, Nav2 would drive off on an earlier guess."""
        if self._amcl and decision.mode is Mode.ARRIVED:
            self._amcl.publish(_pose_message(to_header(self._settings.global_frame, now), decision))

    def _scene(self, header: Header, goal: Point | None, path: list[Point]) -> list[Marker]:
        markers = [Marker(header=header, action=Marker.DELETEALL)]

        def add(name: str, shape: int, colour: tuple[float, float, float], centre: Point, size: Point) -> Marker:
            marker = Marker(header=header, ns=name, id=len(markers), type=shape, pose=to_pose(*centre))
            marker.scale = Vector3(x=size[0], y=size[1], z=0.02)
            marker.color = ColorRGBA(r=colour[0], g=colour[1], b=colour[2], a=0.7)
            markers.append(marker)
            return marker

        if goal:
            add("goal", Marker.CYLINDER, GREEN, goal, (2 * self._settings.goal_tolerance,) * 2)
        for x0, y0, x1, y1 in self._settings.stairs:
            add("stairs", Marker.CUBE, RED, ((x0 + x1) / 2, (y0 + y1) / 2), (x1 - x0, y1 - y0))
        if len(path) > 1:
            add("path", Marker.LINE_STRIP, BLUE, (0.0, 0.0), (0.05, 0.0)).points = [to_pose(*p).position for p in path]
        return markers


def _pose_message(header: Header, decision: Decision) -> PoseWithCovarianceStamped:
    """The likeliest place. Its covariance grows to cover the other hypotheses, so that doubt shows."""
    x, y, heading, _, within = decision.estimate
    offsets = decision.particles - (x, y, heading)
    offsets[:, 2] = np.angle(np.exp(1j * offsets[:, 2]))
    covariance = np.zeros((6, 6))
    covariance[np.ix_((0, 1, 5), (0, 1, 5))] = (
        within if decision.confidence > SURE else offsets.T @ offsets / len(offsets)
    )
    message = PoseWithCovarianceStamped(header=header)
    message.pose.pose, message.pose.covariance = to_pose(x, y, heading), covariance.ravel()
    return message


def _odometry_origin(decision: Decision) -> Transform:
    (x, y, heading), estimate = decision.odometry, decision.estimate
    yaw = estimate.heading - heading
    cos, sin = math.cos(yaw), math.sin(yaw)
    shift = Vector3(x=estimate.x - x * cos + y * sin, y=estimate.y - x * sin - y * cos)
    return Transform(translation=shift, rotation=to_quaternion(yaw))
