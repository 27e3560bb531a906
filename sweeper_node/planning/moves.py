"""The small changes to a list of stops that the search tries."""

import math
from typing import NamedTuple

import numpy as np

from sweeper_common.arrays import Floats, Ints, Mask, compiled
from sweeper_node.planning.routes import Roads


class Menu(NamedTuple):
    """The places that a new stop may be meant to see."""

    lookouts: Ints  # [place, viewpoints that see it, padded with -1]
    pull: Floats  # [place] running sum of the odds of trying it
    usable: Mask  # [viewpoint]


@compiled
def mutate(roads: Roads, origin: int, menu: Menu, stops: Ints, count: int, rng: np.random.Generator) -> int:
    """Change the first `count` stops in place. Returns their new count."""
    choice = rng.random()
    if choice < 0.5 or count < 2:
        return _add_stop(roads, origin, menu, stops, count, rng) if count < len(stops) else count
    one, other = int(rng.random() * count), int(rng.random() * count)
    low, high = min(one, other), max(one, other)
    if choice < 0.7:  # drop one stop, or several
        low, high = (one, one) if choice < 0.65 else (low, high)
        for index in range(high + 1, count):
            stops[index - (high + 1 - low)] = stops[index]
        return count - (high + 1 - low)
    if choice < 0.9:  # slide one to a neighbour, more often an early one
        first, last = roads.neighbour_starts[stops[low]], roads.neighbour_starts[stops[low] + 1]
        stops[low] = roads.neighbours[first + int(rng.random() * (last - first))] if last > first else stops[low]
    else:  # reverse a run of them
        for index in range((high - low + 1) // 2):
            stops[low + index], stops[high - index] = stops[high - index], stops[low + index]
    return count


@compiled
def _add_stop(roads: Roads, origin: int, menu: Menu, stops: Ints, count: int, rng: np.random.Generator) -> int:
    choice, slot = rng.random(), int(rng.random() * count)
    if choice < 0.08 or not len(menu.pull):  # a repeated stop is a wait
        stop = int(stops[slot - 1]) if slot else origin
    else:
        if choice < 0.2:
            slots = range(1)
        elif choice < 0.28:
            slots = range(count, count + 1)
        elif choice < 0.44:
            slots = range(slot, slot + 1)
        else:
            slots = range(count + 1)
        place = np.searchsorted(menu.pull, rng.random() * menu.pull[-1])
        slot, stop = _least_detour(roads, origin, stops[:count], slots, menu.lookouts[place], menu.usable, rng)
    if stop < 0:
        return count
    for index in range(count, slot, -1):
        stops[index] = stops[index - 1]
    stops[slot] = stop
    return count + 1


@compiled
def _least_detour(
    roads: Roads, origin: int, stops: Ints, slots: range, viewpoints: Ints, usable: Mask, rng: np.random.Generator
) -> tuple[int, int]:
    """The slot and the viewpoint that lengthen the route least, give or take a little luck."""
    seconds, blur = roads.seconds, rng.random() * roads.horizon / 20
    best, least = (0, -1), math.inf
    for slot in slots:
        before, luck = stops[slot - 1] if slot else origin, blur * rng.random()
        for viewpoint in viewpoints:
            if viewpoint < 0:
                break
            detour = luck + seconds[before, viewpoint]
            if slot < len(stops):
                detour += seconds[stops[slot], viewpoint] - seconds[before, stops[slot]]
            if detour < least and usable[viewpoint]:
                best, least = (slot, int(viewpoint)), detour
    return best
