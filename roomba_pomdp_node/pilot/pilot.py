"""The decision cycle. It hands slow work to a worker, so that `tick` always answers at once."""

from __future__ import annotations

import math
from concurrent.futures import Executor, Future
from typing import NamedTuple

from roomba_pomdp_node.core.controller import Command
from roomba_pomdp_node.core.policy import STOP, Mode, Reading
from roomba_pomdp_node.pilot.decider import Decider, Decision
from roomba_pomdp_node.pilot.guard import CONTROL_PERIOD, Guard, Hazard
from roomba_pomdp_node.pilot.settings import NodeSettings
from sweeper_common.arrays import Point
from sweeper_common.errors import InputError
from sweeper_common.maps import OccupancyMap

OK, WARN, ERROR = 0, 1, 2
UNWATCHED_MOTION = 0.3  # m that odometry may change while the robot is not driving


class Status(NamedTuple):
    level: int
    message: str


WAITING = Status(OK, "waiting for ~/start")


class Pilot:
    """`goal` is the one in force. `refusal` says why the latest map or goal was not taken."""

    def __init__(self, settings: NodeSettings, worker: Executor) -> None:
        self.settings, self.guard = settings, Guard(settings)
        self._worker, self._decider = worker, Decider(settings)
        self.goal: Point | None = None
        self.decision: Decision | None = None
        self.refusal: str | None = None
        self.running = self._automatic = settings.autostart
        self._map: OccupancyMap | None = None
        self._wanted_goal, self._changed = settings.goal, False
        self._preparing: tuple[Future[None], Point] | None = None
        self._deciding: Future[Decision] | None = None
        self._command, self._asked_at = STOP, -math.inf
        self._started_at: float | None = None
        self._resumed, self._verdict = False, WAITING

    def set_map(self, floor_map: OccupancyMap) -> None:
        self._map, self.goal, self._changed = floor_map, None, True

    def set_goal(self, goal: Point) -> None:
        self._wanted_goal, self._changed = goal, True

    def start(self) -> str | None:
        """Returns why not, if it will not."""
        if self.refusal and not self._changed and not self._preparing:
            return self.refusal
        if not self.running:
            self.running, self._started_at, self._resumed = True, None, True
        return None

    def stop(self) -> None:
        """From now on only `start` moves the robot, whatever `autostart` says."""
        self._automatic = False
        self._end_trip(WAITING)

    def tick(self, now: float) -> Command:
        """What to send to the base now."""
        self._collect()
        if self._changed and self._map and self._wanted_goal and not self._preparing:
            self._changed = False
            self._preparing = (
                self._worker.submit(self._decider.prepare, self._map, self._wanted_goal),
                self._wanted_goal,
            )
        if self.running and self.guard.active(Hazard.LIFTED, now) and not self.settings.autostart:
            self._end_trip(Status(WARN, "was lifted; put it down and call ~/start"))
        if self.running and self._started_at is not None and now - self._started_at > self.settings.time_limit:
            self._end_trip(Status(ERROR, f"gave up after time_limit, {self.settings.time_limit:g} s"))

        if self._hindrance(now):
            self._command, self._resumed = STOP, True
            self._watch_while_idle()
        elif not self._deciding and (self.guard.interrupted or abs(now - self._asked_at) > self._step_seconds):
            self._ask(now)
        elif now - self._asked_at > self.settings.dt:  # a slow decision must not stretch the last command
            self._command = STOP
        return self.guard.permit(self._command, now)

    def status(self, now: float) -> Status:
        if hindrance := self._hindrance(now):
            return hindrance
        mode = self.decision.mode if self.decision and not self.decision.mode.final else Mode.SEARCH
        return Status(WARN if mode is Mode.RETREAT else OK, mode.value)

    @property
    def _step_seconds(self) -> float:
        return self.settings.dt - CONTROL_PERIOD / 2

    def _end_trip(self, verdict: Status) -> None:
        self.running, self._command, self._verdict = False, STOP, verdict

    def _hindrance(self, now: float) -> Status | None:
        if self._map is None:
            return Status(WARN, self.refusal or "waiting for a map: set the `map` parameter, or publish `map`")
        if self._wanted_goal is None:
            return Status(WARN, "waiting for a goal: set the `goal` parameter, or send `goal_pose` from RViz")
        if self._preparing or self._changed:
            return Status(OK, "preparing the map and the goal")
        if self.refusal:
            return Status(ERROR, self.refusal)
        if not self.running:
            return self._verdict
        if topic := self.guard.silent_topic(now):
            return Status(ERROR, f"stopped: nothing is heard on {topic}; check the driver and the `base` parameter")
        if self.guard.active(Hazard.LIFTED, now):
            return Status(WARN, "stopped: a wheel is off the floor")
        return None

    def _ask(self, now: float) -> None:
        bumped, cliff = self.guard.take_reading(now)
        if cliff or (bumped and self._command[0] > 0.0):
            self._command = STOP
        reading = Reading(bumped, self.guard.odometry, cliff)
        self._deciding = self._worker.submit(self._decider.decide, reading, self.guard.displaced, self._resumed)
        self._asked_at, self._started_at = now, now if self._started_at is None else self._started_at
        self.guard.displaced = self._resumed = False

    def _collect(self) -> None:
        if self._deciding and self._deciding.done():
            self.decision, self._deciding = self._deciding.result(), None
            mode, current = self.decision.mode, not self._resumed
            self._command = self.decision.command if current else STOP
            if mode.final and current:
                self._end_trip(Status(OK if mode is Mode.ARRIVED else ERROR, mode.value))
        if self._preparing and self._preparing[0].done():
            (job, goal), self._preparing = self._preparing, None
            try:
                job.result()
            except InputError as error:
                self.refusal = str(error)
                self._end_trip(WAITING)
            else:
                self.goal, self.refusal, self._started_at = goal, None, None
                self._verdict = WAITING
                self.running |= self._automatic

    def _watch_while_idle(self) -> None:
        """Driven by someone else, the robot may have slipped or hit things that the filter was not told of."""
        if self.decision and self.guard.odometry:
            self.guard.displaced |= math.dist(self.guard.odometry[:2], self.decision.odometry[:2]) > UNWATCHED_MOTION
