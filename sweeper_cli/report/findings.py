"""What a page knows about a stretch of patrol, whether it was simulated or logged."""

import time
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import spatial

from sweeper_cli.report.widgets.maps import Backdrop, FloorPlan
from sweeper_common.arrays import Floats, Ints
from sweeper_sim.sweep.shift import Patches

FIRST_DATE = 1e9  # an earlier clock reading counts from some start, not from 1970
PLACE_RADIUS = 1.5  # metres
MOST_PLACES = 6


@dataclass(frozen=True)
class Findings:
    """`route` and `events` are [n, (t, x, y, clock)]. `t` counts the seconds on patrol, and so only runs forward."""

    route: Floats
    events: Floats
    plan: FloorPlan | None
    patches: Patches | None

    @property
    def seconds(self) -> float:
        return max(float(self.route[-1, 0]), 1.0)

    @property
    def is_dated(self) -> bool:
        return bool(self.route[:, 3].max() >= FIRST_DATE)

    @cached_property
    def backdrop(self) -> Backdrop:
        return self.plan.plain if self.plan else Backdrop.around(np.vstack([self.route, self.events])[:, 1:3])


def clock_reading(clock: float) -> str:
    """A local date and time, or hours, minutes and seconds since the clock began."""
    if clock >= FIRST_DATE:
        return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(clock))
    return f"{clock // 3600:.0f}:{clock // 60 % 60:02.0f}:{clock // 1 % 60:02.0f}"


def hours_of_day(clocks: Floats) -> Ints:
    """Local hours. A clock with no date began at midnight, as a scenario's does."""
    quarters, which = np.unique(clocks // 900 * 900, return_inverse=True)  # every time zone keeps to quarter hours
    hours = [time.localtime(clock).tm_hour if clock >= FIRST_DATE else clock // 3600 % 24 for clock in quarters]
    return np.array(hours, np.int64)[which]


def near(points: Floats, place: Floats) -> Ints:
    return np.flatnonzero(np.hypot(*(points - place).T) <= PLACE_RADIUS)


def peaks(points: Floats, scores: Floats) -> Ints:
    """The indices of the highest scores, best first, so far apart that their places do not overlap."""
    chosen, left = list[int](), np.flatnonzero(np.isfinite(scores))
    while len(left) and len(chosen) < MOST_PLACES:
        chosen.append(left[scores[left].argmax()])
        left = left[np.hypot(*(points[left] - points[chosen[-1]]).T) > 2 * PLACE_RADIUS]
    return np.array(chosen, np.int64)


def crowded_places(points: Floats) -> Floats:
    """The places with the most of these points near them, busiest first."""
    _, first, counts = np.unique((points * 4 // PLACE_RADIUS) @ [1, 1j], return_index=True, return_counts=True)
    samples = points[first]  # one for each small square, so that a million points cost little more than a thousand
    neighbours = spatial.KDTree(samples).query_ball_point(samples, PLACE_RADIUS)
    # Among equals, the busiest square is the heart of its crowd.
    places = samples[peaks(samples, np.array([counts[group].sum() for group in neighbours]) + counts / len(points))]
    return np.reshape(sorted(places, key=lambda place: -len(near(points, place))), (-1, 2))


def events_csv(events: Floats) -> str:
    """Numbers and dates only: nothing that a spreadsheet could take for a formula."""
    rows = (f"{clock_reading(clock)},{clock:.2f},{x:.2f},{y:.2f}\n" for _, x, y, clock in events.tolist())
    return "time,seconds,x,y\n" + "".join(rows)
