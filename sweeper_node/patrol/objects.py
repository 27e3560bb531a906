"""Tells new events from objects that a detector reports again, on the next frame or the next visit."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from sweeper_common.arrays import Floats, Mask

X, Y, HITS, MISSED = range(4)  # MISSED: seconds in plain view since the last detection
GONE_AFTER = 3.0  # seconds missed
SMOOTHING = 20  # a position is the mean of about this many detections
TWIN = 0.15  # metres: two boxes this close in one frame are on one object
MOST_OBJECTS = 2000


class KnownObjects:
    """`table` is [object, (X, Y, HITS, MISSED)], oldest first."""

    def __init__(self) -> None:
        self.table: Floats = np.zeros((0, 4))

    def merge(self, frame: Floats, radius: float) -> Floats:
        """Take one frame's detections, [n, (x, y)], and return those that are new objects.

        A known object explains at most one detection per frame, so neighbours inside `radius` still count as two.
        """
        if radius == 0 or not len(frame):
            return frame
        frame = frame[~np.tril(cdist(frame, frame) < min(TWIN, radius), -1).any(axis=1)]
        distances = cdist(frame, self.table[:, :2])
        detections, objects = linear_sum_assignment(np.minimum(distances, radius) ** 2)
        is_near = distances[detections, objects] < radius
        detections, objects = detections[is_near], objects[is_near]

        hits = np.minimum(self.table[objects, HITS] + 1, SMOOTHING)
        self.table[objects, :2] += (frame[detections] - self.table[objects, :2]) / hits[:, None]
        self.table[objects, HITS], self.table[objects, MISSED] = hits, 0.0

        new: Floats = np.delete(frame, detections, axis=0)
        rows = np.column_stack([new, np.ones(len(new)), np.zeros(len(new))])
        self.table = np.concatenate([self.table, rows])[-MOST_OBJECTS:]
        return new

    def watch(self, seconds: float, in_view: Callable[[Floats], Mask]) -> None:
        """Forget objects that go unreported in plain view, so that the next one to fall there counts."""
        if len(self.table):
            self.table[in_view(self.table[:, :2]), MISSED] += seconds
            self.table = self.table[self.table[:, MISSED] <= GONE_AFTER]
