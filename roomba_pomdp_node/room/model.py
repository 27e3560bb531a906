"""The room's motion and sensors, for the particle filter."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from roomba_pomdp_node.core.controller import Command
from roomba_pomdp_node.core.particles import ParticleFilter
from roomba_pomdp_node.room import world
from roomba_pomdp_node.room.arena import Arena, arena_of, starts_in, transition
from roomba_pomdp_node.room.guide import NOISE_PERIOD, command_noise
from roomba_pomdp_node.room.world import Layout, Room
from sweeper_common.arrays import Floats, Mask, compiled

STATUS = 4  # the row after the pose
LIDAR_ERROR = 0.1  # standard deviation, as a share of the range


class Step(NamedTuple):
    command: Command
    bumped: bool
    lidar: float | None = None  # if given, it is used in place of the bumper


class RoomModel:
    """`noise` scales the report's command noise. The belief keeps at least `fewest` particles.

    With `late_endings`, as in the authors' filter, a particle that has just left the room lives one step more.
    """

    def __init__(
        self, layout: Layout, on_lattice: bool, noise: float, fewest: int, late_endings: bool, rng: np.random.Generator
    ) -> None:
        self.layout, self.arena, self.rng = layout, arena_of(layout, on_lattice), rng
        self._noise = noise * command_noise(True, rng)
        self._fewest, self._late_endings = fewest, late_endings

    def anywhere(self, count: int) -> Floats:
        return np.vstack([starts_in(self.arena, self.layout, count, self.rng), np.zeros(count)])

    def belief(self, count: int) -> ParticleFilter[Step]:
        return ParticleFilter(self, self.anywhere(count), self.rng)

    def propagate(self, particles: Floats, evidence: Step) -> Floats:
        running = particles[STATUS] == 0
        bumped = _move(self.arena, particles, evidence.command, self._noise, int(self.rng.integers(NOISE_PERIOD)))
        if not self._late_endings:
            running &= particles[STATUS] == 0
        if evidence.lidar is None:
            return np.asarray(running & (bumped == evidence.bumped), float)
        expected = lidar_ranges(bare_walls(self.layout), particles)
        sd = LIDAR_ERROR * expected.clip(min=0.01)
        return np.asarray(running * np.exp(-0.5 * ((evidence.lidar - expected) / sd) ** 2) / sd)

    def allot(self, particles: Floats, weights: Floats) -> tuple[Floats, int]:
        return weights, max(int(np.count_nonzero(weights)), self._fewest)

    def roughen(self, particles: Floats) -> None:
        """Command noise parts the copies soon enough."""


def bare_walls(layout: Layout) -> Room:
    """The room as a ray meets it."""
    return arena_of(replace(layout, radius=0.0, corner_radius=0.0), False).room


@compiled
def lidar_ranges(walls: Room, poses: Floats) -> Floats:
    ranges = np.empty(poses.shape[1])
    for i in range(len(ranges)):
        ranges[i] = world.free_run(walls, world.pose_at(poses, i), 1e3)
    return ranges


@compiled
def _move(arena: Arena, particles: Floats, command: Command, noise: Floats, offset: int) -> Mask:
    bumped = np.zeros(particles.shape[1], np.bool_)
    for i in range(len(bumped)):
        luck = (offset + i) & (NOISE_PERIOD - 1)
        speed, turn_rate = command[0] + noise[0, luck], command[1] + noise[1, luck]
        pose, bumped[i], status = transition(arena, world.pose_at(particles, i), speed, turn_rate)
        particles[0, i], particles[1, i], particles[2, i], particles[3, i] = pose
        particles[STATUS, i] = particles[STATUS, i] or status
    return bumped
