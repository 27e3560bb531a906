"""The six methods of Colas and Zhang's report, as their code ran them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import repeat

import numpy as np

from roomba_pomdp_node.core.controller import Command, Gains, steer
from roomba_pomdp_node.core.policy import STOP, Mode, Reading
from roomba_pomdp_node.report import qmdp
from roomba_pomdp_node.report.pomcp import RANDOM_ROLLOUTS, SIMULATIONS, pomcp
from roomba_pomdp_node.room import world
from roomba_pomdp_node.room.arena import transition
from roomba_pomdp_node.room.model import RoomModel, Step
from roomba_pomdp_node.room.world import Layout
from sweeper_common.arrays import Floats, Ints
from sweeper_common.errors import InputError

CRUISE = 5.0  # m/s


class Method:
    """The report's filter, under one of its ways to choose a command."""

    particles = 5000
    mode = Mode.SEARCH

    def __init__(self, layout: Layout, on_lattice: bool, rng: np.random.Generator) -> None:
        model = RoomModel(layout, on_lattice, noise=1.0, fewest=self.particles, late_endings=True, rng=rng)
        self.layout, self.arena, self.rng = layout, model.arena, rng
        self.belief = model.belief(self.particles)
        self.touching, self._command = False, STOP

    def act(self) -> Command:
        speed, turn_rate = self.choose()
        self._command = float(speed), float(world.clip(turn_rate, -world.MAX_TURN_RATE, world.MAX_TURN_RATE))
        return self._command

    def observe(self, reading: Reading) -> None:
        self.touching = reading.bumped
        self.belief.update(Step(self._command, reading.bumped))

    def choose(self) -> Command:
        raise NotImplementedError

    def draw(self, count: int) -> Floats:
        """Poses in random order."""
        return self.rng.permutation(self.belief.sample(count), axis=1).copy()

    def moments(self) -> tuple[Floats, Floats]:
        """Mean and standard deviation of x, y and heading. As in the report, the heading's are not circular."""
        x, y, cos, sin = self.belief.particles[:4]
        poses = np.array([x, y, np.arctan2(sin, cos)])
        mean = poses @ self.belief.weights
        return mean, np.sqrt((poses - mean[:, None]) ** 2 @ self.belief.weights)

    def steer_for_door(self, mean: Floats, gain: float) -> Command:
        self.mode = Mode.CONTROLLER
        x, y, heading = mean.tolist()
        return steer(Gains(CRUISE, world.MAX_TURN_RATE, gain, math.inf), x, y, heading, self.arena.room.door_centre)


class Lidar(Method):
    """Spin to localise with one noisy ray, then steer for the door, walls or no walls."""

    particles, mode = 2000, Mode.SCRIPT
    _steps = 0

    def choose(self) -> Command:
        self._steps += 1
        return (0.0, 1.0) if self._steps <= 25 else self.steer_for_door(self.moments()[0], gain=1.0)

    def observe(self, reading: Reading) -> None:
        if reading.lidar is None:
            raise InputError("the lidar method needs the range ahead: call observe(bumped, lidar=metres)")
        self.belief.update(Step(self._command, reading.bumped, reading.lidar))


class Baseline(Method):
    """Measure the angle to the first wall by hitting it twice, align with it, and then turn right at each bump."""

    mode = Mode.SCRIPT

    def __init__(self, layout: Layout, on_lattice: bool, rng: np.random.Generator) -> None:
        super().__init__(layout, on_lattice, rng)
        self._script = self._commands()

    def choose(self) -> Command:
        return next(self._script)

    def _commands(self) -> Iterator[Command]:
        creep, steps_out, steps_back = (0.5, 0.0), 6, 0
        while not self.touching:
            yield CRUISE, 0.0
        yield from [*repeat((0.0, 0.8), 4), *repeat(creep, steps_out), *repeat((0.0, -1.0), 3)]
        while not self.touching:
            steps_back += 1
            yield creep
        yield from repeat((0.0, (math.atan2(steps_out, steps_back) + 3.14) / 4), 8)
        while True:
            yield CRUISE, 0.0  # off the wall, if the turn was enough
            while not self.touching:
                yield CRUISE, 0.0
            yield from repeat((0.0, -0.795), 4)


class BranchAndBound(Method):
    """One step ahead, with QMDP as the upper bound and a constant as the lower."""

    particles = 2000
    SAMPLES, LOWER_BOUND = 5, -10.0

    def choose(self) -> Command:
        upper = qmdp.mean_values(qmdp.alpha_vectors(self.layout), self.belief.sample(self.particles))
        actions, best, best_value = qmdp.nine_actions().tolist(), STOP, -math.inf
        for action in np.argsort(-upper, kind="stable"):
            if upper[action] < best_value:
                break
            speed, turn_rate = actions[action]
            value = self._mean_reward(speed, turn_rate) + qmdp.DISCOUNT * self.LOWER_BOUND
            if value > best_value and (speed > 0.0 or turn_rate > 0.0):
                best, best_value = (speed, turn_rate), value
        return best

    def _mean_reward(self, speed: float, turn_rate: float) -> float:
        chosen = self.rng.choice(len(self.belief.weights), self.SAMPLES, p=self.belief.weights)
        steps = (transition(self.arena, world.pose_at(self.belief.particles, i), speed, turn_rate) for i in chosen)
        return sum(world.reward(self.touching, bumped, status) for _, bumped, status in steps) / self.SAMPLES


class Mcts(Method):
    """POMCP with random rollouts."""

    slowest = 0.0

    def rollout_actions(self) -> Ints:
        return RANDOM_ROLLOUTS

    def choose(self) -> Command:
        self.mode, actions, seed = Mode.SEARCH, qmdp.nine_actions(self.slowest), int(self.rng.integers(1 << 31))
        speed, turn_rate = actions[pomcp(self.arena, self.draw(SIMULATIONS), actions, self.rollout_actions(), seed)]
        return speed, turn_rate


class MctsQmdp(Mcts):
    """POMCP whose rollouts take QMDP's best action for the simulated pose."""

    def rollout_actions(self) -> Ints:
        return qmdp.best_actions(self.layout)


class Mixture(MctsQmdp):
    """The report's Algorithm 1: search until the particles are close together, and then steer."""

    slowest = 2.0
    SCALES, THRESHOLD = (40.0, 20.0, 6.0), 0.5

    def choose(self) -> Command:
        mean, sd = self.moments()
        if (sd / self.SCALES).sum() < self.THRESHOLD and not self.touching:
            return self.steer_for_door(mean, gain=2.0)
        return super().choose()


METHODS: dict[str, type[Method]] = {
    "lidar": Lidar,
    "baseline": Baseline,
    "branch_and_bound": BranchAndBound,
    "mcts": Mcts,
    "mcts_qmdp": MctsQmdp,
    "mixture": Mixture,
}
