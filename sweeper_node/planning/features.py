"""What the network is told about each candidate goal. Nothing here depends on the map's shape, size or units."""

from typing import NamedTuple

import numpy as np

from sweeper_common.arrays import Floats, compiled
from sweeper_node.belief.belief import Belief
from sweeper_node.belief.forecast import BONUS, STEPS, STOCK, Prizes, Sites
from sweeper_node.planning.search import Candidates

VERSION = 1  # of this list. A network is trained for one version.
FEATURES = (
    # The goal, and the best route that starts with it. Amounts are in units; see `Options`.
    "trip_time",
    "stays",
    "same_goal",
    "near_person",
    "found_on_the_trip",
    "bonus_on_the_trip",
    "found_early",
    "taken_from_later",
    "bonus",
    "shortfall",
    # The whole floor.
    "best_worth",
    "events_waiting",
    "events_to_come",
    "events_scattered",
    "bonus_left",
    "saturation",
    "people_share",
    "step_size",
)


class Options(NamedTuple):
    """One decision, as a critic sees it. The unit is what recent routes have been worth, in detections."""

    features: Floats  # [candidate, feature]
    unit: float
    route_worth: Floats  # [candidate] by the planner's own sum, in detections
    t: float
    belief: Belief


@compiled
def describe(
    candidates: Candidates,
    sites: Sites,
    prizes: Prizes,
    unit: float,
    horizon: float,
    here: int,
    last_goal: int,
    person_seconds: Floats,
    people_share: float,
    sensor_seconds: float,
) -> Floats:
    worth = (candidates.worth[:, 0] + candidates.worth[:, 1] + candidates.worth[:, 2]) / unit
    features = np.empty((len(worth), len(FEATURES)), np.float32)
    again = sites.again[:, STEPS // 2].sum() + 1e-9
    floor = (
        max(worth),
        sites.first[:, 0].sum() / unit,
        sites.first[:, STEPS].sum() / unit,
        prizes.worth[:, STOCK].sum() / unit,
        prizes.worth[:, BONUS].sum() / unit,
        2 - sites.again[:, STEPS].sum() / again,
        people_share,
        10 * sensor_seconds / horizon,
    )
    for row in range(len(worth)):
        own = (
            10 * candidates.seconds[row] / horizon,
            1.0 * (candidates.goal[row] == here),
            1.0 * (candidates.goal[row] == last_goal),
            1 / (1 + person_seconds[row] / sensor_seconds),
            10 * candidates.first_leg[row, 0] / unit,
            10 * candidates.first_leg[row, 1] / unit,
            5 * candidates.found_early[row] / unit,
            -5 * candidates.worth[row, 1] / unit,
            5 * candidates.worth[row, 2] / unit,
            10 * (max(worth) - worth[row]),
        )
        for column, feature in enumerate(own + floor):
            features[row, column] = min(feature, 10.0)
    return features
