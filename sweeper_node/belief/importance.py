"""What an event in each patch is worth to the owner: its zone's weight times its class's."""

from collections.abc import Sequence

import numpy as np

from sweeper_common.arrays import Floats, compiled

Zone = tuple[float, float, float, float, float]  # x_min, y_min, x_max, y_max, weight
MEMORY = 50  # detections over which a patch's mix of classes is averaged


class Importance:
    def __init__(self, points: Floats, zones: Sequence[Zone]) -> None:
        self._zones = np.ones(len(points))
        for *corners, weight in zones:
            self._zones[((corners[:2] <= points) & (points <= corners[2:])).all(axis=1)] = weight
        self.weights = np.zeros((len(points), 2))  # the fading sum and count of each patch's detections

    def record(self, patch: int, weight: float) -> None:
        self.weights[patch] = self.weights[patch] * (1 - 1 / MEMORY) + (weight, 1)

    def of_patches(self) -> Floats:
        return _blend(self._zones, self.weights[:, 0], self.weights[:, 1])


@compiled
def _blend(zones: Floats, totals: Floats, counts: Floats) -> Floats:
    """A patch starts from the floor's mix of classes."""
    usual, importance = (sum(totals) + 1e-9) / (sum(counts) + 1e-9), np.empty(len(zones))
    for patch in range(len(zones)):
        importance[patch] = zones[patch] * (totals[patch] + usual) / (counts[patch] + 1)
    return importance
