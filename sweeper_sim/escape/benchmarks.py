"""Scores over many seeds, and the report's figures to set beside them."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from roomba_pomdp_node import Escaper, Mode
from roomba_pomdp_node.report.pomcp import RANDOM_ROLLOUTS, SIMULATIONS, pomcp
from roomba_pomdp_node.report.qmdp import nine_actions
from roomba_pomdp_node.room import world
from roomba_pomdp_node.room.arena import arena_of
from sweeper_sim.escape.record import shares
from sweeper_sim.escape.room import Episode, run_episode
from sweeper_sim.escape.trips import Trip

REPORTED_EPISODES = 50


class Published(NamedTuple):
    """A row of the report's Table III, and the world that the authors' notebooks show it was run in."""

    best_index: float
    mean: float
    sd: float
    on_lattice: bool
    config: int = 1

    @property
    def standard_error(self) -> float:
        return self.sd / math.sqrt(REPORTED_EPISODES)


TABLE_III = {
    "lidar": Published(0.14, -4.00, 9.31, on_lattice=False, config=3),
    "baseline": Published(0.08, -8.11, 9.97, on_lattice=False),
    "branch_and_bound": Published(0.14, -4.80, 9.54, on_lattice=True),
    "mcts": Published(0.16, -6.82, 8.26, on_lattice=True),
    "mcts_qmdp": Published(0.20, -0.14, 6.68, on_lattice=True),
    "mixture": Published(0.28, 2.32, 5.27, on_lattice=True),
}
TABLE_IV = {"steps": 33.0, "bumps": 3.7, "door": 0.96, "timeout": 0.0, "stairs": 0.04}  # its "33.0 s" are steps


def runs_on_lattice(policy: str) -> bool:
    return policy in TABLE_III and TABLE_III[policy].on_lattice


@dataclass
class Scores:
    """One policy's episodes."""

    policy: str
    config: int
    noisy: bool
    episodes: list[Episode]
    steps: Counter[Mode]

    @property
    def returns(self) -> list[float]:
        return [episode.total_return for episode in self.episodes]

    @property
    def published(self) -> Published | None:
        """The report's row, if it ran the same problem."""
        row = TABLE_III.get(self.policy)
        return row if row and row.config == self.config and not self.noisy else None

    def summary(self) -> dict[str, Any]:
        count, outcomes = len(self.episodes), Counter(episode.outcome for episode in self.episodes)
        summary: dict[str, Any] = {
            "config": self.config,
            "world": "grid" if runs_on_lattice(self.policy) else "continuous",
        }
        for name, values in (
            ("return", self.returns),
            ("steps", [episode.steps for episode in self.episodes]),
            ("bumps", [episode.bumps for episode in self.episodes]),
        ):
            summary[name] = round(float(np.mean(values)), 2)
            summary[f"{name}_error"] = round(float(np.std(values, ddof=1)) / math.sqrt(count), 2)
        summary["sd"] = round(float(np.std(self.returns, ddof=1)), 2)
        return summary | {name: outcomes[name] / count for name in ("door", "stairs", "timeout")} | shares(self.steps)


def score_policy(
    policy: str,
    config: int | None,
    noisy: bool,
    seeds: Sequence[int],
    guide: Path | None = None,
    each: Callable[..., Iterable[tuple[Episode, Counter[Mode]]]] = map,
) -> Scores:
    """Each of the report's methods runs in the world where its authors ran it, and by default in their config.

    `each` stands in for `map`, to run the seeds on several cores.
    """
    if config is None:
        config = TABLE_III[policy].config if policy in TABLE_III else 1
    scores = Scores(policy, config, noisy, [], Counter())
    for episode, steps in each(partial(_episode, policy, config, noisy, guide), seeds):
        scores.episodes.append(episode)
        scores.steps += steps
    return scores


def _episode(policy: str, config: int, noisy: bool, guide: Path | None, seed: int) -> tuple[Episode, Counter[Mode]]:
    on_lattice = runs_on_lattice(policy)
    robot = Escaper.for_benchmark(config, noisy, seed, policy, on_lattice=on_lattice, guide=guide)
    return run_episode(robot, config, seed, noisy=noisy, on_lattice=on_lattice, lidar=policy == "lidar"), robot.steps


def best_indices(all_scores: Sequence[Scores]) -> dict[str, float]:
    """The share of seeds on which each of the report's methods did best among them. Ties are shared."""
    rivals = [scores for scores in all_scores if scores.policy in TABLE_III]
    if not rivals:
        return {}
    returns = np.array([scores.returns for scores in rivals])
    wins = returns == returns.max(axis=0)
    return {
        s.policy: round(float(share), 3)
        for s, share in zip(rivals, (wins / wins.sum(axis=0)).mean(axis=1), strict=True)
    }


def summarise_trips(trips: Sequence[Trip], time_limit: float) -> dict[str, Any]:
    """A trip that does not arrive counts as taking the whole time limit."""
    outcomes = Counter(trip.outcome for trip in trips)
    seconds = [trip.seconds if trip.outcome == "arrived" else time_limit for trip in trips]
    decisions = np.concatenate([trip.decision_seconds for trip in trips])
    return {
        "trips": len(trips),
        **{
            name: outcomes[name]
            for name in ("arrived", "false_claim", "fell", "ambiguous", "cut_off", "stranded", "timeout")
        },
        "median_seconds": float(np.median(seconds)),
        "p90_seconds": round(float(np.percentile(seconds, 90)), 1),
        "mean_bumps": round(float(np.mean([trip.bumps for trip in trips])), 1),
        **shares(sum((trip.steps for trip in trips), Counter[Mode]())),
        "decision_ms_p99": round(1e3 * float(np.percentile(decisions, 99)), 1),
    }


def pomcp_simulations_per_second(searches: int = 200) -> float:
    """The report's POMCP with random rollouts, from the first belief in the continuous room. By CPU time."""
    layout, actions = world.layout_of(1), nine_actions()
    arena, poses = arena_of(layout, False), world.sample_starts(layout, SIMULATIONS, np.random.default_rng(0))
    pomcp(arena, poses, actions, RANDOM_ROLLOUTS, 0)
    started = time.thread_time()
    for seed in range(searches):
        pomcp(arena, poses, actions, RANDOM_ROLLOUTS, seed)
    return searches * SIMULATIONS / (time.thread_time() - started)
