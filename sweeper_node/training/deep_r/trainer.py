"""The training loop of `deep_r`: play a shift, then learn from replay."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np

from sweeper_node.policies.deep_r import FORMAT, QNetwork
from sweeper_node.policies.lookahead import Critic, route_worth
from sweeper_node.training.deep_r.explorer import STATE_SHAPE, Explorer
from sweeper_node.training.deep_r.network import GoalScorer, ReplayScorer, export
from sweeper_node.training.deep_r.settings import TrainingSettings
from sweeper_node.training.learner import Learner
from sweeper_node.training.replay import Replay
from sweeper_node.training.run import Experience, Play, Run, seeded


class Environment(Protocol):
    def describe(self) -> str:
        """What is simulated. A run resumes only with the same description."""

    def play(self, critic: Critic, seed: int) -> float:
        """Run one shift with this critic and no revisit limit, and return its detections per second."""


class Trainer(Run):
    model_format, rival = FORMAT, "planner"
    settings: TrainingSettings

    def __init__(self, environment: Environment, settings: TrainingSettings, folder: Path, device: str = "cpu") -> None:
        self.environment = environment
        with seeded(settings.seed):
            self.network = GoalScorer(settings.width)
        learner = Learner(ReplayScorer(self.network), settings.shifts, settings.rho_step, settings.weight_decay)
        super().__init__(
            environment.describe(), settings, learner, Replay(settings.replay, STATE_SHAPE), folder, device
        )

    def export(self) -> bytes:
        return export(self.network)

    def _player(self, shift: int) -> Play:
        guided = shift < self.settings.guided_share * self.settings.shifts
        return partial(_explore, self.environment, None if guided else self.export(), self.settings.epsilon)

    def _learn_from(self, shift: int, experience: Experience, rng: np.random.Generator) -> list[float]:
        settings = self.settings
        if shift and self._is_due(shift, settings.target_refreshes):
            self.learner.refresh_target()
        if not experience["seconds"].sum():
            return []
        self.replay.add(shift, **experience)
        self.learner.rho[shift] = experience["reward"].sum() / experience["seconds"].sum()
        rate = settings.learning_rate * self._fading(shift)
        steps = math.ceil(settings.reuse * len(experience["state"]) / settings.batch)
        return [self.learner.learn(self.replay.sample(settings.batch, settings.steps, rng), rate) for _ in range(steps)]

    def _tester(self, model: bytes | None) -> Callable[[int], float]:
        return partial(_test, self.environment, model)


def _explore(environment: Environment, model: bytes | None, epsilon: float, rng: np.random.Generator) -> Experience:
    explorer = Explorer(QNetwork(model) if model else route_worth, epsilon, rng)
    environment.play(explorer, seed=int(rng.integers(2**32, 2**63)))
    return explorer.experience()


def _test(environment: Environment, model: bytes | None, seed: int) -> float:
    return environment.play(QNetwork(model) if model else route_worth, seed)
