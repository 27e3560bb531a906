"""Everything that the sweeper believes, behind two calls: observe and forecast."""

from collections.abc import Sequence

import numpy as np

from sweeper_common.arrays import Floats, Point
from sweeper_common.floor import Floor
from sweeper_node.belief.forecast import Blocks, Prizes, Sites, joined
from sweeper_node.belief.importance import Importance, Zone
from sweeper_node.belief.people import People
from sweeper_node.belief.places.places import Places
from sweeper_node.belief.watch import Watch


class Belief:
    def __init__(self, floor: Floor, zones: Sequence[Zone] = ()) -> None:
        self.floor, self.watch, self.blocks = floor, Watch(floor), Blocks(floor)
        self.places, self.people = Places(self.watch, self.blocks), People(self.watch, self.blocks)
        self.importance = Importance(floor.patch_points, zones)
        self.tally = np.zeros(len(floor.patch_points), np.int64)  # detections in each patch, whatever their cause

    def observe(
        self, t: float, eye: int, heading: float, detections: list[tuple[Point, float]], people: list[Point]
    ) -> None:
        """`eye` is the robot's cell, and `heading` is in the grid's frame. Each detection comes with its weight."""
        self.people.observe(t, eye, heading, people)
        for point, weight in detections:
            if (patch := self.floor.patch_at(self.floor.cell(*point))) >= 0:
                self.tally[patch] += 1
                self.importance.record(patch, weight)
                if not self.people.claim(t, patch):
                    self.places.record(t, patch, point, self.floor.point(eye))
        self.places.observe(t, eye, heading)

    def forecast(self, t: float, times: Floats, horizon: float) -> tuple[Sites, Prizes]:
        # Litter that nobody was seen to drop is learned as a place's own, so discount places as people's share grows.
        importance = self.importance.of_patches()
        sites, prizes = self.places.forecast(t, times, horizon, 1 - self.people.share, importance)
        if not self.people.tracks:
            return sites, prizes
        their_sites, their_prizes = self.people.forecast(t, times, importance)
        return joined(sites, their_sites), joined(prizes, their_prizes)

    def rates(self) -> Floats:
        """Events per second in each patch, at this time of day."""
        return np.asarray(self.places.rates.mean_rates() + self.people.rates())
