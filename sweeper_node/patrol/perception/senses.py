"""Collects what the robot has seen since the sweeper last heard from it."""

from collections import Counter
from functools import partial

import numpy as np

from sweeper_common.arrays import Floats, Mask, Point
from sweeper_common.floor import Floor
from sweeper_common.floor.sight import ALL_ROUND, Sensor, sees_each
from sweeper_common.maps import Grid
from sweeper_node.patrol.driving.actions import Pose
from sweeper_node.patrol.perception.doors import Doors
from sweeper_node.patrol.perception.objects import KnownObjects
from sweeper_node.patrol.settings import NodeSettings

MOST_EVENTS = 500  # per observation
SURE_VIEW = 0.8  # within this share of its range and angle, the detector can be relied on


class Senses:
    """Points are [n, (x, y, weight)] in the global frame. `grid` is the map's extent, once there is a map."""

    def __init__(self, settings: NodeSettings, counts: Counter[str]) -> None:
        self.settings, self._counts = settings, counts
        self.objects, self.doors = KnownObjects(), Doors()
        self.grid: Grid | None = None
        self._events: list[list[float]] = []
        self._people: list[Point] = []
        self._heard_at = 0.0
        self._reports_every_frame = False

    def hear_detector(self, now: float, *, is_empty: bool) -> None:
        """Only a detector that reports every frame ever says that it sees nothing."""
        self._heard_at = now
        self._reports_every_frame |= is_empty

    def is_blind(self, now: float) -> bool:
        return self._reports_every_frame and now - self._heard_at > self.settings.detector_timeout

    def add_detections(self, points: Floats) -> None:
        self._add(self.objects.merge(self._on_the_map(points), self.settings.merge_radius))

    def add_event(self, points: Floats) -> None:
        """For an operator's click, which never repeats an earlier one."""
        self._add(self._on_the_map(points))

    def add_people(self, points: Floats) -> None:
        self._people = [(x, y) for x, y, _ in self._on_the_map(points).tolist()]

    def collect(self) -> tuple[list[Point], list[float], list[Point]]:
        """The new events, their weights, and the people in the latest frame."""
        events, people, self._events, self._people = self._events, self._people, [], []
        return [(x, y) for x, y, _ in events], [weight for *_, weight in events], people

    def watch(self, floor: Floor, pose: Pose, seconds: float) -> None:
        """The detector has been looking from `pose` for `seconds`."""
        self.objects.watch(seconds, self.settings.detector_timeout, partial(in_plain_view, floor, pose))

    def _add(self, events: Floats) -> None:
        room = MOST_EVENTS - len(self._events)
        self._events += events[:room].tolist()
        self._counts["dropped_in_flood"] += len(events[room:])

    def _on_the_map(self, points: Floats) -> Floats:
        is_on = np.array([bool(self.grid and self.grid.contains(x, y)) for x, y, _ in points.tolist()], bool)
        self._counts["dropped_off_map"] += len(points) - int(is_on.sum())
        return np.asarray(points[is_on])


def in_plain_view(floor: Floor, pose: Pose, points: Floats) -> Mask:
    reach, half_angle = floor.sensor
    sensor = Sensor(SURE_VIEW * reach, half_angle if half_angle >= ALL_ROUND else SURE_VIEW * half_angle)
    is_seen: Mask = np.hypot(*(points - pose.point).T) <= floor.robot.sensor_range
    cells = np.array([floor.cell(x, y) for x, y in points[is_seen]], np.int64)
    is_seen[is_seen] = sees_each(
        floor.free, sensor, floor.cell(*pose.point), pose.heading - floor.grid.origin[2], cells
    )
    return is_seen
