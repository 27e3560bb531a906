"""Subscribes to a topic in whichever type, and with whichever reliability, it turns out to be published."""

from collections.abc import Callable, Mapping
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy

from sweeper_common.ros import qos
from sweeper_common.ros.polling import Inbox

DEPTH = 500  # enough that a flood reaches the node, which counts it, before DDS drops it unseen


def type_name(message_type: type) -> str:
    """As the ROS graph spells it: geometry_msgs/msg/PoseArray."""
    return f"{message_type.__module__.partition('.')[0]}/msg/{message_type.__name__}"


class AnyType:
    """`poll` now and then; `read` runs the callback. `found` is the topic's type, if anything publishes it."""

    def __init__(self, node: Node, topic: str, callbacks: Mapping[type, Callable[[Any], None]]) -> None:
        self.topic, self.found = topic, ""
        self._node = node
        self._choices = {type_name(kind): (kind, callback) for kind, callback in callbacks.items()}
        self._inbox: Inbox | None = None
        self._form = "", False

    @property
    def is_readable(self) -> bool:
        return self.found in self._choices

    def poll(self) -> None:
        publishers = self._node.get_publishers_info_by_topic(self._node.resolve_topic_name(self.topic))
        types = sorted(info.topic_type for info in publishers)
        self.found = max(types, key=lambda name: name in self._choices, default="")
        is_reliable = all(info.qos_profile.reliability == ReliabilityPolicy.RELIABLE for info in publishers)
        if not self.is_readable or self._form == (self.found, is_reliable):
            return
        if self._inbox:
            self._inbox.close()
        profile = QoSProfile(depth=DEPTH) if is_reliable else qos.best_effort(DEPTH)
        self._inbox = Inbox(self._node, self._choices[self.found][0], self.topic, profile)
        self._form = self.found, is_reliable

    def read(self) -> None:
        for message in self._inbox.take() if self._inbox else ():
            self._choices[self._form[0]][1](message)
