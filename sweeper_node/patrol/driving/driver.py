"""Takes the robot to one goal after another through Nav2, whatever Nav2 does."""

import math
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto

from sweeper_common.arrays import Point
from sweeper_node.patrol.driving.actions import Navigator, Pose, Request, State
from sweeper_node.patrol.perception.building import Building
from sweeper_node.patrol.settings import NodeSettings
from sweeper_node.patrol.status import Status, error, ok, warn

# Nav2's error codes that say nothing against the goal.
ROBOT_FAULTS = {
    101: "invalid controller",
    102: "TF error",
    201: "invalid planner",
    202: "TF error",
    203: "start outside the map",
    205: "start occupied",
    9001: "behaviour tree not loaded",
    9002: "TF error",
}
GOAL_FAULTS = {
    104: "patience exceeded",
    105: "no progress",
    106: "no valid control",
    204: "goal outside the map",
    206: "goal occupied",
    208: "no valid path",
}
SILENCE = 4.0  # seconds without feedback or motion, after which Nav2 has lost the goal
MOVED = 0.35  # metres that count as progress: more than a recovery's 0.3 m reverse
NEAR_ENOUGH = 0.35  # metres: Nav2's usual goal tolerance, and a little more
SLOWEST = 4.0  # times the expected length of a trip
LONGEST_REST = 3.0  # seconds between tries
HOPELESS = 5  # failures in a row


class Progress(Enum):
    UNDER_WAY = auto()
    ARRIVED = auto()
    FAILED = auto()  # the goal itself is to blame


@dataclass
class Trip:
    origin: Point
    goal: Pose
    request: Request
    seconds: float  # expected
    sent_at: float
    heard_at: float
    has_replaced: bool  # was another goal running when this one was sent?
    replies: int = 0


class Driver:
    """Call `watch` on every tick, then `go` or `halt`. `trouble` is why the robot is not simply driving."""

    def __init__(self, navigator: Navigator, settings: NodeSettings, counts: Counter[str]) -> None:
        self.settings = settings
        self.trouble: Status | None = None
        self._navigator, self._counts = navigator, counts
        self._trip: Trip | None = None
        self._now = self._moved_at = self._rest_until = self._yield_until = 0.0
        self._position = self._anchor = (math.inf, math.inf)
        self._building = Building()
        self._had_foreign_goal = False
        self._failures = 0
        self._unexplained: Pose | None = None

    def watch(self, now: float, position: Point, building: Building) -> None:
        self._now, self._position, self._building = now, position, building
        if not math.dist(position, self._anchor) < MOVED:
            self._anchor, self._moved_at = position, now
            if self._trip:
                self._failures, self.trouble = 0, None
        has_foreign_goal = self._navigator.has_foreign_goal()
        if has_foreign_goal and not self._had_foreign_goal:
            self._moved_at = now
        self._had_foreign_goal = has_foreign_goal
        # A server that dies leaves its last status standing, so a goal that goes nowhere stops counting.
        if has_foreign_goal and now - self._moved_at < self.settings.stall_timeout:
            self._yield()

    def go(self, goal: Pose, seconds: float) -> Progress:
        """Keep driving to `goal`, about `seconds` away. A different goal replaces the running one without a stop."""
        if self._building.in_keepout(goal.point):
            self.halt()
            self.trouble = error("the goal lies in a keepout zone")
            return Progress.FAILED
        if self._now < self._yield_until:
            self.trouble = ok("yielding to an operator")
        elif not self._navigator.is_ready():
            self._trip, self.trouble = None, warn("waiting for Nav2's navigate_to_pose action")
        elif self._trip and self._trip.goal == goal:
            return self._follow(self._trip)
        elif self._now >= self._rest_until:
            self._send(goal, seconds)
        return Progress.UNDER_WAY

    def halt(self) -> None:
        self._navigator.cancel()
        self._trip = None

    def _send(self, goal: Pose, seconds: float) -> None:
        last = self._trip
        if last is None or self._has_come_near(last):
            self._anchor, self._moved_at = self._position, self._now
        # A change of goal must not hide that Nav2 has answered none of them.
        heard_at = last.heard_at if last and not last.request.replies else self._now
        request = self._navigator.send(goal)
        self._trip = Trip(self._position, goal, request, seconds, self._now, heard_at, last is not None)
        self._counts["goals_sent"] += 1
        if not self._failures:
            self.trouble = None

    def _has_come_near(self, trip: Trip) -> bool:
        """That is progress too, however short the way was."""
        now, at_first = (math.dist(point, trip.goal.point) for point in (self._position, trip.origin))
        return now <= self.settings.goal_tolerance < at_first

    def _yield(self) -> None:
        self._trip, self._yield_until = None, self._now + self.settings.yield_time

    def _follow(self, trip: Trip) -> Progress:
        match trip.request.state:
            case State.RUNNING:
                return self._supervise(trip)
            case State.REJECTED:
                return self._retry("Nav2 rejects goals; is bt_navigator active?")
            case State.ABORTED:
                return self._judge_abort(trip)
            case State.CANCELED:  # not by us, since `halt` forgets the trip
                self._yield()
                return Progress.UNDER_WAY
        return self._judge_success(trip)

    def _supervise(self, trip: Trip) -> Progress:
        if trip.request.replies != trip.replies:
            trip.replies, trip.heard_at = trip.request.replies, self._now
        if self._now - max(trip.heard_at, self._moved_at) > SILENCE:
            return self._retry("Nav2 has stopped answering")
        if self._now > min(trip.sent_at + SLOWEST * trip.seconds, self._moved_at) + self.settings.stall_timeout:
            return self._give_up("Nav2 is taking too long to reach the goal")
        return Progress.UNDER_WAY

    def _judge_success(self, trip: Trip) -> Progress:
        if math.dist(self._position, trip.goal.point) <= max(self.settings.goal_tolerance, NEAR_ENOUGH):
            self._trip, self._failures, self.trouble = None, 0, None
            return Progress.ARRIVED
        if trip.has_replaced:
            # Nav2 replans once a second. If the old path runs out first, the new goal "succeeds" at the old one.
            self._trip = None
            self._send(trip.goal, trip.seconds)
            return Progress.UNDER_WAY
        # It also succeeds at the nearest point to a goal that it cannot reach.
        return self._give_up("Nav2 stopped short of the goal")

    def _judge_abort(self, trip: Trip) -> Progress:
        code = trip.request.error_code
        name = (ROBOT_FAULTS | GOAL_FAULTS).get(code)
        reason = f"Nav2 aborted the goal with code {code}" + (f" ({name})" if name else "")
        if code in ROBOT_FAULTS:
            return self._retry(reason)
        if code == 0:
            # So ends a goal that an operator replaced, one in the wrong frame, and every failure on Humble.
            reason = "Nav2 aborted the goal without a reason"
            if self._unexplained != trip.goal:
                self._unexplained = trip.goal
                return self._retry(reason)
        return self._give_up(reason)

    def _retry(self, reason: str) -> Progress:
        self.halt()
        self._failures += 1
        self._rest_until = self._now + min(self._failures, LONGEST_REST)
        if self._failures < HOPELESS:
            self.trouble = warn(reason)
        else:
            self.trouble = error(f"no goal can be reached: {reason}")
        return Progress.UNDER_WAY

    def _give_up(self, reason: str) -> Progress:
        self._retry(reason)
        self._counts["goals_failed"] += 1
        # Nav2 says "no valid path" just the same when it is the start that is blocked.
        return Progress.UNDER_WAY if self._building.obstruction(self._position) else Progress.FAILED
