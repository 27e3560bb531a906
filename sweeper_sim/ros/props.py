"""Shows the litter and the people in Gazebo, by moving models that the world already holds."""

import time
from collections.abc import Iterable
from typing import Any

from geometry_msgs.msg import Pose
from rclpy.node import Node

from sweeper_common.arrays import Point
from sweeper_common.ros.messages import to_pose
from sweeper_sim.gazebo.scene import BACKSTAGE, LITTER, PEOPLE

ANSWER_SECONDS = 5.0
MAX_UNANSWERED = 5  # a service's queue holds ten requests


class Props:
    """Litter beyond the number of props stays hidden until a prop comes free; it can be detected all the same."""

    def __init__(self, node: Node, simulator: str) -> None:
        # Each distribution has only one of these packages.
        if simulator == "gz":
            from ros_gz_interfaces.srv import SetEntityPose

            self._client = node.create_client(SetEntityPose, "set_pose")
        else:
            from gazebo_msgs.srv import SetEntityState

            self._client = node.create_client(SetEntityState, "set_entity_state")
        self._simulator = simulator
        self._wanted: dict[str, Point | None] = dict.fromkeys([*PEOPLE, *LITTER])
        self._shown = dict(self._wanted)
        self._unanswered: dict[str, tuple[Any, Point | None, float]] = {}

    def show(self, litter: Iterable[Point], people: Iterable[Point]) -> None:
        """Never waits. A move that Gazebo does not confirm is asked for again on a later call."""
        unplaced = set(litter)
        for name in LITTER:
            if self._wanted[name] not in unplaced:
                self._wanted[name] = None
        unplaced.difference_update(self._wanted[name] for name in LITTER)
        spare = [name for name in LITTER if self._wanted[name] is None]
        self._wanted.update(zip(spare, sorted(unplaced), strict=False))
        self._wanted.update(zip(PEOPLE, people, strict=False))
        self._collect_answers()
        if self._client.service_is_ready():
            self._send_moves()

    def _collect_answers(self) -> None:
        for name, (answer, place, deadline) in list(self._unanswered.items()):
            if answer.done() and answer.result().success:
                self._shown[name] = place
            if answer.done() or time.monotonic() > deadline:
                self._client.remove_pending_request(answer)
                del self._unanswered[name]

    def _send_moves(self) -> None:
        for name, place in self._wanted.items():
            if place != self._shown[name] and name not in self._unanswered and len(self._unanswered) < MAX_UNANSWERED:
                pose = to_pose(*(place or (0.0, 0.0)))
                pose.position.z = 0.0 if place else BACKSTAGE
                answer = self._client.call_async(self._request(name, pose))
                self._unanswered[name] = answer, place, time.monotonic() + ANSWER_SECONDS

    def _request(self, name: str, pose: Pose) -> Any:
        request = self._client.srv_type.Request()
        if self._simulator == "gz":
            request.entity.name, request.pose = name, pose
        else:
            request.state.name, request.state.pose = name, pose
        return request
