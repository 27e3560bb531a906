"""The default policy in the room: tree search with the guide as rollout policy, then the P-controller."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roomba_pomdp_node.core.clusters import Cluster, Extent, heaviest_clusters
from roomba_pomdp_node.core.controller import Command
from roomba_pomdp_node.core.policy import STOP, Mode, Reading
from roomba_pomdp_node.core.search import Outcomes, search
from roomba_pomdp_node.room import world
from roomba_pomdp_node.room.guide import PHASE_LENGTH, Guide, advance, command_noise, noise_index, play
from roomba_pomdp_node.room.model import RoomModel, Step
from roomba_pomdp_node.room.route import head_for_door
from roomba_pomdp_node.room.world import Layout, Pose, Room
from sweeper_common.arrays import Floats, Ints, compiled

PARTICLES, FEWEST_PARTICLES, BUNDLE, FEWEST_TO_JUDGE = 30_000, 4000, 512, 128
LEAST_NOISE = 0.02  # of the report's, so that copies of a particle part even in the exact world
SIMULATIONS = 16
ONE_PLACE, SURE = Extent(metres=8.0, radians=0.5), 0.95
CAUTION = 2.0  # standard errors by which a move must beat the guide's
ROLLOUT_STEPS = 50


class Move(NamedTuple):
    """Play `command` in place of the guide's at `cursor`, and go on from there."""

    cursor: int
    command: Command


@dataclass
class Bundle:
    poses: Floats
    cursor: int
    guided_returns: Floats | None = None  # of each pose under the guide's own move, which is tried first


@dataclass
class Improvising:
    """The search problem: bend the guide's next command, or switch to another of its phases."""

    room: Room
    guide: Guide
    noise: Floats
    rng: np.random.Generator
    exploration: float = 0.1

    def guided(self, cursor: int) -> Move:
        return Move(cursor, (float(self.guide.speed[cursor]), float(self.guide.turn_rate[cursor])))

    def actions(self, belief: Bundle) -> Sequence[Move]:
        if belief.poses.shape[1] < FEWEST_TO_JUDGE:
            return ()
        cursor, (speed, turn_rate) = own = self.guided(belief.cursor)
        turn_rates = np.clip(turn_rate + np.array([-0.4, -0.12, 0.12, 0.4]), -world.MAX_TURN_RATE, world.MAX_TURN_RATE)
        commands = [(speed, rate) for rate in turn_rates.tolist()] + [
            (world.MAX_SPEED, turn_rate),
            (speed / 2, turn_rate),
        ]
        alike = np.flatnonzero(self.guide.touching[::PHASE_LENGTH] == self.guide.touching[cursor])
        switches = [self.guided(PHASE_LENGTH * phase) for phase in self.rng.choice(alike, 5).tolist()]
        return list(dict.fromkeys([own, *(Move(cursor, command) for command in commands), *switches]))

    def outcomes(self, belief: Bundle, action: Move) -> Outcomes[Bundle]:
        after, felt, rewards, later = _try(self.room, self.guide, belief.poses, *action, self.noise)
        reward = float(rewards.mean())
        if belief.guided_returns is None:
            belief.guided_returns = rewards + later
        else:
            reward -= CAUTION * float((rewards + later - belief.guided_returns).std()) / math.sqrt(len(felt)) + 1e-3
        counts, totals = np.bincount(felt, minlength=2)[:2], np.bincount(felt, later, minlength=2)[:2]

        def child(bumped: int) -> Bundle:
            return Bundle(after.compress(felt == bumped, axis=1), advance(self.guide, action.cursor, bool(bumped)))

        return Outcomes(reward, counts / len(felt), totals / counts.clip(min=1), child)


