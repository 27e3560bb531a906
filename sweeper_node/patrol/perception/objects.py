"""Tells new events from objects that a detector reports again, on the next frame or the next visit."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import min_weight_full_bipartite_matching
from scipy.spatial.distance import cdist

from sweeper_common.arrays import Floats, Ints, Mask

X, Y, HITS, DOUBT, MISSED = range(5)  # DOUBT: detections until it counts; MISSED: seconds in view since the last
SMOOTHING = 20  # a position is the mean of about this many detections
TWIN = 0.15  # metres: two boxes this close in one frame are on one object
STRAY = 2.0  # radii within which a known object may have caused a detection
PROOF = 16  # detections that prove an object, if each of them could have been a known one's stray
JUST_SEEN = -1.0
MOST_OBJECTS = 2000


class KnownObjects:
    """`table` is [object, (X, Y, HITS, DOUBT, MISSED)], oldest first."""

    def __init__(self) -> None:
        self.table: Floats = np.zeros((0, 5))

    def merge(self, frame: Floats, radius: float) -> Floats:
        """Take one frame's detections, [n, (x, y, weight)], and return the objects that now count as new, likewise.

        A known object explains at most one detection per frame, so neighbours inside `radius` still count as two.
        A newcomer counts as soon as the known objects around it are too few to explain a frame.
        """
        if radius == 0 or not len(frame):
            return frame
        frame = frame[~np.tril(cdist(frame[:, :2], frame[:, :2]) < min(TWIN, radius), -1).any(axis=1)]
        distances, is_sure = cdist(frame[:, :2], self.table[:, :2]) / radius, self.table[:, DOUBT] == 0
        costs = np.minimum(distances, 1) ** 2
        detections, objects = _pair(np.where(is_sure, costs, 0.9 + 0.1 * costs))  # the sure pick first
        may_be_stray = np.zeros(len(frame), bool)
        if is_sure[objects].sum() < len(frame):
            may_be_stray[_pair((distances[:, is_sure] / STRAY) ** 2)[0]] = True
        proven = self._update(objects, frame[detections], np.where(may_be_stray[detections], 1, PROOF))

        rest, may_be_stray = np.delete(frame, detections, axis=0), np.delete(may_be_stray, detections)
        new = np.full((len(may_be_stray), 5), JUST_SEEN)
        new[:, :2], new[:, HITS], new[:, DOUBT] = rest[:, :2], 1, PROOF * may_be_stray
        self.table = np.concatenate([self.table, new])[-MOST_OBJECTS:]
        return np.concatenate([proven, rest[~may_be_stray]])

    def _update(self, objects: Ints, detections: Floats, proof: Ints) -> Floats:
        """Returns those that these detections have just proved."""
        rows = self.table[objects]
        is_proven = (rows[:, DOUBT] > 0) & (rows[:, DOUBT] <= proof)
        rows[:, HITS] = np.minimum(rows[:, HITS] + 1, SMOOTHING)
        rows[:, :2] += (detections[:, :2] - rows[:, :2]) / rows[:, [HITS]]
        rows[:, DOUBT], rows[:, MISSED] = np.maximum(rows[:, DOUBT] - proof, 0), JUST_SEEN
        self.table[objects] = rows
        return np.column_stack([rows[:, :2], detections[:, 2]])[is_proven]

    def watch(self, seconds: float, patience: float, in_view: Callable[[Floats], Mask]) -> None:
        """Forget objects that go unreported in plain view for `patience`, so that the next one to fall there counts."""
        if len(self.table):
            missed = self.table[:, MISSED]
            self.table[:, MISSED] = np.where(missed == JUST_SEEN, 0, missed + seconds * in_view(self.table[:, :2]))
            self.table = self.table[self.table[:, MISSED] <= patience]


def _pair(costs: Floats) -> tuple[Ints, Ints]:
    """The cheapest pairs of rows and columns, where a row that stays single costs 1. scipy.optimize would take 8 MB."""
    near = np.flatnonzero((costs < 1).any(axis=0))
    if not len(near):
        return near, near
    graph = np.hstack([np.where(costs[:, near] < 1, 1 + costs[:, near], 0), 2 * np.eye(len(costs))])
    rows, columns = min_weight_full_bipartite_matching(csr_matrix(graph))
    return rows[columns < len(near)], near[columns[columns < len(near)]]
