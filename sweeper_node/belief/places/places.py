"""Learns the events that belong to places, and forecasts them."""

import math
from collections import defaultdict

import numpy as np
from scipy import special

from sweeper_common.arrays import Floats, Ints, Point, compiled
from sweeper_node.belief.forecast import BONUS, STOCK, Blocks, Prizes, Sites
from sweeper_node.belief.places.clocks import Clock, foresee
from sweeper_node.belief.places.detector import Detector
from sweeper_node.belief.places.kinds import KINDS, ODDITIES, RATES, Tables, gap_bin, tables
from sweeper_node.belief.places.rates import Filter, RateBelief
from sweeper_node.belief.watch import Watch

MOST_SITES = 40
REVIEW_EVERY = 0.15  # laps
PAYOFF = 2.0  # laps of a place's events that discovering it is worth
CENTROID_MEMORY = 24  # detections
LEAST_SCATTER = 0.05  # metres
NEW_PLACE = 2e-4  # the fit of a report to a place that is not yet known
SINGLE_FILE = np.array([kind.bound == 1 for kind in KINDS])


class Places:
    def __init__(self, watch: Watch, blocks: Blocks) -> None:
        self.watch, self.blocks, self.floor = watch, blocks, watch.floor
        self.rates, self.detector = RateBelief(self.floor, watch.seen), Detector(self.floor)
        self.found: Ints = np.zeros(len(watch.seen), np.int64)
        self.centroids: Floats = self.floor.patch_points.copy()  # of each patch's recent events
        self.clocks: defaultdict[int, Clock] = defaultdict(Clock)
        self.curiosity: Floats = np.zeros(len(watch.seen))  # about each patch, at the last forecast
        self._review_at, self._reviewed = -math.inf, math.inf

    def record(self, t: float, patch: int, point: Point, eye: Point) -> None:
        """Take a detection, before the look from `eye` that made it."""
        watch, detector, state = self.watch, self.detector, self.rates.filter
        detector.note_distance(math.dist(point, eye))
        patch = patch if detector.scatter < LEAST_SCATTER else self._likeliest_place(t, patch, point, eye)
        if self.found[patch] > 2 and not state.counts[patch] and t - state.settled[patch] > 8 * detector.visit:
            detector.note_delay(max(t - state.opened[patch], 0))
        self.found[patch] += 1
        self.centroids[patch] += (point - self.centroids[patch]) / min(self.found[patch], CENTROID_MEMORY)
        watch.pin(patch, self.floor.cell(*self.centroids[patch].tolist()), detector.reach)
        self.clocks[patch].add(watch.seen[patch], t)
        watch.seen[patch] = t
        if detector.thoroughness == 1:  # even if the look itself narrowly misses the spot
            watch.cleared[patch] = t
        self.rates.count(t, patch)
        if self.found[patch] == 1:  # a new place says something about its neighbours
            self._review_at = min(self._review_at, t + detector.visit)

    def _likeliest_place(self, t: float, patch: int, point: Point, eye: Point) -> int:
        """A scattered report belongs to the known place that best explains it: near, in range, and due an event."""
        known, state, scatter = np.flatnonzero(self.found), self.rates.filter, self.detector.scatter
        errors = np.linalg.norm(self.centroids[known] - point, axis=1) / scatter
        beyond = np.linalg.norm(self.centroids[known] - eye, axis=1) - self.floor.robot.sensor_range
        in_range = special.ndtr(-beyond / scatter * np.sqrt(np.minimum(self.found[known], CENTROID_MEMORY)))
        just_reached = t - state.opened[known] < self.detector.visit / 3
        backlog = t - np.where(just_reached, state.settled[known], self.watch.cleared[known])
        due = ODDITIES - np.expm1(-backlog * (state.posterior[known] @ RATES + 0.1 / self.floor.lap))
        fits = np.exp(-(errors**2) / 2) * (errors < 3) * in_range * due
        return int(known[fits.argmax()]) if fits.max(initial=0) > NEW_PLACE else patch

    def observe(self, t: float, eye: int, heading: float) -> None:
        view = self.watch.look(t, eye, heading, self.detector.thoroughness)
        self.rates.observe(t, view, self.watch.cleared, self.detector.visit)
        if t >= self._review_at:
            self.rates.review(max(t - self._reviewed, 0))
            self._reviewed, self._review_at = t, t + REVIEW_EVERY * self.floor.lap

    def forecast(
        self, t: float, times: Floats, horizon: float, share: float, importance: Floats
    ) -> tuple[Sites, Prizes]:
        """The busiest patches as sites, and the rest of the floor as prizes. Places cause `share` of all events."""
        weights = share * importance
        watch, state, mean, ages = self.watch, self.rates.filter, tables().mean, self.watch.backlogs(t)
        worth, yields = _appraise(state, tables(), ages, horizon, self.rates.hazard, weights)
        worth[:, BONUS] *= share * PAYOFF * self.floor.lap / horizon
        busy = np.flatnonzero(yields > yields.sum() / 200)
        busy = busy[(self.found[busy] > 0) & (watch.lookouts[busy, 0] >= 0)]
        busy = busy[np.argsort(-yields[busy])[:MOST_SITES]]
        first, again = _curves(state, mean, busy, ages, times)
        clock = times[None].repeat(len(busy), axis=0)
        self._foresee_clocks(t, times, busy, ages, first, clock, again)
        scale = weights[busy, None]
        sites = Sites(watch.spots[busy], watch.lookouts[busy], scale * first, clock, scale * again, np.ones(len(busy)))

        worth[busy, STOCK], self.curiosity = 0, worth[:, BONUS]
        merit = worth[:, STOCK] + worth[:, BONUS]
        merit[busy] = 0
        chosen, totals = self.blocks.gather(worth, merit)
        chosen, totals = np.concatenate([chosen, busy]), np.concatenate([totals, worth[busy]])
        return sites, Prizes(watch.spots[chosen], watch.lookouts.take(chosen, axis=0), totals)

    def _foresee_clocks(
        self, t: float, times: Floats, busy: Ints, ages: Floats, first: Floats, clock: Floats, again: Floats
    ) -> None:
        rows = np.flatnonzero(SINGLE_FILE[self.rates.filter.kind[busy]]).tolist()
        if not rows:
            return
        clocks = [self.clocks[patch] for patch in busy[rows].tolist()]
        for timer in clocks:
            timer.refit()
        odds, usual = np.exp(np.minimum([timer.log_odds for timer in clocks], 30)), 0.3
        for _ in range(3):  # where the other places run like clockwork, this one probably does too
            trust = odds * usual / (odds * usual + 1 - usual)
            usual = (trust.sum() + 0.3) / (np.count_nonzero(odds) + 1)
        for index, (row, timer) in enumerate(zip(rows, clocks, strict=True)):
            if trust[index] > 0.1:
                since = t - timer.finds[-1][1]
                looked = since - ages[busy[row]]
                foresee(timer.samples, trust[index], looked, since + times, times, first[row], clock[row], again[row])


