"""A real `ros2 launch`, and a watcher that judges it from outside. The package must be built and sourced."""

import math
import signal
import time

import psutil
import pytest
from action_msgs.msg import GoalStatus, GoalStatusArray
from ament_index_python.packages import get_packages_with_prefixes
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry

from sweeper_common.ros import qos
from sweeper_common.ros.messages import seconds

REPLACED_WITHIN = 1.0  # real seconds between a goal's acceptance and the abort of the one that it replaces


def need(*packages):
    if missing := {"continual_sweeper", *packages} - get_packages_with_prefixes().keys():
        pytest.skip(f"needs {', '.join(missing)}")


class Launch:
    def __init__(self, probe, file, **arguments):
        self.probe, self.began = probe, time.monotonic()
        words = [f"{name}:={value}" for name, value in arguments.items()]
        # A shell's background job ignores SIGINT, and the launch would inherit that.
        launch = "env", "--default-signal=INT", "ros2", "launch", "--noninteractive"
        self.process = probe.start(*launch, "continual_sweeper", file, *words)
        self.statuses = {}
        probe.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 100)

    def _on_diagnostics(self, message):
        for status in message.status:
            values = {entry.key: entry.value for entry in status.values}
            self.statuses[status.name.rpartition("/")[2]] = {"message": status.message, **values}

    def status(self, node, key, default=""):
        return self.statuses.get(node, {}).get(key, default)

    def until(self, condition, what, timeout=300):
        self.probe.spin_until(lambda: condition() or not self.process.running, what, timeout)
        assert self.process.running, f"the launch ended before {what}"

    def cpu_seconds(self):
        """By process name, for all that still run."""
        used = {}
        for child in psutil.Process(self.process.pid).children(recursive=True):
            used[child.name()] = used.get(child.name(), 0) + sum(child.cpu_times()[:2])
        return used

    def interrupt(self):
        """Ctrl-C. Returns the exit code and the processes that were left behind."""
        children = psutil.Process(self.process.pid).children(recursive=True)
        psutil.Process(self.process.pid).send_signal(signal.SIGINT)
        return self.process.wait(), psutil.wait_procs(children, timeout=5)[1]


class Goals:
    """What became of each goal, by Nav2's own account."""

    def __init__(self, probe, namespace="/sweeper"):
        self.accepted_at, self.outcomes = {}, {}
        topic = f"{namespace}/navigate_to_pose/_action/status"
        probe.create_subscription(GoalStatusArray, topic, self._on_status, qos.latched(100))

    def is_active(self):
        return len(self.outcomes) < len(self.accepted_at)

    def _on_status(self, message):
        now, goals = time.monotonic(), {bytes(goal.goal_info.goal_id.uuid): goal for goal in message.status_list}
        for key in goals:
            self.accepted_at.setdefault(key, now)
        newest = max(self.accepted_at, key=self.accepted_at.get, default=None)
        for key, goal in goals.items():
            if goal.status >= GoalStatus.STATUS_SUCCEEDED and key not in self.outcomes:
                outcome = {GoalStatus.STATUS_SUCCEEDED: "succeeded", GoalStatus.STATUS_CANCELED: "cancelled"}
                is_replaced = key != newest and now - self.accepted_at[newest] < REPLACED_WITHIN
                self.outcomes[key] = outcome.get(goal.status, "replaced" if is_replaced else "failed")


class Track:
    """A robot's true path in Gazebo. A standstill counts for as long as `should_move` holds."""

    def __init__(self, probe, namespace, should_move=lambda: True):
        self._should_move = should_move
        self.points, self.time, self.lowest, self.longest_standstill = [], 0.0, 0.0, 0.0
        self._anchor = None
        probe.create_subscription(Odometry, f"{namespace}/true_pose", self._on_pose, 100)

    def _on_pose(self, message):
        now, position = seconds(message.header.stamp), message.pose.pose.position
        self.points.append(point := (position.x, position.y))
        self.time, self.lowest = now, min(self.lowest, position.z)
        if self._anchor is None or math.dist(point, self._anchor[1]) > 0.2 or not self._should_move():
            self._anchor = now, point
        if math.dist(point, self.points[0]) > 0.2:  # start-up is no standstill
            self.longest_standstill = max(self.longest_standstill, now - self._anchor[0])

    @property
    def fell(self):
        return self.lowest < -0.02

    @property
    def metres(self):
        return sum(map(math.dist, self.points, self.points[1:]))

    def nearest_to(self, box):
        left, near, right, far = box
        return min(math.hypot(max(left - x, 0, x - right), max(near - y, 0, y - far)) for x, y in self.points)
