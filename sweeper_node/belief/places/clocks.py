"""Finds the period and the phase of patches whose events come like clockwork."""

import math
from collections import deque

import numpy as np

from sweeper_common.arrays import Floats, Ints, compiled

HISTORY, FEWEST = 32, 3  # finds that a fit uses
PHASES, SAMPLES = 32, 32
CONVINCING = 3.0  # log odds
DARING = 0.6  # a power on the chance of a find. Looking only when sure would never narrow the fit.
MISFIT = 5.0  # log odds against a clock, for each look that it gets wrong
ODDS_OF_MISFITS = np.exp(-MISFIT * np.arange(2 * HISTORY + 1))


class Clock:
    """One patch's finds, each as (time of the look before, time of the find), and the clocks that would fit them.

    `samples` are [sample, (frequency, phase at the last find)], and `log_odds` favour clockwork over chance.
    """

    def __init__(self) -> None:
        self.finds: deque[tuple[float, float]] = deque(maxlen=HISTORY)
        self.samples: Floats = np.zeros((0, 2))
        self.log_odds, self._stale = -math.inf, False

    def add(self, looked: float, found: float) -> None:
        if found > looked:
            self.finds.append((looked, found))
            self._stale = len(self.finds) >= FEWEST

    def refit(self) -> None:
        if not self._stale:
            return
        finds, self._stale = np.array(self.finds) - self.finds[-1][1], False
        usual, longest_empty = (len(finds) - 1) / -finds[0, 1], (finds[1:, 0] - finds[:-1, 1]).max()
        step = usual / (16 * (len(finds) + 1))
        if self.log_odds > CONVINCING:  # look near the last fit first: it is quicker, and keeps what old finds showed
            low, high = self.samples[[0, -1], 0]
            self.samples, self.log_odds = _fit(finds, np.arange(max(low - step, step), high + 1.5 * step, step))
        if self.log_odds <= CONVINCING and longest_empty * usual > 0.05:  # finds alone would fit any fast clock
            fastest = np.clip(1.05 / longest_empty, 1.2 * usual, 4 * usual)
            self.samples, self.log_odds = _fit(finds, np.arange(0.8 * usual, fastest, step))


def _fit(finds: Floats, frequencies: Floats) -> tuple[Floats, float]:
    """The posterior on a grid of frequency and phase. A clock fires whenever `frequency * t + phase` is whole."""
    total = _likelihoods(finds, frequencies, ODDS_OF_MISFITS).cumsum()
    picks = np.searchsorted(total, (np.arange(SAMPLES) + 0.5) / SAMPLES * total[-1])
    samples = np.column_stack((frequencies[picks // PHASES], picks % PHASES / PHASES))
    by_chance = _log_chance(finds, frequencies.mean() * 1.5 ** np.arange(-2.0, 5.0))
    return samples, math.log(total[-1] / total.size + 1e-300) - by_chance


@compiled
def _likelihoods(finds: Floats, frequencies: Floats, odds_of_misfits: Floats) -> Floats:
    weights = np.zeros((len(frequencies), PHASES))
    steps = np.empty(2 * PHASES + 1, np.int64)
    for row, frequency in enumerate(frequencies):
        steps[:], misfits = 0, len(finds)
        for index in range(len(finds)):
            misfits -= _mark(steps, frequency * finds[index, 0], frequency * finds[index, 1], -1)
            if index:
                misfits += _mark(steps, frequency * finds[index - 1, 1], frequency * finds[index, 0], 1)
        for phase in range(2 * PHASES):
            steps[phase + 1] += steps[phase]
        for phase in range(PHASES):
            weights[row, phase] = odds_of_misfits[misfits + steps[phase] + steps[phase + PHASES]]
    return weights


@compiled
def _mark(steps: Ints, start: float, end: float, sign: int) -> int:
    """Add `sign` to the phases that fire between two cycle counts, as steps of a running sum over two turns.

    Returns 1, and marks nothing, if every phase does. The grid's own coarseness counts in the clock's favour.
    """
    low, high = math.ceil(-end * PHASES + sign * 0.75), math.ceil(-start * PHASES - sign * 0.75)
    if high - low >= PHASES:
        return 1
    if high > low:
        steps[low % PHASES] += sign
        steps[low % PHASES + high - low] -= sign
    return 0


@compiled
def _log_chance(finds: Floats, rates: Floats) -> float:
    """The log probability of the same looks if events come by chance, at any one of these rates."""
    empty, total = 0.0, 1e-300
    for index in range(1, len(finds)):
        empty += finds[index, 0] - finds[index - 1, 1]
    for rate in rates:
        chance = math.exp(-rate * empty)
        for index in range(len(finds)):
            chance *= 1 - math.exp(-rate * (finds[index, 1] - finds[index, 0]) - 1.5 / PHASES)
        total += chance
    return math.log(total / len(rates))


@compiled
def foresee(
    samples: Floats,
    trust: float,
    looked: float,
    times: Floats,
    gaps: Floats,
    first: Floats,
    clock: Floats,
    again: Floats,
) -> None:
    """Blend clockwork into a site's forecast (see `Sites`). Times count from its last find."""
    fired, cycles, fitting, frequency = np.zeros(len(times)), np.zeros(len(times)), 0, 0.0
    for index in range(len(samples)):
        pace, phase = samples[index, 0], samples[index, 1]
        if pace * looked + phase < 1.03:  # a clock that would have fired by the last empty look is wrong
            fitting, frequency = fitting + 1, frequency + pace
            for step in range(len(times)):
                count = math.floor(pace * times[step] + phase - 0.02)
                cycles[step] += max(count, 0) / pace
                fired[step] += count >= 1
    if fitting:
        trust *= fitting / (fitting + (1 - trust) * len(samples) + 0.3)
        for step in range(len(times)):
            first[step] += trust * ((fired[step] / fitting) ** DARING - first[step])
            clock[step] += trust * ((cycles[step] - cycles[0]) / fitting - clock[step])
            again[step] += trust * (min(gaps[step] * frequency / fitting, 1.0) - again[step])


def rehearse() -> None:
    """Compile now what otherwise waits for the first place that runs like clockwork."""
    clock, times = Clock(), np.arange(2.0)
    for found in range(FEWEST):
        clock.add(found - 0.5, found)
    clock.refit()
    foresee(clock.samples, 1.0, 0.0, times, times, *np.zeros((3, len(times))))
