"""Brings detections, people and clicked points into the global frame, each at its own stamp."""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from geometry_msgs.msg import PointStamped, PoseArray
from rclpy.node import Node
from std_msgs.msg import Header
from vision_msgs.msg import Detection3D, Detection3DArray

from sweeper_common.arrays import Floats
from sweeper_common.ros.messages import seconds
from sweeper_common.ros.tf import TransformBuffer
from sweeper_node.patrol.patrol import Patrol
from sweeper_node.ros.topics import AnyType

MOST_WAITING = 100  # messages
MOST_POINTS = 200  # per message
TF_WAIT = 0.5  # seconds that a message waits for TF to catch up with its stamp
FLOOD = "detections flood in; the excess is dropped"


class Sighting(NamedTuple):
    header: Header
    points: Floats  # [n, (x, y, z, weight)] in the header's frame
    deliver: Callable[[Floats], None]
    received_at: float


class Sightings:
    def __init__(self, node: Node, patrol: Patrol, transforms: TransformBuffer) -> None:
        self._patrol, self._transforms = patrol, transforms
        self._waiting: deque[Sighting] = deque()
        self.topics = [
            AnyType(node, "detections", dict.fromkeys((Detection3DArray, PoseArray), self._on_detections)),
            AnyType(node, "people", dict.fromkeys((Detection3DArray, PoseArray), self._on_people)),
        ]
        node.create_subscription(PointStamped, "clicked_point", self._on_click, 10)

    def deliver(self) -> None:
        """Hand the patrol every message that TF has caught up with."""
        for _ in range(len(self._waiting)):
            sighting = self._waiting.popleft()
            if not self._settle(sighting):
                self._waiting.append(sighting)

    def _settle(self, sighting: Sighting) -> bool:
        """Deliver or drop a sighting. False if it should wait for TF."""
        patrol, frame = self._patrol, sighting.header.frame_id
        stamp = seconds(sighting.header.stamp) or None  # zero asks for the latest, as in tf2
        transform = self._transforms.lookup(patrol.settings.global_frame, frame, stamp)
        lag = stamp - transform.stamp if transform and stamp else 0.0
        if (transform is None or lag > 0) and patrol.clock.now - sighting.received_at < TF_WAIT:
            return False
        if transform is None or lag > patrol.settings.transform_tolerance:
            reason = f"dropping detections: no TF for the frame '{frame:.80}' at their stamp"
            patrol.drop("dropped_without_tf", reason, len(sighting.points))
        else:
            sighting.deliver(np.column_stack([transform.apply(sighting.points[:, :3])[:, :2], sighting.points[:, 3]]))
        return True

    def _on_detections(self, message: Detection3DArray | PoseArray) -> None:
        if isinstance(message, PoseArray):
            is_empty, found = not message.poses, [_row(pose.position) for pose in message.poses]
        else:
            is_empty = not message.detections
            found = [_row(_position(each), self._weight(each)) for each in message.detections if self._is_wanted(each)]
        self._patrol.senses.hear_detector(self._patrol.clock.now, is_empty=is_empty)
        self._enqueue(_header(message), found, self._patrol.senses.add_detections)

    def _on_people(self, message: Detection3DArray | PoseArray) -> None:
        if isinstance(message, PoseArray):
            positions = [pose.position for pose in message.poses]
        else:
            positions = [_position(person) for person in message.detections]
        self._enqueue(_header(message), [_row(each) for each in positions], self._patrol.senses.add_people)

    def _on_click(self, message: PointStamped) -> None:
        self._enqueue(message.header, [_row(message.point)], self._patrol.senses.add_event)

    def _is_wanted(self, detection: Detection3D) -> bool:
        settings = self._patrol.settings
        if not detection.results:
            return not settings.classes
        best = _best_result(detection).hypothesis
        is_of_class = not settings.classes or best.class_id.lower() in settings.classes
        return is_of_class and not best.score < settings.min_score

    def _weight(self, detection: Detection3D) -> float:
        name = _best_result(detection).hypothesis.class_id.lower() if detection.results else ""
        return self._patrol.settings.class_weights.get(name, 1.0)

    def _enqueue(self, header: Header, rows: list[list[float]], deliver: Callable[[Floats], None]) -> None:
        room = MOST_POINTS if len(self._waiting) < MOST_WAITING else 0
        if len(rows) > room:
            self._patrol.drop("dropped_in_flood", FLOOD, len(rows) - room)
        points = np.reshape(rows[:room], (-1, 4))
        is_finite = np.isfinite(points).all(axis=1)
        self._patrol.counts["dropped_nan"] += int((~is_finite).sum())
        if is_finite.any():
            self._waiting.append(Sighting(header, points[is_finite], deliver, self._patrol.clock.now))


def _header(message: Detection3DArray | PoseArray) -> Header:
    """Some detectors fill in only each detection's own header."""
    detections = getattr(message, "detections", None)
    return detections[0].header if detections and not message.header.frame_id else message.header


def _row(position: Any, weight: float = 1.0) -> list[float]:
    return [position.x, position.y, position.z, weight]


def _best_result(detection: Detection3D) -> Any:
    return max(detection.results, key=lambda result: result.hypothesis.score)


def _position(detection: Detection3D) -> Any:
    """The box's centre, unless the detector left that empty and placed a result instead."""
    centre = detection.bbox.center.position
    is_empty = centre.x == centre.y == centre.z == 0
    return _best_result(detection).pose.pose.position if is_empty and detection.results else centre
