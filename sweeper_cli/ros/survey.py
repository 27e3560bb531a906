"""Listens to a running robot for a while, and notes what is there."""

import importlib
import time
from collections.abc import Collection
from functools import partial
from typing import Any

from lifecycle_msgs.srv import GetState
from rcl_interfaces.srv import GetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy

from sweeper_common.ros import qos
from sweeper_common.ros.tf import TransformBuffer


class Survey(Node):
    """`latest` is each topic's last message. `states` and `simulated` hold each node's lifecycle and use_sim_time."""

    def __init__(self, namespace: str) -> None:
        super().__init__("sweeper_doctor", namespace=namespace, use_global_arguments=False)
        self.latest: dict[str, Any] = {}
        self.states: dict[str, str] = {}
        self.simulated: dict[str, bool] = {}
        self.transforms = TransformBuffer(self)
        self._subscribed: set[str] = set()
        self._clients_to_ask: dict[str, Any] = {}

    @property
    def node_names(self) -> list[str]:
        """Every other node's full name."""
        names = (f"{space.rstrip('/')}/{name}" for name, space in self.get_node_names_and_namespaces())
        return sorted(name for name in names if name != self.get_fully_qualified_name())

    def publishers_of(self, topic: str) -> list[Any]:
        return list(self.get_publishers_info_by_topic(self.resolve_topic_name(topic)))

    def listen(self, topics: Collection[str], seconds: float) -> None:
        executor, deadline, next_look = SingleThreadedExecutor(), time.monotonic() + seconds, 0.0
        executor.add_node(self)
        while (now := time.monotonic()) < deadline:
            if now >= next_look:  # discovery goes on all the while
                self._subscribe(set(topics) - self._subscribed)
                self._question_nodes()
                next_look = now + 0.25
            executor.spin_once(timeout_sec=0.05)

    def _subscribe(self, topics: set[str]) -> None:
        for topic in topics:
            if publishers := self.publishers_of(topic):
                package, _, name = publishers[0].topic_type.split("/")
                is_latched = publishers[0].qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL
                self._subscribed.add(topic)
                try:
                    kind = getattr(importlib.import_module(f"{package}.msg"), name)
                except (ImportError, AttributeError):
                    continue
                note = partial(self.latest.__setitem__, topic)
                self.create_subscription(kind, topic, note, qos.latched() if is_latched else qos.best_effort(1))

    def _question_nodes(self) -> None:
        offered = {name for name, _ in self.get_service_names_and_types()}
        for node in self.node_names:
            for service, kind, request, note in (
                (f"{node}/get_state", GetState, {}, self._note_state),
                (f"{node}/get_parameters", GetParameters, {"names": ["use_sim_time"]}, self._note_clock),
            ):
                if service in offered and service not in self._clients_to_ask:
                    self._clients_to_ask[service] = self.create_client(kind, service)
                if (client := self._clients_to_ask.get(service)) and client.service_is_ready():
                    client.call_async(kind.Request(**request)).add_done_callback(partial(note, node))
                    self._clients_to_ask[service] = None

    def _note_state(self, node: str, answer: Any) -> None:
        self.states[node] = answer.result().current_state.label

    def _note_clock(self, node: str, answer: Any) -> None:
        self.simulated[node] = any(value.bool_value for value in answer.result().values)
