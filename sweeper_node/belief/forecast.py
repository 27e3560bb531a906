"""What a route can expect to find, in a form that is quick to add up. Times count from now."""

from typing import NamedTuple, TypeVar

import numpy as np

from sweeper_common.arrays import Floats, Ints, compiled
from sweeper_common.floor import Floor

STEPS = 40  # of a forecast's tables, from now to its end


class Sites(NamedTuple):
    """Places worth seeing more than once. The tables are [site, step].

    A first look at time a finds `first(a)` events, and a further one at b finds `again(clock(b) - clock(a))`.
    The clock tells the time where events come steadily, and jumps or stalls where they do not.
    """

    cell: Ints
    lookouts: Ints  # [site, viewpoints that see it, padded with -1]
    first: Floats
    clock: Floats
    again: Floats
    lasting: Floats  # 1 if what is left behind will still be there for a later route, else 0


class Prizes(NamedTuple):
    """Places worth seeing once."""

    cell: Ints
    lookouts: Ints
    worth: Floats  # [prize, (STOCK, BONUS)], all in detections


STOCK = 0  # events expected there
BONUS = 1  # what else a look is worth: curiosity, which pays in later detections, or the pull of the revisit limit

Table = TypeVar("Table", Sites, Prizes)


def joined(*tables: Table) -> Table:
    return tables[0] if len(tables) == 1 else type(tables[0])(*map(np.concatenate, zip(*tables, strict=True)))


class Blocks:
    """Squares a little smaller than the sensor's range. One patch stands in for each, so routes have few to count."""

    def __init__(self, floor: Floor) -> None:
        size = max(round(0.75 * floor.sure_sensor.reach / floor.patches.stride), 1)
        rows, columns = np.nonzero(floor.patches.squares >= 0)
        square = rows // size * floor.patches.squares.shape[1] + columns // size
        # A square can span a wall, and its two sides are different blocks.
        across = 1.5 * floor.robot.sensor_range / floor.robot.speed + floor.hop
        self.anchors = _anchors(floor)
        order = np.argsort(square, kind="stable")
        self.of_patch: Ints = _split(order[floor.watchable[order]], square, self.anchors, floor.roadmap.seconds, across)
        self.count = int(self.of_patch.max()) + 1

    def gather(self, worth: Floats, merit: Floats) -> tuple[Ints, Floats]:
        """The patch of most merit in each block that has any, and the block's whole worth, [block, column]."""
        chosen, totals = np.full(self.count, -1), np.zeros((self.count, worth.shape[1]))
        _gather(self.of_patch, worth, merit, chosen, totals)
        kept = np.flatnonzero(chosen >= 0)
        return chosen[kept], totals.take(kept, axis=0)


def _anchors(floor: Floor) -> Ints:
    """Each patch's nearest viewpoint among those that see it."""
    east, north = (floor.viewpoint_points[:, axis][floor.lookouts] - floor.patch_points[:, [axis]] for axis in (0, 1))
    distances = east**2 + north**2
    nearest = np.where(floor.lookouts >= 0, distances, np.inf).argmin(axis=1)
    return np.asarray(floor.lookouts[np.arange(len(nearest)), nearest])


@compiled
def _split(patches: Ints, square: Ints, anchors: Ints, seconds: Floats, furthest: float) -> Ints:
    block, founders, begun = np.full(len(square), -1), [0][:0], 0
    for patch in patches:
        if founders and square[founders[-1]] != square[patch]:
            begun = len(founders)
        for index in range(begun, len(founders)):
            if seconds[anchors[founders[index]], anchors[patch]] <= furthest:
                block[patch] = index
        if block[patch] < 0:
            block[patch] = len(founders)
            founders.append(patch)
    return block


@compiled
def _gather(blocks: Ints, worth: Floats, merit: Floats, chosen: Ints, totals: Floats) -> None:
    for patch, block in enumerate(blocks):
        if block >= 0 and merit[patch] > 0:
            for column in range(worth.shape[1]):
                totals[block, column] += worth[patch, column]
            if chosen[block] < 0 or merit[patch] > merit[chosen[block]]:
                chosen[block] = patch
