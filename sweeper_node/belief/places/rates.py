"""A Bayesian filter over the kind and the rate of each patch's events.

Each patch keeps the likelihood of its looks, apart from the prior, so the prior can itself be learned: one for
patches near an active place, and one for the rest. Likelihoods leak back to flat, because places change.
A patch with a daily rhythm has a prior of its own for each time of day.
"""

import math
from typing import NamedTuple

import numpy as np

from sweeper_common.arrays import Floats, Ints, Mask, compiled
from sweeper_common.floor import Floor
from sweeper_common.floor.lattice import Lattice, in_view
from sweeper_common.floor.sight import ANY_HEADING, Sensor
from sweeper_node.belief.places.kinds import KINDS, MOST_COUNTED, RATES, Tables, gap_bin, tables
from sweeper_node.belief.places.rhythms import EXPOSURE, FINDS, NO_HABITS, Rhythms

MEMORY = 20_000  # events on the whole floor, in the time that a patch keeps its rate
NEIGHBOURHOOD = 2.5  # metres
STUBBORNNESS = 0.3  # the weight of the first guess at the prior, against that of all patches
ECCENTRICITY = 0.02  # the chance that a patch's kind is not the floor's
SURPRISE_LIMIT = 9.0  # log odds, over the busy patches together, at which the events are taken to have moved
UPHEAVAL = 0.8  # the share of every patch's evidence that is then dropped
RELAPSE = 1200.0  # seconds in which a patch with a rhythm forgets today's looks in favour of its habit


class Filter(NamedTuple):
    likelihood: Floats  # [patch, kind, rate], scaled so that its mean under the prior is 1
    evidence: Floats  # [patch, kind] log probability of the looks since the first find
    active: Mask  # [patch] has had that first find
    kind: Ints  # [patch] the likeliest
    prior: Floats  # [patch, rate]
    posterior: Floats  # [patch, rate] under the likeliest kind
    settled: Floats  # [patch] time of the last look that has been taken in
    opened: Floats  # [patch] time at which the current visit began, or infinity
    counts: Ints  # [patch] events found on that visit
    looks: Floats  # [patch, (FINDS, EXPOSURE)] in this half hour
    rhythmic: Floats  # [patch] the trust in its habit


class RateBelief:
    def __init__(self, floor: Floor, start: Floats) -> None:
        """`start` is the time from which each patch has gathered events."""
        self.floor, count = floor, len(start)
        self.filter = Filter(
            likelihood=np.ones((count, len(KINDS), len(RATES)), np.float32),
            evidence=np.zeros((count, len(KINDS)), np.float32),
            active=np.zeros(count, bool),
            kind=np.zeros(count, np.int64),
            prior=np.zeros((count, len(RATES)), np.float32),
            posterior=np.zeros((count, len(RATES)), np.float32),
            settled=start.copy(),
            opened=np.full(count, np.inf),
            counts=np.zeros(count, np.int64),
            looks=np.zeros((count, 2)),
            rhythmic=np.zeros(count),
        )
        self.rhythms, self._habits = Rhythms(count), NO_HABITS
        self._guess = _first_guess(floor.lap, count)
        self.priors = self._guess.copy()  # [(far from, near to) an active place, rate]
        self._nearness = np.zeros(count, np.float32)
        self._surprise, self.hazard = 0.0, 0.0
        self._weigh()

    def observe(self, t: float, view: Ints, cleared: Floats, visit: float) -> None:
        """Open visits to the patches in view, and take in those that have lasted long enough.

        An event can come into sight a moment after its patch does. Taken look by look, that would read as an
        event within seconds of an empty look, and so as a very high rate.
        """
        self._surprise = _update(self.filter, tables(), t, view, cleared, visit, self.hazard, self._surprise)
        if self._surprise > SURPRISE_LIMIT:
            self.filter.likelihood[:] = (1 - UPHEAVAL) * self.filter.likelihood + UPHEAVAL
            self._surprise = 0.0
            self._weigh()

    def keep_time(self, time_of_day: float) -> None:
        """At each half hour, take new habits. As far as a patch's has changed, its recent looks no longer count."""
        if self.rhythms.is_due(time_of_day):
            self.rhythms.turn(time_of_day, self.filter.looks)
            self.filter.looks[:] = 0
            self.take_habits()
            patches, trust, rates = self._habits
            self._forget(trust * abs((rates - self.filter.prior[patches]).cumsum(axis=1)).max(axis=1))
            self._weigh()

    def take_habits(self) -> None:
        self._habits, self.filter.rhythmic[:] = self.rhythms.habits(), 0
        self.filter.rhythmic[self._habits.patches] = self._habits.trust

    def _forget(self, shares: Floats) -> None:
        likelihood, patches = self.filter.likelihood, self._habits.patches
        likelihood[patches] += shares[:, None, None] * (1 - likelihood[patches])

    def count(self, t: float, patch: int) -> None:
        self.filter.counts[patch] += 1
        self.filter.opened[patch] = min(self.filter.opened[patch], t)

    def mean_rates(self) -> Floats:
        return np.asarray(self.filter.posterior @ RATES.astype(np.float32))

    def review(self, elapsed: float) -> None:
        """One step of empirical Bayes: fit the priors and the floor's kind to what all the patches say."""
        self._forget(self._habits.trust * -math.expm1(-elapsed / RELAPSE))
        classes = self._classes().T
        fitted = classes @ self.filter.posterior + (STUBBORNNESS * classes.sum(axis=1) + 50)[:, None] * self._guess
        self.priors = fitted / fitted.sum(axis=1, keepdims=True)
        self._find_neighbours()

    def reweigh(self) -> None:
        """Bring the posteriors up to date with priors and likelihoods that were set from outside."""
        self._weigh()
        self._find_neighbours()

    def _find_neighbours(self) -> None:
        floor = self.floor
        neighbourhood = Sensor(NEIGHBOURHOOD / floor.grid.resolution)
        self._nearness = _nearness(floor.free, floor.patches, neighbourhood, self.mean_rates())
        self._weigh()

    def _classes(self) -> Floats:
        return np.column_stack([1 - self._nearness, self._nearness])

    def _weigh(self) -> None:
        votes = np.einsum("pk->k", self.filter.evidence) + np.log([kind.plausibility for kind in KINDS])
        kinds = np.exp(votes - votes.max()) + ECCENTRICITY / len(KINDS)
        prior, (patches, trust, rates) = self.filter.prior, self._habits
        np.matmul(self._classes(), self.priors.astype(np.float32), out=prior)
        prior[patches] += trust[:, None] * (rates - prior[patches])
        _weigh(self.filter, np.log(kinds))
        self.hazard = float(self.mean_rates().sum()) / MEMORY


