"""The training loop of `deep_r`: play a shift, then learn from replay."""

import math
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
from sweeper_node.training.run import Run, seeded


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

    def _learn_from(self, shift: int, rng: np.random.Generator) -> list[float]:
        settings = self.settings
        if shift and self._is_due(shift, settings.target_refreshes):
            self.learner.refresh_target()
        guided = shift < settings.guided_share * settings.shifts
        explorer = Explorer(route_worth if guided else QNetwork(self.export()), settings.epsilon, rng)
        self.environment.play(explorer, seed=int(rng.integers(2**32, 2**63)))
        experience = explorer.experience()
        if not experience["seconds"].sum():
            return []
        self.replay.add(shift, **experience)
        self.learner.rho[shift] = experience["reward"].sum() / experience["seconds"].sum()
        rate = settings.learning_rate * self._fading(shift)
        steps = math.ceil(settings.reuse * len(experience["state"]) / settings.batch)
        return [self.learner.learn(self.replay.sample(settings.batch, settings.steps, rng), rate) for _ in range(steps)]

    def _test(self, model: bytes | None, seed: int) -> float:
        return self.environment.play(QNetwork(model) if model else route_worth, seed)
