"""A stand-in for Nav2's navigate_to_pose server. It drives the simulator's robot, and misbehaves as Jazzy's does."""

import math
from collections import deque
from dataclasses import dataclass

from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionServer, CancelResponse, GoalResponse

from sweeper_common.ros.messages import from_pose


@dataclass(frozen=True)
class Fate:
    """The robot stands for `delay` seconds. Then the goal is aborted with `code`, or driven to within `gap`."""

    delay: float = 0.0
    code: int | None = None
    gap: float = 0.25
    reverse: float = 0.0
    feedback: bool = True


ORDINARY = Fate()
INSIDE_THE_OUTER_WALL = Fate(gap=0.76)  # the planner's tolerance and the goal checker's, added up
INSIDE_A_PILLAR = Fate(27, 104)
OFF_THE_MAP = Fate(0, 204)
UNREACHABLE = START_INSIDE_AN_OBSTACLE = Fate(17.5, 208, reverse=0.3)
START_IN_THE_INSCRIBED_BAND = Fate(23)
WRONG_FRAME = UNEXPLAINED = Fate(0, 0)
NO_RESULT = Fate(math.inf)
LOST = Fate(math.inf, feedback=False)


@dataclass
class Goal:
    handle: object
    pose: tuple
    fate: Fate
    accepted_at: float
    stale_path: tuple | None  # the end of the replaced goal's path
    ending: str | None = None  # the name of the goal handle's method: succeed, abort or canceled
    code: int = 0

    @property
    def point(self):
        return self.pose[:2]


class Nav2StandIn:
    """`goals` lists every accepted goal. Each takes its fate from `script`, else `always`, else the robot's floor."""

    def __init__(self, probe, robot):
        self.robot, self.time = robot, 0.0
        self.goals, self.script, self.always = [], deque(), None
        self.is_active, self.rejections = True, 0
        self.replanning_delay = 0.0  # up to 1 s with the default behaviour tree
        self.feedback_period, self.result_timeout = 0.0, 2.0  # in simulated and in real seconds
        self.current, self._feedback_due = None, 0.0
        self._probe, self._server = probe, None

    def start(self):
        self._server = ActionServer(
            self._probe,
            NavigateToPose,
            "navigate_to_pose",
            self._deliver_result,
            goal_callback=self._admit,
            handle_accepted_callback=self._begin,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            result_timeout=self.result_timeout,
        )

    def crash(self):
        """Vanish without a word about the running goal."""
        self._server.destroy()
        self._server = self.current = None

    def step(self, seconds):
        self.time += seconds
        if not (goal := self.current):
            return
        if goal.handle.is_cancel_requested:
            self.end("canceled")
            return
        if goal.fate.feedback and self.time >= self._feedback_due:
            self._feedback_due = self.time + self.feedback_period
            goal.handle.publish_feedback(NavigateToPose.Feedback(distance_remaining=0.0))  # never to be trusted
        if self.time - goal.accepted_at < goal.fate.delay:
            return
        if goal.fate.code is not None:
            self._reverse(goal.fate.reverse)
            self.end("abort", goal.fate.code)
            return
        is_replanned = self.time - goal.accepted_at > self.replanning_delay
        target = goal.point if is_replanned else goal.stale_path or goal.point
        if math.dist(self.robot.position, target) <= goal.fate.gap:
            self.end("succeed")
        else:
            self.robot.drive_to(target)
            self.robot.advance(seconds)
            if self.robot.arrived:
                self.end("succeed")

    def end(self, ending, code=0):
        goal, self.current = self.current, None
        goal.ending, goal.code = ending, code
        goal.handle.execute()

    def _admit(self, _):
        self.rejections += not self.is_active
        return GoalResponse.ACCEPT if self.is_active else GoalResponse.REJECT

    def _begin(self, handle):
        stale_path = self.current and self.current.point
        if self.current:
            self.end("abort")  # even if its cancellation was already asked for
        stamped = handle.request.pose
        pose = from_pose(stamped.pose)
        fate = self.script.popleft() if self.script else self.always or self._natural_fate(stamped.header, pose)
        self.current = Goal(handle, pose, fate, self.time, stale_path)
        self.goals.append(self.current)

    def _natural_fate(self, header, pose):
        floor, point = self.robot.floor, pose[:2]
        if header.frame_id != "map":
            return WRONG_FRAME
        if not floor.grid.contains(*point):
            return OFF_THE_MAP
        if not floor.free.flat[floor.cell(*self.robot.position)]:
            return START_INSIDE_AN_OBSTACLE
        if not floor.free.flat[floor.cell(*point)]:
            return INSIDE_A_PILLAR
        is_cut_off = floor.fits.flat[floor.cell(*point)] and not floor.drivable.flat[floor.cell(*point)]
        return UNREACHABLE if is_cut_off else ORDINARY

    def _reverse(self, metres):
        x, y, heading = self.robot.pose
        behind = x - metres * math.cos(heading), y - metres * math.sin(heading)
        if self.robot.floor.drivable.flat[self.robot.floor.cell(*behind)]:
            self.robot.position = behind

    def _deliver_result(self, handle):
        goal = next(goal for goal in reversed(self.goals) if goal.handle is handle)
        getattr(handle, goal.ending)()
        goal.handle = None
        return NavigateToPose.Result(error_code=goal.code)
