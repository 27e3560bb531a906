"""When each patch of floor was last seen."""

import numpy as np

from sweeper_common.arrays import Floats, Ints, Mask, compiled
from sweeper_common.floor import Floor
from sweeper_common.floor.lattice import Lattice, around, in_view
from sweeper_common.floor.sight import Sensor, sees
from sweeper_common.floor.viewpoints import find_lookouts

FIRST_AGE = 0.05  # laps for which events are taken to have gathered before the start


class Watch:
    """Each patch has a spot: its centre at first, and then the cell where its events lie.

    `seen` is when the spot was last in sight, `covered` when the centre was. `tried` is when the robot last
    should have seen a patch but did not; counting that as a look keeps it from chasing what it cannot see.
    `excused` is when the revisit limit last gave up on the centre.
    """

    def __init__(self, floor: Floor) -> None:
        self.floor = floor
        self.spots, self.lookouts = floor.patches.cells.copy(), floor.lookouts.copy()
        self.seen: Floats = np.full(len(self.spots), -FIRST_AGE * floor.lap)
        self.covered: Floats = np.zeros(len(self.spots))
        self.excused: Floats = self.covered.copy()
        self.tried: Floats = self.seen.copy()
        self.longest_gap: Floats = np.zeros(len(self.spots))

    def look(self, t: float, eye: int, heading: float) -> Ints:
        """Returns the patches whose spots are in sight."""
        floor, times = self.floor, (self.seen, self.covered, self.longest_gap)
        return _look(t, floor.free, floor.patches, self.spots, floor.sensor, eye, heading, *times)

    def attempt(self, t: float, eye: int, heading: float) -> None:
        """The robot has done what it can to look from this pose."""
        floor = self.floor
        sensor = Sensor(floor.sure_sensor.reach, floor.sensor.half_angle)
        self.tried[in_view(floor.free, floor.patches, self.spots, sensor, eye, heading)] = t

    def pin(self, patch: int, cell: int) -> None:
        """Move a patch's spot to a cell, if some viewpoint sees that."""
        floor = self.floor
        if cell != self.spots[patch] and find_lookouts(
            floor.free, floor.sure_sensor, floor.viewpoints, cell, self.lookouts[patch]
        ):
            self.spots[patch] = cell

    def ages(self, t: float) -> Floats:
        """Seconds for which each patch has had time to gather events that the robot could find."""
        return np.asarray(t - np.maximum(self.seen, self.tried))


@compiled
def _look(
    t: float,
    free: Mask,
    patches: Lattice,
    spots: Ints,
    sensor: Sensor,
    eye: int,
    heading: float,
    seen: Floats,
    covered: Floats,
    longest_gap: Floats,
) -> Ints:
    view, count = around(patches, free.shape[1], eye, sensor.reach), 0
    for patch in view:
        centre = patches.cells[patch]
        in_sight = sees(free, sensor, eye, heading, centre)
        if in_sight:
            longest_gap[patch], covered[patch] = max(longest_gap[patch], t - covered[patch]), t
        if in_sight if spots[patch] == centre else sees(free, sensor, eye, heading, spots[patch]):
            seen[patch], view[count] = t, patch
            count += 1
    return view[:count]
