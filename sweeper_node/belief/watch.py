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
    `cleared` is the time up to which its events have been found, which lags `seen` if the detector misses some.
    `excused` is when the revisit limit last gave up on the centre.
    """

    def __init__(self, floor: Floor) -> None:
        self.floor = floor
        self.spots, self.lookouts = floor.patches.cells.copy(), floor.lookouts.copy()
        self.seen: Floats = np.full(len(self.spots), -FIRST_AGE * floor.lap)
        self.covered: Floats = np.zeros(len(self.spots))
        self.excused: Floats = self.covered.copy()
        self.tried: Floats = self.seen.copy()
        self.cleared: Floats = self.seen.copy()
        self.longest_gap: Floats = np.zeros(len(self.spots))

    def look(self, t: float, eye: int, heading: float, thoroughness: float) -> Ints:
        """Returns the patches whose spots are in sight. The look finds the share `thoroughness` of what waits there."""
        floor, times = self.floor, (self.seen, self.cleared, self.covered, self.longest_gap)
        return _look(t, floor.free, floor.patches, self.spots, floor.sensor, eye, heading, thoroughness, *times)

    def attempt(self, t: float, eye: int, heading: float) -> None:
        """The robot has done what it can to look from this pose."""
        floor = self.floor
        sensor = Sensor(floor.sure_sensor.reach, floor.sensor.half_angle)
        self.tried[in_view(floor.free, floor.patches, self.spots, sensor, eye, heading)] = t

    def pin(self, patch: int, cell: int, reach: float | None = None) -> None:
        """Move a patch's spot to a cell, if some viewpoint sees that. Those within `reach` cells are preferred."""
        floor = self.floor
        for sensor in (Sensor(reach), floor.sure_sensor) if reach else (floor.sure_sensor,):
            if find_lookouts(floor.free, sensor, floor.viewpoints, cell, self.lookouts[patch]):
                self.spots[patch] = cell
                return

    def ages(self, t: float) -> Floats:
        """Seconds since the robot last looked at each patch, or tried to."""
        return np.asarray(t - np.maximum(self.seen, self.tried))

    def backlogs(self, t: float) -> Floats:
        """How many seconds' worth of events each patch holds for the robot to find."""
        return _backlogs(t, self.seen, self.tried, self.cleared, self.floor.hop)


@compiled
def _backlogs(t: float, seen: Floats, tried: Floats, cleared: Floats, hop: float) -> Floats:
    backlogs = np.empty(len(seen))
    for patch in range(len(seen)):
        backlogs[patch] = t - (tried[patch] if tried[patch] > seen[patch] + hop else cleared[patch])
    return backlogs


@compiled
def _look(
    t: float,
    free: Mask,
    patches: Lattice,
    spots: Ints,
    sensor: Sensor,
    eye: int,
    heading: float,
    thoroughness: float,
    seen: Floats,
    cleared: Floats,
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
            seen[patch], cleared[patch], view[count] = t, t - (1 - thoroughness) * (t - cleared[patch]), patch
            count += 1
    return view[:count]
