"""Tells new events from objects that a detector reports again, on the next frame or the next visit."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from sweeper_common.arrays import Floats, Ints, Mask

X, Y, HITS, DOUBT, MISSED = range(5)  # DOUBT: detections until it counts; MISSED: seconds in view since the last
SMOOTHING = 20  # a position is the mean of about this many detections
TWIN = 0.15  # metres: two boxes this close in one frame are on one object
PROOF = 3  # further detections that tell a new object from a known one's stray detection
MOST_OBJECTS = 2000


class KnownObjects:
    """`table` is [object, (X, Y, HITS, DOUBT, MISSED)], oldest first."""

    def __init__(self) -> None:
        self.table: Floats = np.zeros((0, 5))

    def merge(self, frame: Floats, radius: float) -> Floats:
        """Take one frame's detections, [n, (x, y)], and return the positions of objects that now count as new.

        A known object explains at most one detection per frame, so neighbours inside `radius` still count as two.
        """
        if radius == 0 or not len(frame):
            return frame
        frame = frame[~np.tril(cdist(frame, frame) < min(TWIN, radius), -1).any(axis=1)]
        distances, is_sure = cdist(frame, self.table[:, :2]) / radius, self.table[:, DOUBT] == 0
        costs = np.minimum(distances, 1) ** 2
        detections, objects = linear_sum_assignment(np.where(is_sure, costs, 0.9 + 0.1 * costs))  # the sure pick first
        is_near = distances[detections, objects] < 1
        detections, objects = detections[is_near], objects[is_near]
        proven = self._update(objects, frame[detections])

        is_sure[objects] = False
        may_be_stray = np.delete((distances[:, is_sure] < 2).any(axis=1), detections)
        new = np.zeros((len(may_be_stray), 5))
        new[:, :2], new[:, HITS], new[:, DOUBT] = np.delete(frame, detections, axis=0), 1, PROOF * may_be_stray
        self.table = np.concatenate([self.table, new])[-MOST_OBJECTS:]
        return np.concatenate([proven, new[~may_be_stray, :2]])

    def _update(self, objects: Ints, detections: Floats) -> Floats:
        """Returns the positions of those that these detections have just proved."""
        rows = self.table[objects]
        is_proven = rows[:, DOUBT] == 1
        rows[:, HITS] = np.minimum(rows[:, HITS] + 1, SMOOTHING)
        rows[:, :2] += (detections - rows[:, :2]) / rows[:, [HITS]]
        rows[:, DOUBT], rows[:, MISSED] = np.maximum(rows[:, DOUBT] - 1, 0), 0.0
        self.table[objects] = rows
        return rows[is_proven, :2]

    def watch(self, seconds: float, patience: float, in_view: Callable[[Floats], Mask]) -> None:
        """Forget objects that go unreported in plain view for `patience`, so that the next one to fall there counts."""
        if len(self.table):
            self.table[in_view(self.table[:, :2]), MISSED] += seconds
            self.table = self.table[self.table[:, MISSED] <= patience]
