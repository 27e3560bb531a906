"""The training loop: play a shift, learn from replay, and now and then save, score and export."""

import json
import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from sweeper_common.errors import InputError
from sweeper_node.policies.deep_r import FORMAT, QNetwork
from sweeper_node.policies.lookahead import Critic, route_worth
from sweeper_node.training.explorer import STATE_SHAPE, Explorer
from sweeper_node.training.learner import Learner
from sweeper_node.training.network import GoalScorer, ReplayScorer, export
from sweeper_node.training.replay import Replay
from sweeper_node.training.settings import TrainingSettings

CHECKPOINT_FORMAT = f"checkpoint/1 of {FORMAT}"


class Environment(Protocol):
    def describe(self) -> str:
        """What is simulated. A run resumes only with the same description."""

    def play(self, critic: Critic, seed: int) -> float:
        """Run one shift with this critic and no revisit limit, and return its detections per second."""


class Trainer:
    """Writes deep_r.onnx, deep_r.json and checkpoint.safetensors to `folder`, and resumes from the last."""

    def __init__(self, environment: Environment, settings: TrainingSettings, folder: Path) -> None:
        self.environment, self.settings = environment, settings
        self.model, self.checkpoint = folder / "deep_r.onnx", folder / "checkpoint.safetensors"
        torch.set_num_threads(1)  # the network is too small to gain from more
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(settings.seed)
            self.network = GoalScorer(settings.width)
        self.learner = Learner(ReplayScorer(self.network), settings.shifts, settings.rho_step, settings.weight_decay)
        self.replay = Replay(settings.replay, STATE_SHAPE)
        self._stored = torch.nn.ModuleDict({"learner": self.learner, "replay": self.replay})
        self.record: dict[str, Any] = {
            "format": CHECKPOINT_FORMAT,
            "environment": environment.describe(),
            "settings": settings.model_dump(),
            "planner_dps": [],
            "curve": [],
        }
        if self.checkpoint.exists():
            self._resume()

    @property
    def shifts_done(self) -> int:
        """As of the last checkpoint."""
        return int(self.record["curve"][-1]["shifts"]) if self.record["curve"] else 0

    def run(self) -> Iterator[int]:
        """Train to the end, yielding the number of shifts done after each."""
        settings, losses = self.settings, list[float]()
        self._started = time.process_time() - (self.record["curve"][-1]["cpu_seconds"] if self.record["curve"] else 0)
        if not self.record["curve"]:
            self.record["planner_dps"] = self._test(route_worth)
            self._save(0, losses)
        for shift in range(self.shifts_done, settings.shifts):
            losses += self._learn_from(shift)
            if self._is_due(shift + 1, settings.target_refreshes):
                self.learner.refresh_target()
            if self._is_due(shift + 1, settings.checkpoints):
                self._save(shift + 1, losses)
                losses = []
            yield shift + 1
        self._publish()

    def _is_due(self, shifts: int, times: int) -> bool:
        """For something that happens `times` in a run, evenly, and last at its end."""
        return shifts * times // self.settings.shifts > (shifts - 1) * times // self.settings.shifts

    def _learn_from(self, shift: int) -> list[float]:
        settings, rng = self.settings, np.random.default_rng([self.settings.seed, shift])
        guided = shift < settings.guided_share * settings.shifts
        explorer = Explorer(route_worth if guided else QNetwork(export(self.network)), settings.epsilon, rng)
        self.environment.play(explorer, seed=int(rng.integers(2**32, 2**63)))
        experience = explorer.experience()
        if not experience["seconds"].sum():
            return []
        self.replay.add(shift, **experience)
        self.learner.rho[shift] = experience["reward"].sum() / experience["seconds"].sum()
        rate = settings.learning_rate * (1 + math.cos(math.pi * shift / settings.shifts)) / 2
        steps = math.ceil(settings.reuse * len(experience["state"]) / settings.batch)
        return [self.learner.learn(self.replay.sample(settings.batch, settings.steps, rng), rate) for _ in range(steps)]

    def _test(self, critic: Critic) -> list[float]:
        return [self.environment.play(critic, seed) for seed in range(self.settings.test_shifts)]

    def _save(self, shifts: int, losses: list[float]) -> None:
        dps = self._test(QNetwork(export(self.network)))
        ratios = (np.array(dps) + 1e-9) / (np.array(self.record["planner_dps"]) + 1e-9)
        self.record["curve"].append(
            {
                "shifts": shifts,
                "decisions": int(self.replay.added),
                "cpu_seconds": round(time.process_time() - self._started),
                "loss": round(float(np.mean(losses)), 6) if losses else None,
                "dps_over_planner": round(float(np.exp(np.log(ratios).mean())), 3),
            }
        )
        tensors = self._stored.state_dict()
        for index, moments in self.learner.optimiser.state_dict()["state"].items():
            tensors |= {f"adam.{index}.{name}": tensor for name, tensor in moments.items()}
        unfinished = self.checkpoint.with_suffix(".part")
        save_file(tensors, unfinished, {"record": json.dumps(self.record)})
        unfinished.replace(self.checkpoint)
        self._publish()

    def _publish(self) -> None:
        self.model.write_bytes(export(self.network))
        self.model.with_suffix(".json").write_text(json.dumps(self.record, indent=1) + "\n")

    def _resume(self) -> None:
        remedy = "move it away, or choose another --out"
        try:
            with safe_open(self.checkpoint, "pt") as file:
                record = json.loads(file.metadata()["record"])
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{self.checkpoint} is damaged or is not a checkpoint; {remedy}") from error
        for key in ("format", "environment", "settings"):
            if record[key] != self.record[key]:
                raise InputError(f"{self.checkpoint} comes from a run with the {key} {record[key]}; {remedy}")
        self.record, tensors, adam = record, load_file(self.checkpoint), self.learner.optimiser.state_dict()
        for key in [key for key in tensors if key.startswith("adam.")]:
            _, index, name = key.split(".")
            adam["state"].setdefault(int(index), {})[name] = tensors.pop(key)
        self._stored.load_state_dict(tensors)
        self.learner.optimiser.load_state_dict(adam)