@compiled
def _try(
    room: Room, guide: Guide, poses: Floats, cursor: int, command: Command, noise: Floats
) -> tuple[Floats, Ints, Floats, Floats]:
    """For each pose: the pose after the command, what it feels (2 if the episode ends), the reward, and the rollout."""
    count = poses.shape[1]
    after, felt, rewards, later = np.empty((4, count)), np.empty(count, np.int64), np.empty(count), np.zeros(count)
    for i in range(count):
        luck = noise_index(i, ROLLOUT_STEPS)
        speed, turn_rate = command[0] + noise[0, luck], command[1] + noise[1, luck]
        pose, bumped, status = world.step(room, world.pose_at(poses, i), speed, turn_rate)
        after[0, i], after[1, i], after[2, i], after[3, i] = pose
        felt[i], rewards[i] = 2 if status else bumped, world.reward(guide.touching[cursor], bumped, status)
    for outcome in range(2):
        members = np.flatnonzero(felt == outcome)
        group = np.empty((4, len(members)))
        for k, member in enumerate(members):
            group[0, k], group[1, k], group[2, k], group[3, k] = world.pose_at(after, int(member))
        returns = play(
            room, guide, group, (0, len(members)), advance(guide, cursor, outcome == 1), noise, ROLLOUT_STEPS
        )
        for k, member in enumerate(members):
            later[member] = returns[k]
    return after, felt, rewards, later


@compiled
def _controller_plan(room: Room, pose: Pose) -> Guide:
    """What the controller would do from `pose`, as a guide that gives up at the first bump."""
    size = 2 * PHASE_LENGTH
    plan = Guide(np.zeros(size), np.zeros(size), np.full(size, PHASE_LENGTH), np.arange(size) >= PHASE_LENGTH)
    status = 0
    for time in range(PHASE_LENGTH):
        plan.speed[time], plan.turn_rate[time] = (world.MAX_SPEED, 0.0) if status else head_for_door(room, pose)
        if not status:
            pose, _, status = world.step(room, pose, plan.speed[time], plan.turn_rate[time])
    return plan


def _pose_of(cluster: Cluster) -> Pose:
    return cluster.x, cluster.y, math.cos(cluster.heading), math.sin(cluster.heading)


class GuidedSearch:
    """With `guide_only`, the guide plays alone, which shows what the search and the controller add."""

    def __init__(self, layout: Layout, guide: Guide, noisy: bool, rng: np.random.Generator, guide_only: bool) -> None:
        self._model = RoomModel(layout, False, 1.0 if noisy else LEAST_NOISE, FEWEST_PARTICLES, False, rng)
        self._problem = Improvising(self._model.arena.room, guide, command_noise(noisy, rng), rng)
        self.belief = self._model.belief(FEWEST_PARTICLES if guide_only else PARTICLES)
        self.mode = Mode.SCRIPT if guide_only else Mode.SEARCH
        self._move, self._touching = Move(0, STOP), False

    def act(self) -> Command:
        problem, cursor = self._problem, self._move.cursor
        if self.mode is Mode.SCRIPT:
            self._move = problem.guided(cursor)
            return self._move.command

        poses = self.belief.sample(BUNDLE)
        (place,) = heaviest_clusters(poses, np.full(BUNDLE, 1 / BUNDLE), ONE_PLACE)
        sure = not self._touching and place.weight >= SURE
        if sure and (self.mode is Mode.CONTROLLER or self._steering_suits_all(poses, place)):
            self.mode, self._move = Mode.CONTROLLER, Move(cursor, head_for_door(problem.room, _pose_of(place)))
        else:
            self.mode, self._move = Mode.SEARCH, search(problem, Bundle(poses, cursor), SIMULATIONS, problem.rng)
        return self._move.command

    def observe(self, reading: Reading) -> None:
        cursor, command = self._move
        self._move, self._touching = Move(advance(self._problem.guide, cursor, reading.bumped), command), reading.bumped
        if not self.belief.update(Step(command, reading.bumped)):
            self.belief.reset(self._model.anywhere(PARTICLES))
            self.belief.update(Step((world.MAX_SPEED, 0.0), reading.bumped))

    def _steering_suits_all(self, poses: Floats, place: Cluster) -> bool:
        """Being sure means that steering by the estimate serves the whole belief as well as the guide would."""
        problem, span = self._problem, (0, BUNDLE)
        plan = _controller_plan(problem.room, _pose_of(place))
        steered = play(problem.room, plan, poses, span, 0, problem.noise, ROLLOUT_STEPS)
        guided = play(problem.room, problem.guide, poses, span, self._move.cursor, problem.noise, ROLLOUT_STEPS)
        return bool(steered.mean() >= guided.mean() - 0.01)
