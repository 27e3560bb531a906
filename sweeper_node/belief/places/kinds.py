"""The kinds of event process that a patch may have, and what a look finds under each.

A look comes `gap` seconds after the last one, and clears the patch. Gaps are tabled on a logarithmic scale.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import special

from sweeper_common.arrays import Floats, compiled

# Events per second, from one in two months to one in three seconds. Only busy places tell close rates apart.
RATES = np.concatenate([np.geomspace(2e-7, 1e-4, 8), np.geomspace(1.8e-4, 0.3, 24)])
MOST_COUNTED = 11  # a larger find counts as "this many or more"
GAP_STEP, GAP_BINS = 0.04, 370  # which reaches a month
ODDITIES = 0.02  # the share of looks that follow no kind: missed, false or doubled detections


class Kind(NamedTuple):
    plausibility: float  # before any evidence
    bound: float = math.inf  # events that can wait
    lifetime: float = math.inf  # mean seconds until one vanishes, spread evenly over 0.5 to 1.5 times that
    regular: bool = False
    burst: float = 1.0  # mean events that come together


KINDS = (
    Kind(2, bound=1),
    Kind(4, bound=2),
    Kind(3, bound=3),
    Kind(2, bound=5),
    Kind(1),
    Kind(1, bound=1, regular=True),
    *(Kind(0.8, lifetime=lifetime) for lifetime in np.geomspace(10, 1200, 10).tolist()),
    Kind(0.5, burst=4),
    Kind(0.5, burst=4, lifetime=120),
)


class Tables(NamedTuple):
    mean: Floats  # [gap bin, kind, rate] events found
    likelihood: Floats  # [events found, gap bin, kind, rate]


@compiled
def gap_bin(gap: float) -> float:
    """The fractional bin of a gap."""
    return min(math.log(1 + max(gap, 0.0)) / GAP_STEP, GAP_BINS - 1.001)


@cache
def tables() -> Tables:
    gaps = np.expm1(np.arange(GAP_BINS) * GAP_STEP)[:, None]
    mean = np.empty((GAP_BINS, len(KINDS), len(RATES)), np.float32)
    likelihood = np.empty((MOST_COUNTED + 1, *mean.shape), np.float32)
    for index, kind in enumerate(KINDS):
        arrivals = RATES * np.maximum(_window(gaps, kind.lifetime), 1e-3)
        chances = _chances(kind, arrivals)
        found = arrivals if math.isinf(kind.bound) else np.tensordot(np.arange(len(chances)), chances, 1)
        mean[:, index] = found
        likelihood[:, :, index] = (1 - ODDITIES) * chances + ODDITIES * _geometric(found) + 1e-20
    return Tables(mean, likelihood)


def _window(gaps: Floats, lifetime: float) -> Floats:
    """How many seconds' worth of events are still there after each gap."""
    if math.isinf(lifetime):
        return gaps
    fading = np.clip(gaps - lifetime / 2, 0, lifetime)
    return np.asarray(np.minimum(gaps, lifetime / 2) + fading - fading**2 / (2 * lifetime))


def _chances(kind: Kind, arrivals: Floats) -> Floats:
    """[count, gap bin, rate]: the chance of finding each count."""
    counts = np.arange(MOST_COUNTED + 1)[:, None, None]
    if kind.regular:
        chances = np.maximum(1 - abs(counts - arrivals), 0)
    elif kind.burst > 1:
        quiet = np.exp(-arrivals / kind.burst)
        sizes = _geometric(arrivals / -np.expm1(-arrivals / kind.burst) - 1)
        chances = np.concatenate([quiet[None], (1 - quiet) * sizes[:-1]])
    else:
        chances = np.exp(counts * np.log(arrivals) - arrivals - special.gammaln(counts + 1))
    return _capped(chances, int(min(kind.bound, MOST_COUNTED)))


def _geometric(mean: Floats) -> Floats:
    return _capped((mean / (1 + mean)) ** np.arange(MOST_COUNTED + 1)[:, None, None] / (1 + mean), MOST_COUNTED)


def _capped(chances: Floats, most: int) -> Floats:
    chances[most:] = 0
    chances[most] = np.maximum(1 - chances.sum(axis=0), 0)
    return chances
