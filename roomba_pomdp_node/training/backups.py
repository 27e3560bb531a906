"""Point-based value iteration from one contact to the next, which finds a guide's overall strategy.

After Bai et al., "Monte Carlo Value Iteration for Continuous-State POMDPs" (2010). A *plan* starts at a
fresh contact: one phase to get off the wall, then a free phase for each time that the release can take.
Poses in contact have only two degrees of freedom, so a plan's value fits a small table, its alpha vector.
A free phase can then be judged together with the best plan for each of its endings, at little cost.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from roomba_pomdp_node.room import world
from roomba_pomdp_node.room.guide import PHASE_LENGTH, Guide, play, play_phase
from roomba_pomdp_node.room.world import Room
from roomba_pomdp_node.training.climbing import Task
from roomba_pomdp_node.training.mutations import copy_phase, improvise, mutate
from sweeper_common.arrays import Floats, Ints, compiled, inlined

PLANS = 384  # the least recently useful one makes way for each new one
HEADINGS, SAMPLES_PER_BIN = 64, 8
BELIEF_SIZE = 2048
TRIAL_SIZES = 128, 320  # particles that judge a free phase, in the first backup and in the last
TRIALS = 100  # free phases tried for each release time
DEEPEST_CONTACT = 5


class Values(NamedTuple):
    bins: Ints  # [metre along x, metre along y, heading] to a row of `alpha`
    origin: tuple[float, float]
    alpha: Floats  # [bin, plan]
    entries: Ints  # each plan's first cursor


@inlined
def _cell(origin: tuple[float, float], x: float, y: float, cos: float, sin: float) -> tuple[int, int, int]:
    quarter_turns = 1.0 - cos / (abs(cos) + abs(sin))  # grows with the angle, and is cheaper
    heading = quarter_turns if sin >= 0.0 else 4.0 - quarter_turns
    return int(x - origin[0]), int(y - origin[1]), int(heading * HEADINGS / 4) % HEADINGS


@compiled
def _cells(origin: tuple[float, float], poses: Floats) -> Ints:
    cells = np.empty((3, poses.shape[1]), np.int64)
    for i in range(poses.shape[1]):
        cells[0, i], cells[1, i], cells[2, i] = _cell(origin, poses[0, i], poses[1, i], poses[2, i], poses[3, i])
    return cells


@compiled
def _link_best(task: Task, guide: Guide, values: Values, poses: Floats, entry: int) -> float:
    """Link each ending of a free phase to its best plan, and return the mean value."""
    exits, after, rewards = play_phase(task.room, guide, poses, entry, task.noise)
    totals, seen = np.zeros((PHASE_LENGTH, PLANS), np.float32), np.zeros(PHASE_LENGTH, np.int64)
    for i in range(len(exits)):
        if exits[i] >= 0:
            row = values.alpha[values.bins[_cell(values.origin, after[0, i], after[1, i], after[2, i], after[3, i])]]
            total = totals[exits[i]]
            seen[exits[i]] += 1
            for plan in range(PLANS):
                total[plan] += row[plan]
    value, best = rewards.sum(), 0
    for position in range(PHASE_LENGTH):
        if seen[position]:
            best = totals[position].argmax()
            # The best of many looks better than it is, the more so the fewer particles chose it.
            value += totals[position, best] - 0.3 * math.sqrt(seen[position])
        guide.link[entry + position] = values.entries[best]
    return float(value / len(exits))


@compiled
def _find_free_phase(
    task: Task, guide: Guide, values: Values, poses: Floats, entry: int, known: Ints, trials: int, seed: int
) -> None:
    """Write at `entry` the best found of the known phases, random manoeuvres, and changes to the best so far."""
    np.random.seed(seed)
    best, draft = -np.inf, entry + PHASE_LENGTH
    for trial in range(trials):
        if trial < len(known):
            copy_phase(guide, known[trial], draft)
        elif trial < trials // 2:
            improvise(guide, draft)
        else:
            copy_phase(guide, entry, draft)
            pose, time = world.pose_at(poses, np.random.randint(poses.shape[1])), 0
            while time < PHASE_LENGTH - 1 and np.random.random() < 0.8:
                after, bumped, _ = world.step(task.room, pose, guide.speed[draft + time], guide.turn_rate[draft + time])
                pose, time = (pose, time) if bumped else (after, time + 1)
            mutate(task.room, guide, draft + time, pose)
        value = _link_best(task, guide, values, poses, draft)
        if value > best:
            best = value
            copy_phase(guide, draft, entry)


def _contacts(room: Room, count: int, rng: np.random.Generator) -> Floats:
    """Poses spread evenly along the walls, facing into them."""
    faces = np.array([(axis, *face) for axis, faces in enumerate((room.x_faces, room.y_faces)) for face in faces])
    lengths = faces[:, 4] - faces[:, 3]
    axis, level, sign, low, high = faces[rng.choice(len(faces), count, p=lengths / lengths.sum())].T
    along, angle = rng.uniform(low, high), rng.uniform(-math.pi / 2, math.pi / 2, count)
    into, aside = sign * np.cos(angle), np.sin(angle)
    return np.where(axis == 0, np.array([level, along, into, aside]), np.array([along, level, aside, into]))


class ValueIteration:
    def __init__(self, task: Task, starts: Floats, backups: int, rng: np.random.Generator) -> None:
        self.task, self.starts, self.rng = task, starts, rng
        size = PHASE_LENGTH * (PHASE_LENGTH + 3) * (backups + 2 * DEEPEST_CONTACT)
        self.guide = Guide(np.zeros(size), np.zeros(size), np.zeros(size, np.int64), np.zeros(size, np.bool_))
        self.size, self.backups, self.planned_backups = 0, 0, backups

        self.contacts = _contacts(task.room, 4000 * SAMPLES_PER_BIN, rng)
        origin = self.contacts[0].min() - 0.5, self.contacts[1].min() - 0.5
        cells = _cells(origin, self.contacts)
        bins = np.zeros(cells.max(axis=1) + 1, np.int64)  # row 0 is for poses that no sample came near
        found, rows = np.unique(np.ravel_multi_index(tuple(cells), bins.shape), return_inverse=True)
        bins.flat[found], self.rows = np.arange(1, len(found) + 1), rows + 1
        self.values = Values(bins, origin, np.zeros((len(found) + 1, PLANS), np.float32), np.zeros(PLANS, np.int64))
        self.last_use = np.zeros(PLANS)

        self.root = self._new_phase(touching=False)
        for side, slots in ((-1.0, slice(0, None, 2)), (1.0, slice(1, None, 2))):  # the two bare reflexes
            turning, running = self._new_phase(True, turn_rate=side), self._new_phase(False)
            self.guide.link[turning:running], self.guide.link[running : self.size] = running, turning
            self._remember(turning, slots)
        self.improve_root()

    def explore(self) -> None:
        """Follow one history of contacts from the start, then back its beliefs up, the latest first."""
        beliefs = [self._one_outcome(self.starts, self.root)[0]]
        while len(beliefs) < DEEPEST_CONTACT and beliefs[-1].size and self.rng.random() < 0.85:
            scores = self._scores(beliefs[-1])
            self.last_use[scores.argmax()] = self.backups
            plan = np.argmax(scores + self.rng.gumbel(0.0, 0.08, PLANS))
            released, free = self._one_outcome(beliefs[-1], int(self.values.entries[plan]))
            if self.rng.random() < 0.15:
                free = self.size
                improvise(self.guide, free)
            beliefs.append(self._one_outcome(released, free)[0] if released.size else released)
        for belief in reversed(beliefs):
            if belief.size:
                self._back_up(belief)
        if self.rng.random() < 0.015:
            self.improve_root()

    def _one_outcome(self, poses: Floats, entry: int) -> tuple[Floats, int]:
        """The belief after one random ending of a phase, and the phase that follows."""
        exits, after, _ = play_phase(self.task.room, self.guide, poses, entry, self.task.noise)
        if exits.max() < 0:
            return np.empty((4, 0)), 0
        position = self.rng.choice(exits[exits >= 0])
        belief = after.take(self.rng.choice(np.flatnonzero(exits == position), BELIEF_SIZE), axis=1)
        turn = belief[2] + 1j * belief[3]
        turn *= np.exp(0.01j * self.rng.standard_normal(BELIEF_SIZE))  # parts the copies
        belief[2], belief[3] = turn.real, turn.imag
        return belief, int(self.guide.link[entry + position])

    def _scores(self, belief: Floats) -> Floats:
        rows = self.values.bins[tuple(_cells(self.values.origin, np.ascontiguousarray(belief[:, :512])))]
        return np.asarray(self.values.alpha[rows].mean(axis=0))

    def _back_up(self, belief: Floats) -> None:
        guide, rng, scores = self.guide, self.rng, self._scores(belief)
        self.backups += 1
        self.last_use[scores.argmax()] = self.backups
        ranked = self.values.entries[np.argsort(-scores)]
        if rng.random() < 0.4:
            entry = self._new_phase(touching=True)
            copy_phase(guide, int(ranked[0]), entry)
        else:
            rate = float(rng.choice([-1.0, 1.0]) * rng.choice([1.0, 1.0, 0.7, 0.5]))
            entry = self._new_phase(True, float(rng.choice([world.MAX_SPEED, world.MAX_SPEED, 2.0])), rate)
        exits, after, _ = play_phase(self.task.room, guide, belief, entry, self.task.noise)
        following = int(guide.link[ranked[0]])
        size = int(np.interp(self.backups, (0, self.planned_backups), TRIAL_SIZES))
        for position in range(PHASE_LENGTH):
            released = after.compress(exits == position, axis=1)
            if released.shape[1] >= 16:
                others = guide.link[rng.choice(ranked, 12) + rng.integers(0, 7, 12)]
                following = self._free_phase(released, np.append(guide.link[ranked[:8] + position], others), size)
            guide.link[entry + position] = following
        self._remember(entry, 2 + self.last_use[2:].argmin())

    def _free_phase(self, poses: Floats, known: Ints, size: int) -> int:
        entry, seed = self._new_phase(touching=False), int(self.rng.integers(1 << 31))
        _find_free_phase(self.task, self.guide, self.values, poses[:, :size].copy(), entry, known, TRIALS, seed)
        _link_best(self.task, self.guide, self.values, poses, entry)
        return entry

    def improve_root(self) -> None:
        self.root = self._free_phase(self.starts, np.array([self.root]), self.starts.shape[1])

    def _remember(self, entry: int, slots: slice | np.integer) -> None:
        span = 0, self.contacts.shape[1]
        returns = play(self.task.room, self.guide, self.contacts, span, entry, self.task.noise, 60)
        alpha = np.bincount(self.rows, returns) / np.bincount(self.rows).clip(min=1)
        self.values.alpha.T[slots], self.values.entries[slots], self.last_use[slots] = alpha, entry, self.backups

    def _new_phase(self, touching: bool, speed: float = world.MAX_SPEED, turn_rate: float = 0.0) -> int:
        entry, self.size = self.size, self.size + PHASE_LENGTH
        self.guide.speed[entry : self.size], self.guide.turn_rate[entry : self.size] = speed, turn_rate
        self.guide.touching[entry : self.size] = touching
        return entry