@compiled
def _appraise(
    state: Filter, table: Tables, ages: Floats, horizon: float, hazard: float, weights: Floats
) -> tuple[Floats, Floats]:
    """Each patch's worth to a route, and the events that it yields to one look per horizon.

    Curiosity is how far a look can be expected to raise that yield: its covariance with finding anything.
    """
    kinds, prior, posterior, mean, empty = state.kind, state.prior, state.posterior, table.mean, table.likelihood[0]
    worth, yields, steady = np.zeros((len(ages), 2)), np.zeros(len(ages)), int(gap_bin(horizon) + 0.5)
    for patch in range(len(ages)):
        age, kind = ages[patch], kinds[patch]
        column = int(gap_bin(age + min(age, horizon / 4)) + 0.5)  # a route gets there later than now
        leak = np.float32(hazard * age / (1 + hazard * age))
        stock, believed, finding, both = np.float32(0), np.float32(0), np.float32(0), np.float32(0)
        for rate in range(prior.shape[1]):
            chance = posterior[patch, rate] + leak * (prior[patch, rate] - posterior[patch, rate])
            finds = chance * (np.float32(1) - empty[column, kind, rate])
            stock += chance * mean[column, kind, rate]
            believed += chance * mean[steady, kind, rate]
            finding += finds
            both += finds * mean[steady, kind, rate]
        worth[patch, STOCK], yields[patch] = weights[patch] * stock, weights[patch] * believed
        worth[patch, BONUS] = weights[patch] * abs(both - finding * believed)
    return worth, yields


@compiled
def _curves(state: Filter, mean: Floats, patches: Ints, ages: Floats, times: Floats) -> tuple[Floats, Floats]:
    """Events found at each time by the first look, and after each gap by a further one."""
    kinds, posterior = state.kind, state.posterior
    curves = np.zeros((2, len(patches), len(times)))
    for row, patch in enumerate(patches):
        for curve, start in enumerate((ages[patch], 0.0)):
            for step in range(len(times)):
                position = gap_bin(start + times[step])
                column, before, after = int(position), np.float32(0), np.float32(0)
                for rate in range(posterior.shape[1]):
                    before += posterior[patch, rate] * mean[column, kinds[patch], rate]
                    after += posterior[patch, rate] * mean[column + 1, kinds[patch], rate]
                curves[curve, row, step] = before + (position - column) * (after - before)
    return curves[0], curves[1]
