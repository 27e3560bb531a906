"""A robot that drives shortest paths at a steady speed."""

import math

from sweeper_common.arrays import Mask, Point
from sweeper_common.floor import Floor
from sweeper_common.floor.paths import shortest_path

ROLLING_TURN = math.pi / 4  # radians that a base turns without slowing; the rest is turned on the spot


class Robot:
    def __init__(self, floor: Floor, start: Point) -> None:
        self.floor, self.position, self.heading = floor, start, 0.0
        self.metres, self._drivable = 0.0, floor.drivable
        self._corners: list[Point] = []  # the way ahead, last first
        self._spare = 0.0  # seconds left over on arrival, so that a goal between ticks costs no waiting

    @property
    def pose(self) -> tuple[float, float, float]:
        return *self.position, self.heading

    @property
    def arrived(self) -> bool:
        return not self._corners

    def drive_to(self, goal: Point) -> None:
        """Head for a goal, or for the nearest viewpoint if the goal is not drivable."""
        floor = self.floor
        if self._corners and self._corners[0] == goal:
            return
        start, end = self._drivable_cell(self.position), self._drivable_cell(goal)
        corners = shortest_path(self._drivable, start, end, floor.robot.diagonal_moves)
        self._corners = [floor.point(cell) for cell in corners[:0:-1].tolist() or [end]]

    def keep_to(self, drivable: Mask) -> None:
        """A door has moved. The robot stops until it is given a goal again."""
        self._drivable, self._corners = drivable, []

    def advance(self, seconds: float) -> None:
        robot, left = self.floor.robot, min(self._spare, seconds) + seconds
        moved = False
        while self._corners and left > 1e-9:
            (x, y), (to_x, to_y) = self.position, self._corners[-1]
            distance = math.hypot(to_x - x, to_y - y)
            if distance > 1e-9:
                moved, left = True, left - self._face(math.atan2(to_y - y, to_x - x), left)
                share = min(left * robot.speed / distance, 1.0)
                left, self.metres = left - share * distance / robot.speed, self.metres + share * distance
                self.position = x + share * (to_x - x), y + share * (to_y - y)
                if share < 1 - 1e-9:
                    break
            self.position = self._corners.pop()
        self._spare = left if moved and self.arrived else 0.0

    def _face(self, bearing: float, seconds: float) -> float:
        """Turn towards a bearing for at most `seconds`. Returns the time that it took."""
        turn, rate = math.remainder(bearing - self.heading, math.tau), self.floor.robot.turn_rate
        needed = max(abs(turn) - ROLLING_TURN, 0.0) / rate
        self.heading = bearing if needed <= seconds else self.heading + math.copysign(rate * seconds, turn)
        return min(needed, seconds)

    def _drivable_cell(self, point: Point) -> int:
        floor = self.floor
        for east, north in ((0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)):  # a taut path can clip a cell's corner
            cell = floor.cell(point[0] + east * floor.grid.resolution, point[1] + north * floor.grid.resolution)
            if self._drivable.flat[cell]:
                return cell
        return int(floor.viewpoints[floor.viewpoint_at(floor.cell(*point))])
