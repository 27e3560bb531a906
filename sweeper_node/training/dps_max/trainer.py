"""Algorithm 1 for `dps_max`: play a shift, then learn from replay with the reward of Proposition 1."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from safetensors.torch import load, save

from sweeper_node.policies.dps_max.canvas import Canvas
from sweeper_node.policies.dps_max.network import FORMAT, MapNetwork
from sweeper_node.policies.dps_max.policy import CellCritic
from sweeper_node.training.dps_max.explorer import Explorer
from sweeper_node.training.dps_max.network import EncoderDecoder, export
from sweeper_node.training.dps_max.reward import Totals
from sweeper_node.training.dps_max.settings import DpsMaxSettings
from sweeper_node.training.learner import Batch, Gate, Learner
from sweeper_node.training.replay import Replay
from sweeper_node.training.run import Experience, Play, Run, seeded

FIRST_TEST_SEED = 2**31  # far from the seeds that a benchmark uses


class Site(Protocol):
    def describe(self) -> str:
        """What is simulated. A run resumes only with the same description."""

    def canvas(self, side: int, fade: float, person: bool) -> Canvas: ...

    def play(self, critic: CellCritic | None, seed: int) -> float:
        """Detections per second in one shift with no revisit limit: `dps_max` with this critic, or `adt_greedy`."""


class DpsMaxTrainer(Run):
    model_format, rival = FORMAT, "adt_greedy"
    settings: DpsMaxSettings

    def __init__(self, site: Site, settings: DpsMaxSettings, folder: Path, device: str = "cpu") -> None:
        self.site, self.canvas = site, site.canvas(settings.side, settings.fade, settings.person)
        with seeded(settings.seed):
            network = EncoderDecoder(self.canvas, settings.width)
        learner = Learner(network, 1, settings.rho_step, gate=Gate(settings.gate * network.scale, of_next_state=True))
        replay = Replay(settings.replay, self.canvas.state_shape)
        super().__init__(site.describe(), settings, learner, replay, folder, device)

    def export(self) -> bytes:
        return export(self.learner.network, self.canvas)

    def _player(self, shift: int) -> Play:
        is_random = shift < self.settings.random_share * self.settings.shifts
        epsilon = 1.0 if is_random else self.settings.epsilon * self._fading(shift)
        return partial(
            _explore, self.site, self.canvas, self.settings.width, save(self.learner.network.state_dict()), epsilon
        )

    def _learn_from(self, shift: int, experience: Experience, rng: np.random.Generator) -> list[float]:
        settings = self.settings
        if not experience["seconds"].sum():
            return []
        self.replay.add(0, **(experience if settings.recent else self._with_lifetime_rewards(experience)))
        rate, totals, losses = settings.learning_rate * self._fading(shift), self._recent_totals(), []
        for update in range(settings.updates):
            if update % settings.target_every == 0:
                self.learner.refresh_target()
            if len((batch := self.replay.sample(settings.batch, 1, rng)).action):
                losses.append(self.learner.learn(self._per_decision(batch, totals), rate))
        return losses

    def _per_decision(self, batch: Batch, totals: Totals) -> Batch:
        """The reward holds the trip's time, so rho is charged once for each decision, as in line 9."""
        if self.settings.recent:
            batch = batch._replace(reward=totals.reward(batch.reward.double(), batch.seconds.double()).float())
        return batch._replace(seconds=torch.ones_like(batch.seconds))

    def _recent_totals(self) -> Totals:
        replay, added = self.replay, int(self.replay.added)
        rows = torch.arange(added - min(self.settings.recent, added, self.settings.replay), added) % len(replay.state)
        return Totals(
            *(x.double().sum() for x in (replay.seconds[rows] > 0, replay.reward[rows], replay.seconds[rows]))
        )

    def _with_lifetime_rewards(self, experience: Experience) -> Experience:
        steps = torch.stack([(experience["seconds"] > 0).double(), experience["reward"], experience["seconds"]])
        after = steps.cumsum(dim=1) + torch.tensor(self.record.get("totals", [0.0] * 3), dtype=steps.dtype)[:, None]
        self.record["totals"] = after[:, -1].tolist()
        return experience | {"reward": Totals(*(after - steps)).reward(experience["reward"], experience["seconds"])}

    def _tester(self, model: bytes | None) -> Callable[[int], float]:
        return partial(_test, self.site, model)


def _explore(
    site: Site, canvas: Canvas, width: int, weights: bytes, epsilon: float, rng: np.random.Generator
) -> Experience:
    network = EncoderDecoder(canvas, width)  # an export would take as long as the shift
    network.load_state_dict(load(weights))
    explorer = Explorer(network, canvas, epsilon, rng)
    site.play(explorer, seed=int(rng.integers(2**32, 2**63)))
    return explorer.experience()


def _test(site: Site, model: bytes | None, seed: int) -> float:
    return site.play(MapNetwork(model) if model else None, FIRST_TEST_SEED + seed)
