"""The L-shaped room of Colas and Zhang's "Escape Roomba" (2018): its shape, motion and rewards.

Metres, seconds and radians. The robot is its centre, confined to the room shrunk by its radius.
A heading is carried as (cos, sin) and `step` never branches, so loops over it compile to SIMD code.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sweeper_common.arrays import Floats, Point, inlined
from sweeper_common.errors import InputError

DT = 0.5
HORIZON = 100
MAX_SPEED, MAX_TURN_RATE = 10.0, 1.0
SPEED_NOISE, TURN_NOISE = 1.0, 0.25  # half-widths of the uniform noise of the report's Table II
STEP_REWARD, BUMP_REWARD, EXIT_REWARD = -0.1, -1.0, 10.0
DOOR, STAIRS = 1, -1  # the status that ends an episode; 0 while it runs
EPSILON = 1e-12

Pose = tuple[float, float, float, float]  # x, y, cos, sin
Box = tuple[float, float, float, float]  # x_min, y_min, x_max, y_max
Face = tuple[float, float, float, float]  # level, sign of the travel that hits it, from, to


@dataclass(frozen=True)
class Layout:
    """An L that opens to the south-east, with a door and stairs on its walls.

    `door` and `stairs` are stretches of wall, each a box of no width.
    """

    door: Box
    stairs: Box
    bounds: Box = (-25.0, -20.0, 15.0, 5.0)
    corner: Point = (-15.0, -5.0)  # juts into the room
    radius: float = 0.5
    corner_radius: float = 0.5

    @property
    def outline(self) -> list[Point]:
        """The six vertices, clockwise."""
        (west, south, east, north), (x, y) = self.bounds, self.corner
        return [(west, south), (west, north), (east, north), (east, y), (x, y), (x, south)]

    @property
    def door_centre(self) -> Point:
        return (self.door[0] + self.door[2]) / 2, (self.door[1] + self.door[3]) / 2


_EAST_WALL, _TOP_OF_WEST_WALL = (15.0, -5.0, 15.0, 5.0), (-25.0, -5.0, -25.0, 5.0)
LAYOUTS = {
    1: Layout(door=_EAST_WALL, stairs=(10.0, -5.0, 15.0, -5.0)),
    2: Layout(door=(-25.0, -20.0, -15.0, -20.0), stairs=_TOP_OF_WEST_WALL),
    3: Layout(door=_EAST_WALL, stairs=_TOP_OF_WEST_WALL),
}


def layout_of(config: int) -> Layout:
    """One of the report's three configurations."""
    if config not in LAYOUTS:
        raise InputError(f"config must be 1, 2 or 3, not {config!r}")
    return LAYOUTS[config]


class Room(NamedTuple):
    """A layout as the robot's centre meets it, in a form that compiled code takes."""

    x_faces: tuple[Face, Face, Face]  # lines of constant x
    y_faces: tuple[Face, Face, Face]
    corner: Point
    corner_radius: float
    door: Box
    stairs: Box
    door_centre: Point


def room_of(layout: Layout) -> Room:
    """Move every wall inwards by the robot's radius."""
    r, (x, y) = layout.radius, layout.corner
    west, south, east, north = (edge + r * sign for edge, sign in zip(layout.bounds, (1, 1, -1, -1), strict=True))

    def reach_of(stretch: Box) -> Box:
        x0, y0, x1, y1 = stretch
        across_x, across_y = EPSILON + r * (x0 == x1), EPSILON + r * (y0 == y1)
        return x0 - across_x, y0 - across_y, x1 + across_x, y1 + across_y

    def face(level: float, sign: float, low: float, high: float) -> Face:
        return level, sign, low - EPSILON, high + EPSILON

    return Room(
        x_faces=(face(east, 1.0, y + r, north), face(west, -1.0, south, north), face(x - r, 1.0, south, y)),
        y_faces=(face(north, 1.0, west, east), face(south, -1.0, west, x - r), face(y + r, -1.0, x, east)),
        corner=layout.corner,
        corner_radius=layout.corner_radius,
        door=reach_of(layout.door),
        stairs=reach_of(layout.stairs),
        door_centre=layout.door_centre,
    )


def sample_starts(layout: Layout, count: int, rng: np.random.Generator) -> Floats:
    """Poses [x, y, cos, sin; count], uniform over the floor and over headings."""
    r, (west, south, east, north), (x, y) = layout.radius, layout.bounds, layout.corner
    parts = np.array([(west + r, south + r, x - r, y), (west + r, y, x, north - r), (x, y + r, east - r, north - r)])
    sizes = parts[:, 2:] - parts[:, :2]
    areas = sizes.prod(axis=1)
    part = rng.choice(len(parts), count, p=areas / areas.sum())
    places = parts[part, :2] + sizes[part] * rng.random((count, 2))
    headings = rng.uniform(-math.pi, math.pi, count)
    return np.array([places[:, 0], places[:, 1], np.cos(headings), np.sin(headings)])


