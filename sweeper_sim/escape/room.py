"""One episode in the report's room."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from roomba_pomdp_node import Escaper
from roomba_pomdp_node.room import world
from roomba_pomdp_node.room.arena import arena_of, starts_in, transition
from roomba_pomdp_node.room.model import LIDAR_ERROR, bare_walls
from roomba_pomdp_node.room.world import Pose
from sweeper_sim.escape.record import Frame, record

OUTCOMES = {world.DOOR: "door", world.STAIRS: "stairs", 0: "timeout"}


class Episode(NamedTuple):
    outcome: str
    total_return: float  # undiscounted
    steps: int
    bumps: int  # charged contacts, the last one included


def run_episode(
    robot: Escaper,
    config: int,
    seed: int,
    *,
    noisy: bool = False,
    on_lattice: bool = False,
    lidar: bool = False,
    film: list[Frame] | None = None,
) -> Episode:
    """The world draws from its own stream, so a robot may be given the same seed."""
    layout, rng = world.layout_of(config), np.random.default_rng([seed, 1])
    arena = arena_of(layout, on_lattice)
    pose = world.pose_at(starts_in(arena, layout, 1, rng), 0)
    touching, total, bumps, steps, status = world.in_contact(arena.room, *pose[:2]), 0.0, 0, 0, 0
    record(film, 0.0, _with_heading(pose), robot)
    while steps < world.HORIZON and not status:
        speed, turn_rate = robot.act()
        if noisy:
            speed += rng.uniform(-world.SPEED_NOISE, world.SPEED_NOISE)
            turn_rate += rng.uniform(-world.TURN_NOISE, world.TURN_NOISE)
        pose, bumped, status = transition(arena, pose, speed, turn_rate)
        total, bumps = total + world.reward(touching, bumped, status), bumps + (bumped and not touching)
        touching, steps = bumped, steps + 1
        if not status:
            robot.observe(bumped, lidar=_measure(world.free_run(bare_walls(layout), pose, 1e3), rng) if lidar else None)
        record(film, steps * world.DT, _with_heading(pose), robot)
    return Episode(OUTCOMES[status], round(total, 6), steps, bumps)


def _measure(distance: float, rng: np.random.Generator) -> float:
    return max(rng.normal(distance, LIDAR_ERROR * max(distance, 0.01)), 0.0)


def _with_heading(pose: Pose) -> tuple[float, float, float]:
    return pose[0], pose[1], math.atan2(pose[3], pose[2])
