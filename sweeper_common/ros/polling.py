"""Busy topics, read when they are needed.

rclpy's executor rebuilds its wait set for every message, which costs ten times as much as reading the message.
"""

from collections.abc import Iterator
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import QoSProfile


class Gate(ReentrantCallbackGroup):
    """While it is shut, the executor does not wake for its members, and their messages wait in DDS."""

    is_open = False

    def can_execute(self, entity: Any) -> bool:
        return self.is_open


class Inbox:
    """A subscription without a callback. It holds the newest `profile.depth` messages."""

    def __init__(self, node: Node, message_type: type, topic: str, profile: QoSProfile) -> None:
        self._node, self._type, self._depth, self._gate = node, message_type, profile.depth, Gate()
        self._subscription = node.create_subscription(
            message_type, topic, lambda _: None, profile, callback_group=self._gate
        )

    def take(self) -> Iterator[Any]:
        """What has come since the last call, oldest first. It ends even in a flood."""
        for _ in range(self._depth):
            with self._subscription.handle:
                taken = self._subscription.handle.take_message(self._type, False)
            if taken is None:
                return
            yield taken[0]

    def close(self) -> None:
        self._node.destroy_subscription(self._subscription)


def gate_qos_warnings(node: Node) -> Gate:
    """rclpy watches two events for each topic so far, only to log a mismatch. They are most of each wait set."""
    gate = Gate()
    for endpoint in (*node.publishers, *node.subscriptions):
        for handler in endpoint.event_handlers:
            # An inbox's events stay shut: Fast DDS would wake for them for as long as a message waits.
            if not isinstance(handler.callback_group, Gate):
                handler.callback_group = gate
    return gate
