"""Action clients that never wait: each goal becomes a `Request` that fills in as the replies come."""

import hashlib
import os
from dataclasses import dataclass
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient
from rclpy.node import Node
from unique_identifier_msgs.msg import UUID

from sweeper_common.ros import qos
from sweeper_common.ros.messages import to_pose
from sweeper_common.ros.polling import Gate, Inbox
from sweeper_node.patrol.driving.actions import Pose, Request, State

ENDINGS = {GoalStatus.STATUS_SUCCEEDED: State.SUCCEEDED, GoalStatus.STATUS_CANCELED: State.CANCELED}
ACTIVE = GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING
MOST_UNFINISHED = 8  # goals; a server that has died answers none


@dataclass(eq=False)
class _Goal:
    identity: bytes
    request: Request
    handle: Any = None
    is_unwanted: bool = False


class Action:
    def __init__(self, node: Node, action_type: type, name: str, gate: Gate | None = None) -> None:
        self._client = ActionClient(
            node, action_type, name, callback_group=gate, feedback_sub_qos_profile=qos.best_effort(1)
        )
        self._unfinished: list[_Goal] = []
        self._rejected_identity = b""
        # Goal ids start with the node's name, which also tells the goals that it sent before a crash.
        self._signature = hashlib.sha256(node.get_fully_qualified_name().encode()).digest()[:6]

    def is_ready(self) -> bool:
        return bool(self._client.server_is_ready())

    def is_idle(self) -> bool:
        return not self._unfinished

    def start(self, message: Any) -> Request:
        if not self.is_ready():
            return Request(State.REJECTED)
        # rclpy never forgets the feedback callback of a rejected goal, unless its id is used again.
        goal = _Goal(self._rejected_identity or self._signature + os.urandom(10), Request())
        self._rejected_identity = b""
        self._unfinished = [*self._unfinished, goal][-MOST_UNFINISHED:]
        answer = self._client.send_goal_async(message, partial(self._on_feedback, goal), UUID(uuid=list(goal.identity)))
        answer.add_done_callback(partial(self._on_answer, goal))
        return goal.request

    def cancel(self) -> None:
        for goal in self._unfinished:
            if goal.handle and not goal.is_unwanted:
                goal.handle.cancel_goal_async()
            goal.is_unwanted = True

    def _on_answer(self, goal: _Goal, answer: Any) -> None:
        handle = answer.result()
        if not handle.accepted:
            self._rejected_identity = goal.identity
            self._finish(goal, State.REJECTED)
            return
        goal.handle = handle
        goal.request.replies += 1
        handle.get_result_async().add_done_callback(partial(self._on_result, goal))
        if goal.is_unwanted:  # cancelled before the server had answered
            handle.cancel_goal_async()

    def _on_feedback(self, goal: _Goal, feedback: Any) -> None:
        goal.request.replies += 1

    def _on_result(self, goal: _Goal, answer: Any) -> None:
        outcome = answer.result()
        goal.request.error_code = getattr(outcome.result, "error_code", 0)  # Humble has none
        self._finish(goal, ENDINGS.get(outcome.status, State.ABORTED))

    def _finish(self, goal: _Goal, state: State) -> None:
        goal.request.state, goal.handle = state, None
        self._unfinished = [other for other in self._unfinished if other is not goal]


class Nav2(Action):
    """The patrol's `Navigator`. Nav2 sends feedback at 100 Hz, so after one message the rest wait for `listen`."""

    def __init__(self, node: Node, global_frame: str) -> None:
        self._gate = Gate()
        super().__init__(node, NavigateToPose, "navigate_to_pose", self._gate)
        self._node, self._frame = node, global_frame
        self._has_foreign_goal = False
        self._statuses = Inbox(node, GoalStatusArray, "navigate_to_pose/_action/status", qos.latched())

    def listen(self) -> None:
        """Call before each tick."""
        self._gate.is_open = True
        for message in self._statuses.take():
            active = (bytes(goal.goal_info.goal_id.uuid) for goal in message.status_list if goal.status in ACTIVE)
            self._has_foreign_goal = any(not identity.startswith(self._signature) for identity in active)

    def has_foreign_goal(self) -> bool:
        return self._has_foreign_goal

    def send(self, goal: Pose) -> Request:
        message = NavigateToPose.Goal()
        message.pose.header.frame_id, message.pose.header.stamp = self._frame, self._node.get_clock().now().to_msg()
        message.pose.pose = to_pose(*goal)
        return self.start(message)

    def _on_feedback(self, goal: _Goal, feedback: Any) -> None:
        super()._on_feedback(goal, feedback)
        self._gate.is_open = False
