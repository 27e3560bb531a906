"""Hill climbing on some phases of a guide, on a sample of poses."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from roomba_pomdp_node.room import world
from roomba_pomdp_node.room.guide import Guide, advance, noise_index, play
from roomba_pomdp_node.room.world import Room
from roomba_pomdp_node.training.mutations import mutate, relink
from sweeper_common.arrays import Floats, Ints, compiled

HEAT = 128  # episodes in the first heat of a race; a sample is a whole number of heats
LONGEST_TRACE, PATIENCE = 40, 45  # steps


class Task(NamedTuple):
    """What a guide is trained for."""

    room: Room
    noise: Floats


@compiled
def trace(task: Task, guide: Guide, poses: Floats, episode: int, cursor: int, cursors: Ints, path: Floats) -> int:
    """Play one episode, writing the cursor and pose before each step. Returns how many were written."""
    pose = world.pose_at(poses, episode)
    for time in range(len(cursors)):
        cursors[time] = cursor
        path[0, time], path[1, time], path[2, time], path[3, time] = pose
        luck = noise_index(episode, time)
        speed, turn_rate = guide.speed[cursor] + task.noise[0, luck], guide.turn_rate[cursor] + task.noise[1, luck]
        pose, bumped, status = world.step(task.room, pose, speed, turn_rate)
        if status:
            return time + 1
        cursor = advance(guide, cursor, bumped)
    return len(cursors)


@compiled
def race(task: Task, guide: Guide, poses: Floats, cursor: int, rival: Floats, returns: Floats) -> bool:
    """Does the guide beat the `rival` returns on average? If so, `returns` holds its own.

    Most candidates are bad, so the race stops as soon as the paired differences say so.
    """
    count, total, squares = len(rival), 0.0, 0.0
    first = HEAT * np.random.randint(count // HEAT)
    for done in range(HEAT, count + 1, HEAT):
        heat = play(task.room, guide, poses, (first, first + HEAT), cursor, task.noise, PATIENCE)
        for i in range(HEAT):
            returns[first + i] = heat[i]
            total += heat[i] - rival[first + i]
            squares += (heat[i] - rival[first + i]) ** 2
        doubt = 0.8 * math.sqrt(max(squares - total * total / done, 0.0) * (1.0 - done / count))
        if total + doubt <= 0.0:
            return False
        first = (first + HEAT) % count
    return True


@compiled
def climb(task: Task, guide: Guide, poses: Floats, entry: int, first_own: int, trials: int, seed: int) -> None:
    """Improve, in place, the phases from cursor `first_own` on, for episodes that start at cursor `entry`."""
    np.random.seed(seed)
    count, size = poses.shape[1], len(guide.link)
    best = play(task.room, guide, poses, (0, count), entry, task.noise, PATIENCE)
    returns = np.empty(count)
    cursors, path = np.empty(LONGEST_TRACE, np.int64), np.empty((4, LONGEST_TRACE))
    speed, turn_rate, link = guide.speed.copy(), guide.turn_rate.copy(), guide.link.copy()
    for _ in range(trials):
        # Changes go where episodes spend their steps, and the worse of two episodes has first call.
        one, other = np.random.randint(count), np.random.randint(count)
        length = trace(task, guide, poses, one if best[one] < best[other] else other, entry, cursors, path)
        changes = 1 if np.random.random() < 0.7 else 2
        for _ in range(2 * length):
            time = np.random.randint(length)
            if changes and cursors[time] >= first_own:
                if np.random.random() < 0.85:
                    mutate(task.room, guide, cursors[time], world.pose_at(path, time))
                else:
                    relink(guide, cursors[time], first_own)
                changes -= 1
        if race(task, guide, poses, entry, best, returns):
            best, returns = returns, best
            for at in range(first_own, size):
                speed[at], turn_rate[at], link[at] = guide.speed[at], guide.turn_rate[at], guide.link[at]
        else:
            for at in range(first_own, size):
                guide.speed[at], guide.turn_rate[at], guide.link[at] = speed[at], turn_rate[at], link[at]


@compiled
def best_entry(task: Task, guide: Guide, poses: Floats, entry: int, candidates: Ints, seed: int) -> int:
    """Of `entry` and the candidate cursors, the one from which these poses do best."""
    np.random.seed(seed)
    best = play(task.room, guide, poses, (0, poses.shape[1]), entry, task.noise, PATIENCE)
    returns = np.empty(len(best))
    for candidate in candidates:
        if race(task, guide, poses, candidate, best, returns):
            entry, best, returns = candidate, returns, best
    return entry


@compiled
def links_taken(task: Task, guide: Guide, poses: Floats, entry: int) -> Ints:
    """[flip, episode]: the cursor at which the bumper flipped, or -1 once the episode is over."""
    taken = np.full((LONGEST_TRACE, poses.shape[1]), -1)
    cursors, path = np.empty(LONGEST_TRACE, np.int64), np.empty((4, LONGEST_TRACE))
    for episode in range(poses.shape[1]):
        flips = 0
        for time in range(1, trace(task, guide, poses, episode, entry, cursors, path)):
            if guide.touching[cursors[time]] != guide.touching[cursors[time - 1]]:
                taken[flips, episode] = cursors[time - 1]
                flips += 1
    return taken
