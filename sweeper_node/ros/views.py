"""Pictures of what the sweeper has learned, for RViz. They cost nothing while nobody subscribes."""

import math
from collections import deque
from collections.abc import Iterable
from typing import Any

import numpy as np
from geometry_msgs.msg import Point as PointMessage
from geometry_msgs.msg import Vector3
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from sweeper_common.arrays import Point
from sweeper_common.ros import qos
from sweeper_common.ros.messages import to_occupancy_grid, to_pose
from sweeper_node import Sweeper
from sweeper_node.patrol.driving.actions import Pose

PERIOD = 2.0  # seconds
HOTTEST = 98  # RViz's costmap scheme runs from blue at 1 to red at 98, and leaves 0 clear
MOST_TILES, MOST_RIVALS, MOST_EVENTS = 1500, 20, 300


class Views:
    def __init__(self, node: Node) -> None:
        self.events: deque[Point] = deque(maxlen=MOST_EVENTS)
        self._rates = node.create_publisher(OccupancyGrid, "~/event_rate", qos.latched())
        self._markers = node.create_publisher(MarkerArray, "~/markers", qos.latched())
        self._due = 0.0

    def publish(self, now: float, header: Header, sweeper: Sweeper, goal: Pose | None) -> None:
        if now < self._due:
            return
        self._due = now + PERIOD
        if self._rates.get_subscription_count():
            rate = np.nan_to_num(sweeper.event_rate())
            self._rates.publish(to_occupancy_grid(sweeper.floor.grid, HOTTEST * rate / (rate.max() or 1), header))
        if self._markers.get_subscription_count():
            events = _marker("detections", Marker.SPHERE_LIST, 0.15, (1, 0.1, 0.1, 1), points=_points(self.events, 0.1))
            markers = [_time_unseen(sweeper), _rivals(sweeper), _goal(goal), events]
            for marker in markers:
                marker.header = header
            self._markers.publish(MarkerArray(markers=markers))


def _time_unseen(sweeper: Sweeper) -> Marker:
    """Tiles that darken over two laps of the floor."""
    floor, unseen = sweeper.floor, sweeper.time_unseen()
    stride = math.ceil(math.sqrt(floor.free.sum() / MOST_TILES))
    cells = np.argwhere(~np.isnan(unseen[::stride, ::stride])) * stride
    darkness = np.minimum(unseen[tuple(cells.T)] / (2 * floor.lap), 1.0)
    points = _points(floor.grid.to_points(cells).tolist(), 0.0)
    colors = [ColorRGBA(r=0.1, g=0.1, b=0.3, a=0.05 + 0.55 * dark) for dark in darkness.tolist()]
    size = stride * floor.grid.resolution
    marker = _marker("time_unseen", Marker.CUBE_LIST, size, (0, 0, 0, 0.99), points=points, colors=colors)
    marker.scale.z = 0.01
    return marker


def _rivals(sweeper: Sweeper) -> Marker:
    """The best candidates of the last decision, from green down to yellow."""
    best = sorted(sweeper.candidates(), key=lambda candidate: -candidate[2])[:MOST_RIVALS]
    colors = [ColorRGBA(r=rank / len(best), g=0.8, a=1.0) for rank in range(len(best))]
    points = _points(((x, y) for x, y, _ in best), 0.1)
    return _marker("rivals", Marker.SPHERE_LIST, 0.2, (1, 1, 0, 1), points=points, colors=colors)


def _goal(goal: Pose | None) -> Marker:
    marker = _marker("goal", Marker.ARROW, 0.15, (0, 0.8, 0, 1), action=Marker.ADD if goal else Marker.DELETE)
    marker.pose, marker.scale.x = to_pose(*(goal or (0, 0, 0))), 0.7
    return marker


def _marker(name: str, kind: int, size: float, rgba: tuple[float, float, float, float], **fields: Any) -> Marker:
    color = ColorRGBA(**dict(zip("rgba", map(float, rgba), strict=True)))
    return Marker(ns=name, type=kind, scale=Vector3(x=size, y=size, z=size), color=color, **fields)


def _points(points: Iterable[Point], height: float) -> list[PointMessage]:
    return [PointMessage(x=float(x), y=float(y), z=height) for x, y in points]
