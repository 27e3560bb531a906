"""Random changes to the phases of a guide, made in place."""

from __future__ import annotations

import math

import numpy as np

from roomba_pomdp_node.room import world
from roomba_pomdp_node.room.guide import PHASE_LENGTH, Guide
from roomba_pomdp_node.room.route import head_for_door
from roomba_pomdp_node.room.world import Pose, Room
from sweeper_common.arrays import compiled


@compiled
def _put(guide: Guide, cursor: int, speed: float, turn_rate: float) -> None:
    """Store a command, rounded so that guide files stay small."""
    guide.speed[cursor] = round(world.clip(speed, 0.0, world.MAX_SPEED) * 8) / 8
    guide.turn_rate[cursor] = round(world.clip(turn_rate, -world.MAX_TURN_RATE, world.MAX_TURN_RATE) * 128) / 128


@compiled
def _copy(guide: Guide, source: int, target: int) -> None:
    guide.speed[target], guide.turn_rate[target] = guide.speed[source], guide.turn_rate[source]
    guide.link[target] = guide.link[source]


@compiled
def _insert(guide: Guide, cursor: int, end: int, speed: float, turn_rate: float) -> None:
    for later in range(end - 1, cursor, -1):
        _copy(guide, later - 1, later)
    _put(guide, cursor, speed, turn_rate)


@compiled
def mutate(room: Room, guide: Guide, cursor: int, pose: Pose) -> None:
    """Make one random change at `cursor`, where some episode stood at `pose`."""
    random = np.random.random
    end = cursor - cursor % PHASE_LENGTH + PHASE_LENGTH
    speed, turn_rate = guide.speed[cursor], guide.turn_rate[cursor]
    nudge = np.random.standard_normal() * (0.05, 0.2, 0.7)[int(3 * random())]
    run_end = min(end, cursor + (1, 1, 2, 3, PHASE_LENGTH)[int(5 * random())])
    side, pace = math.copysign(world.MAX_TURN_RATE, nudge), world.MAX_SPEED * world.clip(3 * random() - 1, 0.0, 1.0)
    kind = 100 * random()
    if kind < 27:  # bend
        for at in range(cursor, run_end):
            _put(guide, at, guide.speed[at], guide.turn_rate[at] + nudge)
    elif kind < 42:  # turn earlier or later, to the same final heading
        other = min(cursor + 1 + int(3 * random()), end - 1)
        _put(guide, cursor, speed, turn_rate + nudge)
        _put(guide, other, guide.speed[other], guide.turn_rate[other] + turn_rate - guide.turn_rate[cursor])
    elif kind < 57:  # change pace
        for at in range(cursor, run_end):
            _put(guide, at, pace if kind < 50 else guide.speed[at] + world.MAX_SPEED * nudge, guide.turn_rate[at])
    elif kind < 67:  # overwrite with a straight run or a full turn
        for at in range(cursor, run_end):
            _put(guide, at, world.MAX_SPEED if kind < 62 else pace, 0.0 if kind < 62 else side)
    elif kind < 82:  # splice in a turn, or repeat the command
        for _ in range(1 + int(6 * random() ** 3)):
            _insert(guide, cursor, end, pace if kind < 77 else speed, side if kind < 77 else turn_rate)
    elif kind < 91:  # drop the command
        for at in range(cursor, end - 1):
            _copy(guide, at + 1, at)
    else:  # do what the controller would, were the pose known
        for at in range(cursor, end):
            speed, turn_rate = head_for_door(room, pose)
            _put(guide, at, speed, turn_rate)
            after, _, status = world.step(room, pose, speed, turn_rate)
            pose = pose if status else after


@compiled
def relink(guide: Guide, cursor: int, first_own: int) -> None:
    """Lead to a later phase, or to a finished one before `first_own`. A loop would tie one phase to two jobs."""
    end = cursor - cursor % PHASE_LENGTH + PHASE_LENGTH
    low, high = (end, len(guide.link)) if np.random.random() < 0.5 and end < len(guide.link) else (0, first_own)
    target = np.random.randint(low // PHASE_LENGTH, high // PHASE_LENGTH) * PHASE_LENGTH
    if guide.touching[target] != guide.touching[cursor]:
        guide.link[cursor] = target


@compiled
def copy_phase(guide: Guide, source: int, target: int) -> None:
    for position in range(PHASE_LENGTH):
        _copy(guide, source + position, target + position)


@compiled
def improvise(guide: Guide, entry: int) -> None:
    """Overwrite a phase with a random manoeuvre: turn, run, turn, and run on."""
    cursor, end = entry, entry + PHASE_LENGTH
    for _ in range(2):
        angle = np.random.standard_normal() * (0.3 if np.random.random() < 0.5 else 1.5)
        speed = world.MAX_SPEED if np.random.random() < 0.6 else 0.0
        while abs(angle) > 0.01 and cursor < end:
            turn_rate = world.clip(angle / world.DT, -world.MAX_TURN_RATE, world.MAX_TURN_RATE)
            angle -= turn_rate * world.DT
            _put(guide, cursor, speed if abs(angle) > 0.01 else world.MAX_SPEED, turn_rate)
            cursor += 1
        for at in range(cursor, end):
            _put(guide, at, world.MAX_SPEED, 0.0)
        cursor += np.random.randint(6)
