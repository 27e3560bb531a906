"""Monte Carlo tree search over beliefs. The problem, and with it the motion model, is passed in.

A node holds a bundle of particles. Trying an action moves the whole bundle and splits it by what each
particle would sense, so actions are compared on the same particles, and information has a value that
single-particle simulations cannot see. Actions are chosen by UCB, outcomes by chance, and values are
backed up as in Bellman's equation (MaxUCT; Keller and Helmert, 2013).
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

import numpy as np

from sweeper_common.arrays import Floats

Belief = TypeVar("Belief")
Action = TypeVar("Action")


@dataclass
class Outcomes(Generic[Belief]):
    """What may follow an action, with one entry for each observation."""

    reward: float  # expected
    chances: Floats  # they sum to less than one where episodes end
    values: Floats  # first estimates, from a rollout or a heuristic
    belief: Callable[[int], Belief]  # built only if the search goes there


class Problem(Protocol[Belief, Action]):
    exploration: float  # the UCB constant, in units of reward

    def actions(self, belief: Belief) -> Sequence[Action]:
        """Most promising first. None if too few particles are left to judge by."""

    def outcomes(self, belief: Belief, action: Action) -> Outcomes[Belief]: ...


@dataclass
class _Branch(Generic[Belief, Action]):
    outcomes: Outcomes[Belief]
    value: float = 0.0
    visits: int = 1
    children: dict[int, _Node[Belief, Action]] = field(default_factory=dict)

    def back_up(self) -> None:
        self.value = self.outcomes.reward + float(self.outcomes.chances @ self.outcomes.values)


@dataclass
class _Node(Generic[Belief, Action]):
    belief: Belief
    actions: Sequence[Action]
    branches: list[_Branch[Belief, Action]] = field(default_factory=list)


def search(problem: Problem[Belief, Action], belief: Belief, simulations: int, rng: np.random.Generator) -> Action:
    """The best action after `simulations` descents, each of which tries one new action somewhere in the tree."""
    root = _Node(belief, problem.actions(belief))
    for _ in range(simulations):
        _descend(problem, root, rng)
    return root.actions[int(np.argmax([branch.value for branch in root.branches]))]


def _descend(problem: Problem[Belief, Action], node: _Node[Belief, Action], rng: np.random.Generator) -> None:
    if len(node.branches) < len(node.actions):
        node.branches.append(_Branch(problem.outcomes(node.belief, node.actions[len(node.branches)])))
        node.branches[-1].back_up()
        return

    bonus = problem.exploration * math.sqrt(math.log(sum(branch.visits for branch in node.branches)))
    branch = max(node.branches, key=lambda branch: branch.value + bonus / math.sqrt(branch.visits))
    branch.visits += 1
    outcomes = branch.outcomes
    seen = int(outcomes.chances.cumsum().searchsorted(rng.random(), side="right"))
    if seen == len(outcomes.chances):
        return
    if seen not in branch.children:
        belief = outcomes.belief(seen)
        branch.children[seen] = _Node(belief, problem.actions(belief))
    child = branch.children[seen]
    if child.actions:
        _descend(problem, child, rng)
        outcomes.values[seen] = max(outcomes.values[seen], *(option.value for option in child.branches))
        branch.back_up()
