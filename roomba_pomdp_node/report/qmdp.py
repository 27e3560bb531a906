"""QMDP on the lattice (the report's Equation 1): the value of each action, were the pose known from then on."""

from __future__ import annotations

from functools import cache

import numpy as np
from scipy import ndimage

from roomba_pomdp_node.room import world
from roomba_pomdp_node.room.arena import (
    HEADINGS,
    LOWEST,
    PLACES,
    SPACING,
    Arena,
    arena_of,
    lattice_index,
    lattice_layout,
    lattice_pose,
    transition,
)
from roomba_pomdp_node.room.world import Layout
from sweeper_common.arrays import Floats, Ints, Mask, compiled

DISCOUNT, SWEEPS, TOLERANCE = 0.95, 20, 1e-3


def nine_actions(slowest: float = 0.0) -> Floats:
    """[action, (speed, turn rate)]."""
    return np.array([(speed, turn_rate) for speed in (slowest, 5.0, 10.0) for turn_rate in (-1.0, 0.0, 1.0)])


def on_floor(layout: Layout) -> Mask:
    """[column, row]: where on the lattice the robot's centre can be."""
    snapped = lattice_layout(layout)
    (west, south, east, north), corner = snapped.bounds, snapped.corner
    x, y = LOWEST + SPACING * np.indices((PLACES, PLACES))
    half = SPACING / 2
    inside = (x > west + half) & (x < east - half) & (y > south + half) & (y < north - half)
    return np.asarray(inside & ((x < corner[0] - half) | (y > corner[1] + half)))


@cache
def alpha_vectors(layout: Layout) -> Floats:
    """[column, row, heading, action]. A place off the floor takes the values of the nearest on it."""
    rewards, successors, running = _tabulate(arena_of(layout, True), nine_actions())
    alpha = np.zeros_like(rewards)
    for _ in range(SWEEPS):
        before, alpha = alpha, rewards + DISCOUNT * running * alpha.max(axis=-1).ravel()[successors]
        if np.abs(alpha - before).max() < TOLERANCE:
            break
    columns, rows = ndimage.distance_transform_edt(~on_floor(layout), return_distances=False, return_indices=True)
    return np.asarray(alpha[columns, rows])


@cache
def best_actions(layout: Layout) -> Ints:
    """[column, row, heading]."""
    return np.asarray(alpha_vectors(layout).argmax(axis=-1), np.int8)


@compiled
def mean_values(alpha: Floats, poses: Floats) -> Floats:
    """Each action's value, averaged over the poses."""
    total = np.zeros(alpha.shape[-1])
    for i in range(poses.shape[1]):
        values = alpha[lattice_index(world.pose_at(poses, i))]
        for action in range(len(total)):
            total[action] += values[action] / poses.shape[1]
    return total


@compiled
def _tabulate(arena: Arena, actions: Floats) -> tuple[Floats, Ints, Floats]:
    shape = PLACES, PLACES, HEADINGS, len(actions)
    rewards, successors, running = np.empty(shape), np.empty(shape, np.int64), np.empty(shape)
    for entry in np.ndindex(shape):
        pose = lattice_pose(entry[0], entry[1], entry[2])
        after, bumped, status = transition(arena, pose, actions[entry[3], 0], actions[entry[3], 1])
        column, row, heading = lattice_index(after)
        rewards[entry] = world.reward(world.in_contact(arena.room, pose[0], pose[1]), bumped, status)
        successors[entry], running[entry] = (column * PLACES + row) * HEADINGS + heading, status == 0
    return rewards, successors, running
