"""The sweep itself: tell the sweeper what was seen, ask it where to go, and drive there."""

import math

from sweeper_common.arrays import Point
from sweeper_common.floor import Floor
from sweeper_node import Sweeper
from sweeper_node.patrol.driving.actions import Pose
from sweeper_node.patrol.driving.chores import Chores
from sweeper_node.patrol.driving.driver import Driver, Progress
from sweeper_node.patrol.planner import Planner
from sweeper_node.patrol.settings import NodeSettings
from sweeper_node.patrol.status import Status, ok


class Sweeping:
    """`goal` faces along the direction of travel, so that Nav2 has no turn to make on arrival."""

    def __init__(self, settings: NodeSettings, planner: Planner, driver: Driver, chores: Chores) -> None:
        self.settings = settings
        self.goal: Pose | None = None
        self.failed_goal: Pose | None = None
        self._planner, self._driver, self._chores = planner, driver, chores
        self._seconds = 0.0
        self._is_near = self._has_arrived = False

    def has_just_come_near(self, pose: Pose) -> bool:
        """If so, the next goal is wanted now, before Nav2 slows down for this one."""
        was_near = self._is_near
        self._is_near = bool(self.goal and math.dist(pose.point, self.goal.point) <= self.settings.goal_tolerance)
        self._has_arrived &= self._is_near
        return self._is_near and not was_near

    def choose(self, sweeper: Sweeper, pose: Pose) -> None:
        point = sweeper.goal()
        self._seconds = sweeper.travel_time(point)
        if self.goal and self.goal.point == point:
            return
        # With nowhere to go, the sweeper gives the robot's own position. A viewpoint is a goal even then, so that
        # Nav2's answer clears an old error.
        if point == pose.point and point != _nearest_viewpoint(sweeper.floor, point):
            self.goal = None
            return
        if self.goal and self._is_near and self.settings.wait_at == "goal":
            self._chores.add(self.goal.point, self.goal, 0.0)
        self.goal, self._has_arrived = Pose(*point, sweeper.arrival_heading()), False
        self.has_just_come_near(pose)

    def add_chores(self, sweeper: Sweeper, events: list[Point]) -> None:
        """The robot stops at the viewpoint nearest to each event, facing it."""
        for x, y in events if self.settings.wait_at == "event" else ():
            stop = _nearest_viewpoint(sweeper.floor, (x, y))
            self._chores.add((x, y), Pose(*stop, math.atan2(y - stop[1], x - stop[0])), sweeper.travel_time(stop))

    def step(self) -> Status:
        goal = self.goal
        if goal is None:
            self._driver.halt()
        elif not self._has_arrived:
            progress = self._driver.go(goal, self._seconds)
            self._has_arrived = progress is Progress.ARRIVED
            if progress is Progress.FAILED:
                self._planner.tell(lambda sweeper: sweeper.postpone(goal.point))
                self.goal, self.failed_goal = None, goal
        return self._driver.trouble or ok("sweeping")


def _nearest_viewpoint(floor: Floor, point: Point) -> Point:
    return floor.point(floor.viewpoints[floor.viewpoint_at(floor.cell(*point))])