@inlined
def clip(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@inlined
def _on_face(face: Face, across: float, along: float) -> bool:
    return (abs(across - face[0]) <= EPSILON) & (along > face[2]) & (along < face[3])


@inlined
def in_contact(room: Room, x: float, y: float) -> bool:
    """The bumper. It ignores the heading, and the jutting corner does not trigger it."""
    (a, b, c), (d, e, f) = room.x_faces, room.y_faces
    return (
        _on_face(a, x, y) | _on_face(b, x, y) | _on_face(c, x, y)
        | _on_face(d, y, x) | _on_face(e, y, x) | _on_face(f, y, x)
    )  # fmt: skip


@inlined
def _cut_short(reach: float, face: Face, across: float, along: float, inverse: float, drift: float) -> float:
    """`reach`, or less if the face is in the way. `inverse` is 1 / the heading's part across the face."""
    level, sign, low, high = face
    distance = (level - across) * inverse
    meets = along + distance * drift
    hit = (inverse * sign > 0.0) & ((level - across) * sign >= -EPSILON) & (meets >= low) & (meets <= high)
    return distance if hit & (distance < reach) else reach


@inlined
def free_run(room: Room, pose: Pose, reach: float) -> float:
    """How far the centre gets along its heading, up to `reach`."""
    x, y, cos, sin = pose
    (a, b, c), (d, e, f) = room.x_faces, room.y_faces
    per_x, per_y = 1.0 / cos, 1.0 / sin
    reach = _cut_short(reach, a, x, y, per_x, sin)
    reach = _cut_short(reach, b, x, y, per_x, sin)
    reach = _cut_short(reach, c, x, y, per_x, sin)
    reach = _cut_short(reach, d, y, x, per_y, cos)
    reach = _cut_short(reach, e, y, x, per_y, cos)
    reach = _cut_short(reach, f, y, x, per_y, cos)

    dx, dy, radius = room.corner[0] - x, room.corner[1] - y, room.corner_radius
    ahead, aside = dx * cos + dy * sin, dx * sin - dy * cos
    to_corner = ahead - math.sqrt(abs(radius * radius - aside * aside))
    reach = to_corner if (ahead > 0.0) & (abs(aside) < radius) & (to_corner < reach) else reach
    # In the authors' simulator the corner holds the robot until it faces north-west.
    held = (abs(dx * dx + dy * dy - radius * radius) <= 2 * radius * EPSILON) & ((cos > 0.0) | (sin < 0.0))
    return 0.0 if held | (reach < 0.0) else reach


@inlined
def _inside(box: Box, x: float, y: float) -> bool:
    return (x >= box[0]) & (y >= box[1]) & (x <= box[2]) & (y <= box[3])


@inlined
def _sine(angle: float) -> float:
    """Good to 1e-13 for one step's turn of up to 0.5 rad. Unlike `math.sin`, it vectorises."""
    q = angle * angle
    return angle * (1 + q * (-1 / 6 + q * (1 / 120 + q * (-1 / 5040 + q * (1 / 362880 - q * (1 / 39916800))))))


@inlined
def turned(pose: Pose, turn_rate: float) -> Pose:
    x, y, cos, sin = pose
    turn_sin = _sine(clip(turn_rate, -MAX_TURN_RATE, MAX_TURN_RATE) * DT)
    turn_cos = math.sqrt(1.0 - turn_sin * turn_sin)
    return x, y, cos * turn_cos - sin * turn_sin, sin * turn_cos + cos * turn_sin


@inlined
def stride(speed: float) -> float:
    return clip(speed, 0.0, MAX_SPEED) * DT


@inlined
def moved(pose: Pose, distance: float) -> Pose:
    x, y, cos, sin = pose
    return x + distance * cos, y + distance * sin, cos, sin


@inlined
def in_the_open(room: Room, start: Pose, end: Pose) -> bool:
    """Do both poses, and so the line between, lie well inside one arm of the L?"""
    (east, west, inner_x), (north, south, inner_y) = room.x_faces, room.y_faces
    low_x, high_x = min(start[0], end[0]) - 1e-9, max(start[0], end[0]) + 1e-9
    low_y, high_y = min(start[1], end[1]) - 1e-9, max(start[1], end[1]) + 1e-9
    inside = (low_x > west[0]) & (high_x < east[0]) & (low_y > south[0]) & (high_y < north[0])
    return inside & ((high_x < inner_x[0]) | (low_y > inner_y[0]))


@inlined
def step(room: Room, pose: Pose, speed: float, turn_rate: float) -> tuple[Pose, bool, int]:
    """Turn, then drive straight and stop dead at the first wall. Returns (pose, bumped, status)."""
    pose = turned(pose, turn_rate)
    x, y, cos, sin = moved(pose, free_run(room, pose, stride(speed)))
    bumped = in_contact(room, x, y)
    at_door, at_stairs = bumped & _inside(room.door, x, y), bumped & _inside(room.stairs, x, y)
    return (x, y, cos, sin), bumped, DOOR if at_door else STAIRS if at_stairs else 0


@inlined
def reward(was_touching: bool, bumped: bool, status: int) -> float:
    """Only a fresh contact is charged, and the door and the stairs count as walls."""
    return STEP_REWARD + (BUMP_REWARD if bumped > was_touching else 0.0) + EXIT_REWARD * status


@inlined
def pose_at(poses: Floats, index: int) -> Pose:
    return poses[0, index], poses[1, index], poses[2, index], poses[3, index]