def _first_guess(lap: float, patches: int) -> Floats:
    """A few dozen active patches, with rates spread widely round one event a lap, and likelier beside each other."""
    per_lap = RATES * lap
    active = (
        5
        * np.gradient(np.log(RATES))
        * np.minimum(1 + 0.5 / per_lap, 10)
        / (1 + (per_lap / 12) ** 2)
        / max(patches, 500)
    )
    guess = np.stack([active, active * np.where(per_lap > 0.2, 4, 1)])
    guess[:, 0] = np.maximum(1 - guess[:, 1:].sum(axis=1), 0.5)
    return np.asarray(guess / guess.sum(axis=1, keepdims=True))


@compiled
def _update(
    state: Filter, tables: Tables, t: float, view: Ints, cleared: Floats, visit: float, hazard: float, surprise: float
) -> float:
    """Bayes' rule for each finished visit. Returns the running surprise, a CUSUM statistic (Page, 1954)."""
    likelihood, evidence, active, kinds, prior, posterior, settled, opened, counts, looks, rhythmic = state
    mean, table = tables
    for patch in view:
        opened[patch] = min(opened[patch], t)
    for patch in range(len(opened)):
        if t - opened[patch] < visit - 0.5:
            continue
        gap = max(cleared[patch] - settled[patch], 1.0)
        count, column = min(counts[patch], MOST_COUNTED), int(gap_bin(gap) + 0.5)
        leak = np.float32(1 - math.exp(-hazard * gap))
        keep = np.float32(1) - leak
        for kind in range(likelihood.shape[1]):
            chance, if_new = np.float32(0), np.float32(0)
            for rate in range(likelihood.shape[2]):
                look = table[count, column, kind, rate]
                likelihood[patch, kind, rate] = (keep * likelihood[patch, kind, rate] + leak) * look
                chance += prior[patch, rate] * likelihood[patch, kind, rate]
                if_new += prior[patch, rate] * look
            for rate in range(likelihood.shape[2]):
                likelihood[patch, kind, rate] /= chance
            # Empty floor says nothing of kinds. Counted, it would favour whichever kind is hardest to find.
            if active[patch]:
                evidence[patch, kind] = keep * evidence[patch, kind] + math.log(chance)
            if kind == kinds[patch] and posterior[patch, 0] < 0.01 and rhythmic[patch] < 0.3:  # known to be steady
                surprise = max(surprise + min(math.log(if_new / chance), 3.0), 0.0)
        expected, per_second = 0.0, 0.0
        for rate in range(likelihood.shape[2]):
            posterior[patch, rate] = prior[patch, rate] * likelihood[patch, kinds[patch], rate]
            expected += posterior[patch, rate] * mean[column, kinds[patch], rate]
            per_second += posterior[patch, rate] * RATES[rate]
        looks[patch, FINDS] += count
        looks[patch, EXPOSURE] += expected / per_second
        active[patch] |= count > 0
        settled[patch], opened[patch], counts[patch] = cleared[patch], np.inf, 0
    return surprise


@compiled
def _weigh(state: Filter, kind_votes: Floats) -> None:
    """Rescale each patch's likelihoods to suit its prior, and choose its kind."""
    likelihood, evidence, _, kinds, prior, posterior = state[:6]
    for patch in range(len(kinds)):
        best = 0
        for kind in range(len(kind_votes)):
            chance = np.float32(0)
            for rate in range(prior.shape[1]):
                chance += prior[patch, rate] * likelihood[patch, kind, rate]
            for rate in range(prior.shape[1]):
                likelihood[patch, kind, rate] /= chance
            if evidence[patch, kind] + kind_votes[kind] > evidence[patch, best] + kind_votes[best]:
                best = kind
        kinds[patch] = best
        for rate in range(prior.shape[1]):
            posterior[patch, rate] = prior[patch, rate] * likelihood[patch, best, rate]


@compiled
def _nearness(free: Mask, patches: Lattice, neighbourhood: Sensor, rates: Floats) -> Floats:
    """From 0 to 1, which a patch reaches when its neighbours make a twenty-fifth of the floor's events."""
    nearness, total = np.zeros(len(rates), np.float32), rates.sum()
    for patch in range(len(rates)):
        if rates[patch] > max(total / 500, 3 * total / len(rates)):
            for other in in_view(free, patches, patches.cells, neighbourhood, patches.cells[patch], ANY_HEADING):
                nearness[other] = min(nearness[other] + (other != patch) * 25 * rates[patch] / total, 1.0)
    return nearness
