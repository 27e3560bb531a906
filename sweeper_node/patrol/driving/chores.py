"""Errands that come before the sweep: a look at a door, or a stop until the user's own node has done its task."""

from collections import deque

from sweeper_common.arrays import Point
from sweeper_node.patrol.driving.actions import Pose
from sweeper_node.patrol.driving.driver import Driver, Progress
from sweeper_node.patrol.status import Status, ok

MOST_CHORES = 100


class Chores:
    """`waiting_at` is the event or goal whose task is due now."""

    def __init__(self, driver: Driver) -> None:
        self.waiting_at: Point | None = None
        self._driver = driver
        self._queue: deque[tuple[Point | None, Pose, float]] = deque()
        self._deadline = 0.0

    @property
    def is_idle(self) -> bool:
        return not self._queue

    def add(self, place: Point | None, stop: Pose, seconds: float) -> None:
        """`stop` is where the robot stands for the task at `place`, about `seconds` away. None is a look at a door."""
        if len(self._queue) < MOST_CHORES:
            self._queue.append((place, stop, seconds))

    def finish(self) -> bool:
        """Was a task due?"""
        was_waiting, self.waiting_at = self.waiting_at is not None, None
        return was_waiting

    def clear(self) -> None:
        self._queue.clear()
        self.waiting_at = None

    def step(self, now: float, timeout: float) -> Status | None:
        """None when there is nothing to do."""
        if self.waiting_at and now < self._deadline:
            return ok("waiting for task_done")
        self.waiting_at = None
        if not self._queue:
            return None
        place, stop, seconds = self._queue[0]
        progress = self._driver.go(stop, seconds)
        if progress is not Progress.UNDER_WAY:
            self._queue.popleft()
        if progress is Progress.ARRIVED:
            self.waiting_at, self._deadline = place, now + timeout
        return self._driver.trouble or ok("driving to a task" if place else "going to look at a shut door")
