"""Make a guide from nothing but the room's layout.

1. Value iteration from contact to contact finds a strategy.
2. Sweeps then grow it into a tree. Every history of bumps that enough episodes share gets its own copy
   of the phases ahead, improved on those episodes and kept only if it also wins on held-out ones.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from roomba_pomdp_node.room import world
from roomba_pomdp_node.room.guide import PHASE_LENGTH, Guide, command_noise, play, play_phase
from roomba_pomdp_node.room.world import Layout
from roomba_pomdp_node.training.backups import ValueIteration
from roomba_pomdp_node.training.climbing import HEAT, Task, best_entry, climb, links_taken
from sweeper_common.arrays import Floats, Ints

BACKUPS = 6000
SWEEPS = (300_000, 600_000, 1_000_000, 2_000_000, 2_000_000)  # episodes
COPIED_PHASES = 10
FEWEST_EPISODES = 8 * HEAT
DEEPEST_HISTORY = 10  # bumper flips


def _cursors_of(phases: Ints) -> Ints:
    return (phases[:, None] * PHASE_LENGTH + np.arange(PHASE_LENGTH)).ravel()


def _with_copies(guide: Guide, phases: Ints) -> Guide:
    return guide.select(np.append(np.arange(len(guide.link)), _cursors_of(phases)))


class Trainer:
    """`effort` scales the work: 1 takes about five minutes of one core."""

    def __init__(self, layout: Layout, noisy: bool, effort: float, rng: np.random.Generator) -> None:
        self.layout, self.effort, self.rng = layout, effort, rng
        self.task = Task(world.room_of(layout), command_noise(noisy, rng))
        self.test_poses = self._starts(100_000)

    def train(self, report: Callable[[str, float], None] = lambda stage, score: None) -> Guide:
        """`report` hears each stage's name and the guide's mean return after it."""
        guide = self.strategy(round(BACKUPS * self.effort))
        report("value iteration", self.score(guide))
        for sweep, episodes in enumerate(SWEEPS, start=1):
            guide = self.sweep(guide, round(episodes * self.effort))
            report(f"sweep {sweep}", self.score(guide))
        return guide

    def score(self, guide: Guide) -> float:
        return self._mean_return(guide, self.test_poses, 0)

    def strategy(self, backups: int) -> Guide:
        solver = ValueIteration(self.task, self._starts(20_000), backups, self.rng)
        while solver.backups < backups:
            solver.explore()
        solver.improve_root()
        return self._pruned(solver.guide.select(np.arange(solver.size)), solver.root)

    def sweep(self, guide: Guide, episodes: int) -> Guide:
        """Specialise the guide for each history, earliest first."""
        poses = self._starts(max(episodes, FEWEST_EPISODES))
        guide, root = self._specialise(guide, poses, 0)
        pending = [(root, poses, 1)]
        while pending:
            entry, poses, depth = pending.pop()
            exits, after, _ = play_phase(self.task.room, guide, poses, entry, self.task.noise)
            for position in range(PHASE_LENGTH):
                branch = after.take(self.rng.permutation(np.flatnonzero(exits == position)), axis=1)
                if branch.shape[1] >= FEWEST_EPISODES and depth < DEEPEST_HISTORY:
                    guide, own = self._specialise(guide, branch, int(guide.link[entry + position]))
                    guide.link[entry + position] = own
                    pending.append((own, branch, depth + 1))
        return self._pruned(guide, root)

    def _specialise(self, guide: Guide, poses: Floats, entry: int) -> tuple[Guide, int]:
        """The guide with a new phase for these poses alone, and that phase's cursor."""
        size, count = len(guide.link), poses.shape[1]
        held_out, learn = poses[:, : min(count // 3, 50_000)].copy(), poses[:, count // 3 :]
        sample = min(learn.shape[1], 1024 + count // 8, 8192)

        alike = PHASE_LENGTH * np.flatnonzero(guide.touching[::PHASE_LENGTH] == guide.touching[entry])
        others = self.rng.permutation(alike)[:200]
        start = best_entry(self.task, guide, self._draw(learn, sample), entry, others, self._seed())
        trial = self._unrolled(guide, learn, start)
        trials = int(20 * count**0.5)
        rounds = 1 + trials // 1500  # each on a fresh sample, so that none is overfitted
        for _ in range(rounds):
            climb(self.task, trial, self._draw(learn, sample), size, size, trials // rounds, self._seed())

        if self._mean_return(trial, held_out, size) > self._mean_return(guide, held_out, entry):
            return trial, size
        return _with_copies(guide, np.array([entry // PHASE_LENGTH])), size

    def _unrolled(self, guide: Guide, poses: Floats, entry: int) -> Guide:
        """Append private copies of the busiest phases from `entry` on, starting with its own. Play is unchanged.

        A phase gets a copy for each flip at which it is entered, so that no copy has two jobs.
        """
        size = len(guide.link)
        taken = links_taken(self.task, guide, self._draw(poses, 2 * HEAT), entry)
        flips, _ = np.nonzero(taken >= 0)
        roles, visits = np.unique(flips * size + guide.link[taken[taken >= 0]], return_counts=True)
        roles = np.sort(roles[np.argsort(-visits)[: COPIED_PHASES - 1]])
        copy_of = {int(role): size + PHASE_LENGTH * n for n, role in enumerate(roles, start=1)}

        grown = _with_copies(guide, np.append(entry, roles % size) // PHASE_LENGTH)
        next_flips = np.repeat(np.append(0, roles // size + 1), PHASE_LENGTH).tolist()
        links = zip(next_flips, grown.link[size:].tolist(), strict=True)
        grown.link[size:] = [copy_of.get(flip * size + link, link) for flip, link in links]
        return grown

    def _pruned(self, guide: Guide, entry: int) -> Guide:
        """Only the phases that get played from `entry`, which becomes cursor 0."""
        taken = links_taken(self.task, guide, self.test_poses, entry)
        visits = np.bincount(guide.link[taken[taken >= 0]] // PHASE_LENGTH, minlength=len(guide.link) // PHASE_LENGTH)
        phases = np.append(entry // PHASE_LENGTH, np.flatnonzero(visits))
        # A link to a dropped phase leads to the busiest one of its kind.
        touching = guide.touching[::PHASE_LENGTH]
        busiest = [np.argmax(visits[phases] * (touching[phases] == kind)) for kind in (False, True)]
        renumbered = np.where(touching, busiest[1], busiest[0])
        renumbered[phases] = np.arange(len(phases))
        kept = guide.select(_cursors_of(phases))
        return kept._replace(link=PHASE_LENGTH * renumbered[kept.link // PHASE_LENGTH])

    def _mean_return(self, guide: Guide, poses: Floats, entry: int) -> float:
        return float(play(self.task.room, guide, poses, (0, poses.shape[1]), entry, self.task.noise, 60).mean())

    def _draw(self, poses: Floats, count: int) -> Floats:
        return poses.take(self.rng.choice(poses.shape[1], count - count % HEAT, replace=False), axis=1)

    def _starts(self, count: int) -> Floats:
        return world.sample_starts(self.layout, count, self.rng)

    def _seed(self) -> int:
        return int(self.rng.integers(1 << 31))
