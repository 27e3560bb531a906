"""Learns which patches are busy at which times of day.

A patch's day is a ring of half hours, and its rate holds from one to the next unless it switches. Earlier days give
a forecast of each half hour, which is trusted as far as such forecasts have beaten two that ignore the clock.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from sweeper_common.arrays import Floats, Ints
from sweeper_node.belief.places.kinds import RATES

DAY, SLOTS = 86_400, 48
FINDS, EXPOSURE = range(2)  # the columns of a record of looks; exposure is the seconds' worth of events that they saw
SWITCH = 0.08  # the chance that a rate changes between two half hours
KEEP = 0.8  # of a half hour's past, each day that it is seen again
CAUTION = 0.5  # a power on each likelihood, because no two days are alike
FEWEST_FINDS, MOST_PATCHES = 3, 1000
MOST_SCORE, MOST_ODDS, DOUBT = 2.0, 8.0, 3.0  # log odds: from one half hour, in all, and against rhythm at first
MOST_TRUST = 0.9

_ANY_RATE = np.gradient(np.log(RATES)) / np.gradient(np.log(RATES)).sum()


class Habits(NamedTuple):
    """What earlier days say of the present half hour."""

    patches: Ints
    trust: Floats  # from 0 to 1
    rates: Floats  # [patch, rate] probabilities


NO_HABITS = Habits(np.zeros(0, np.int64), np.zeros(0), np.zeros((0, len(RATES))))


class Rhythms:
    def __init__(self, patches: int) -> None:
        # Looks wait in `lately` for half a day, or a forecast could shine just by repeating the last half hour.
        self.lately, self.past = np.zeros((2, patches, SLOTS, 2), np.float32)
        self.odds = np.zeros((patches, 2), np.float32)  # log odds of rhythm against each rival
        self.slot = -1
        self._patches: Ints = NO_HABITS.patches
        self._forecasts: Floats = np.zeros((3, 0, len(RATES)))

    def is_due(self, time_of_day: float) -> bool:
        return _slot(time_of_day) != self.slot

    def turn(self, time_of_day: float, looks: Floats) -> None:
        """Begin a new half hour. `looks` are [patch, (FINDS, EXPOSURE)] from the one that has ended."""
        self._score(looks)
        self._file(looks)
        self.slot = _slot(time_of_day)
        ahead = (self.slot + np.arange(SLOTS // 2)) % SLOTS
        aged = self.lately[:, ahead]
        self.past[:, ahead] = np.where(aged[..., [EXPOSURE]] > 0, KEEP, 1) * self.past[:, ahead] + aged
        self.lately[:, ahead] = 0

    def habits(self) -> Habits:
        finds = self.past[..., FINDS].sum(axis=1)
        self._patches = np.argsort(-finds)[: min(np.count_nonzero(finds >= FEWEST_FINDS), MOST_PATCHES)]
        self._forecasts = _forecasts(np.roll(self.past[self._patches], -self.slot, axis=1))
        trust = MOST_TRUST * special.expit(2 * (self.odds[self._patches].min(axis=1) - DOUBT))
        trusted = trust > 0.05
        return Habits(self._patches[trusted], trust[trusted], self._forecasts[0, trusted])

    def _score(self, looks: Floats) -> None:
        rhythm, *rivals = np.log((self._forecasts * _likelihood(looks[self._patches])).sum(axis=2))
        scores = np.clip(rhythm - rivals, -MOST_SCORE, MOST_SCORE).T
        self.odds[self._patches] = np.clip(self.odds[self._patches] + scores, -MOST_SCORE, MOST_ODDS)

    def _file(self, looks: Floats) -> None:
        """A pile that took hours to gather is shared among them."""
        spans = np.clip(np.rint(looks[:, EXPOSURE] * SLOTS / DAY), 1, SLOTS // 2)[:, None]
        for back in range(int(spans.max())):
            self.lately[:, (self.slot - back) % SLOTS] += looks * (back < spans) / spans


def _slot(time_of_day: float) -> int:
    return int(time_of_day * SLOTS // DAY) % SLOTS


def _likelihood(looks: Floats) -> Floats:
    """[..., rate]: Poisson's, up to a factor."""
    logs = looks[..., [FINDS]] * np.log(RATES) - looks[..., [EXPOSURE]] * RATES
    return np.asarray(special.softmax(CAUTION * logs, axis=-1) + 1e-12)


def _forecasts(past: Floats) -> Floats:
    """[forecast, patch, rate] for the first slot of `past`: by rhythm, as any half hour, and as one steady rate."""
    likelihood = _likelihood(past)
    alone = _normalised(likelihood * _ANY_RATE)
    usual = _ANY_RATE
    for _ in range(2):  # expectation-maximisation of the patch's own mix of rates
        usual = 0.95 * alone.mean(axis=1) + 0.05 * _ANY_RATE
        alone = _normalised(likelihood * usual[:, None])

    before = after = usual  # forward-backward, from the far side of the ring inwards
    for distance in range(SLOTS // 2 - 1, 0, -1):
        before = (1 - SWITCH) * _normalised(before * likelihood[:, -distance]) + SWITCH * usual
        after = (1 - SWITCH) * _normalised(after * likelihood[:, distance]) + SWITCH * usual
    forecasts = np.stack([before * after / usual * likelihood[:, 0], usual, _likelihood(past.sum(axis=1)) * _ANY_RATE])
    return np.asarray(0.95 * _normalised(forecasts) + 0.05 * usual)


def _normalised(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
