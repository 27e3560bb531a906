"""The report's two worlds: the continuous room, and the same room on its 50 x 50 x 20 lattice."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from roomba_pomdp_node.room import world
from roomba_pomdp_node.room.world import Layout, Pose, Room
from sweeper_common.arrays import Floats, compiled, inlined

PLACES, HEADINGS = 50, 20
LOWEST, SPACING = -30.0, 50.0 / (PLACES - 1)  # of both x and y
HEADING_SPACING = math.tau / (HEADINGS - 1)  # the first and last headings coincide
_COS, _SIN = (part(np.linspace(-math.pi, math.pi, HEADINGS)) for part in (np.cos, np.sin))


class Arena(NamedTuple):
    room: Room
    on_lattice: bool


def lattice_layout(layout: Layout) -> Layout:
    """Corners snap to the lattice and the robot's radius becomes one spacing, as in the authors' code.

    y = -5 lies half way between two rows, and goes up.
    """
    snapped = {
        name: tuple(
            LOWEST + SPACING * math.floor((value - LOWEST) / SPACING + 0.501) for value in getattr(layout, name)
        )
        for name in ("door", "stairs", "bounds", "corner")
    }
    return replace(layout, **snapped, radius=SPACING, corner_radius=math.sqrt(SPACING / 2))


@cache
def arena_of(layout: Layout, on_lattice: bool) -> Arena:
    return Arena(world.room_of(lattice_layout(layout) if on_lattice else layout), on_lattice)


@inlined
def lattice_index(pose: Pose) -> tuple[int, int, int]:
    column = min(max(round((pose[0] - LOWEST) / SPACING), 0), PLACES - 1)
    row = min(max(round((pose[1] - LOWEST) / SPACING), 0), PLACES - 1)
    return column, row, round((math.atan2(pose[3], pose[2]) + math.pi) / HEADING_SPACING)


@inlined
def lattice_pose(column: int, row: int, heading: int) -> Pose:
    return LOWEST + SPACING * column, LOWEST + SPACING * row, _COS[heading], _SIN[heading]


@inlined
def transition(arena: Arena, pose: Pose, speed: float, turn_rate: float) -> tuple[Pose, bool, int]:
    """Like `world.step`. On the lattice the status is decided before the pose is rounded, and the bumper after."""
    unhindered = world.moved(world.turned(pose, turn_rate), world.stride(speed))
    if world.in_the_open(arena.room, pose, unhindered):  # for one pose at a time, this short cut pays
        pose, bumped, status = unhindered, False, 0
    else:
        pose, bumped, status = world.step(arena.room, pose, speed, turn_rate)
    if arena.on_lattice:
        column, row, heading = lattice_index(pose)
        pose = lattice_pose(column, row, heading)
        bumped = world.in_contact(arena.room, pose[0], pose[1])
    return pose, bumped, status


def starts_in(arena: Arena, layout: Layout, count: int, rng: np.random.Generator) -> Floats:
    """Start poses [x, y, cos, sin; count]."""
    if not arena.on_lattice:
        return world.sample_starts(layout, count, rng)
    poses = world.sample_starts(lattice_layout(layout), count, rng)
    _snap(poses)
    return poses


@compiled
def _snap(poses: Floats) -> None:
    for i in range(poses.shape[1]):
        column, row, heading = lattice_index(world.pose_at(poses, i))
        poses[0, i], poses[1, i], poses[2, i], poses[3, i] = lattice_pose(column, row, heading)
