"""Draws a source's events, one stretch of time after another. Nothing here depends on what the robot does."""

import math
from collections import Counter

import numpy as np

from sweeper_common.arrays import Floats, Ints, Mask
from sweeper_common.errors import InputError
from sweeper_common.floor import Floor
from sweeper_common.floor.paths import shortest_path
from sweeper_common.floor.sight import line_is_clear
from sweeper_sim.sweep.scenario import Source

TRIES = 200  # at finding a cell that suits, before settling for less


class Sites:
    """Fixed cells that make events by chance or like clockwork."""

    def __init__(self, floor: Floor, source: Source, rng: np.random.Generator) -> None:
        self.floor, self.source, self.rng = floor, source, rng
        self._move()

    def _move(self) -> None:
        floor, source, rng = self.floor, self.source, self.rng
        spots = np.repeat(_spots(floor, source, rng), source.sites_per_spot)
        self.cells = np.array([_near(floor, floor.free, spot, source.spread, rng) for spot in spots])
        shares = rng.uniform(0.5, 1.5, len(spots))
        self.rates: Floats = source.rate * shares / shares.sum()
        self.phases = rng.random(len(spots))

    def draw(self, start: int, end: int) -> tuple[Ints, Ints]:
        """The second and the cell of each burst in [start, end)."""
        if _moves(self.source, start, end):
            self._move()
        rates = self.rates / self.source.burst
        if self.source.kind == "periodic":
            done = np.floor(rates * (start - 1) + self.phases).astype(int)
            counts = np.floor(rates * (end - 1) + self.phases).astype(int) - done
            sites = np.repeat(np.arange(len(rates)), counts)
            number = done[sites] + 1 + np.arange(len(sites)) - (counts.cumsum() - counts)[sites]
            seconds = np.ceil((number - self.phases[sites]) / rates[sites]).astype(int)
        else:
            tries = np.ceil(rates).astype(int)  # one a second, unless a site makes more than that
            sites = np.repeat(np.arange(len(rates)), self.rng.binomial(tries * (end - start), rates / tries))
            seconds = self.rng.integers(start, end, len(sites))
        return seconds, self.cells[sites]

    def cell_rates(self) -> list[tuple[int, float]]:
        """Each site's cell, and its events per second."""
        return list(zip(self.cells.tolist(), self.rates.tolist(), strict=True))


class Walkers:
    """People who walk between spots, rest there, and drop litter wherever they are."""

    def __init__(self, floor: Floor, source: Source, rng: np.random.Generator) -> None:
        self.floor, self.source, self.rng = floor, source, rng
        self._move()
        self._ahead = [rng.choice(self.spots, 1) for _ in range(source.people)]
        self.tracks: Ints = np.zeros((0, source.people), int)  # [second of the last stretch, person] cell

    def _move(self) -> None:
        floor, self._seconds_in = self.floor, Counter[int]()
        self.spots = [
            spot if floor.drivable.flat[spot] else floor.viewpoints[floor.viewpoint_at(spot)]
            for spot in _spots(floor, self.source, self.rng)
        ]

    def draw(self, start: int, end: int) -> tuple[Ints, Ints]:
        if _moves(self.source, start, end):
            self._move()
        for person in range(self.source.people):
            while len(self._ahead[person]) <= end - start:
                self._ahead[person] = np.concatenate([self._ahead[person], self._visit(self._ahead[person][-1])])
        self.tracks = np.column_stack([track[: end - start] for track in self._ahead])
        self._ahead = [track[end - start :] for track in self._ahead]
        self._seconds_in.update(self.tracks.ravel().tolist())
        count = self.rng.poisson(self.source.rate / self.source.burst * (end - start))
        seconds = self.rng.integers(end - start, size=count)
        return start + seconds, self.tracks[seconds, self.rng.integers(self.source.people, size=count)]

    def cell_rates(self) -> list[tuple[int, float]]:
        """Cells and their events per second, by the time that people have spent there since the spots last moved."""
        total = self._seconds_in.total()
        return [(cell, self.source.rate * seconds / total) for cell, seconds in self._seconds_in.items()]

    def _visit(self, here: int) -> Ints:
        """The cell at each second of a walk to some spot and a rest there."""
        floor, source = self.floor, self.source
        there = _near(floor, floor.drivable, self.rng.choice(self.spots), source.spread, self.rng)
        corners = floor.points(shortest_path(floor.drivable, int(here), there, floor.robot.diagonal_moves))
        metres = np.append(0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum())
        steps = np.arange(0, metres[-1], source.walking_speed)
        walk = floor.grid.to_cells(np.column_stack([np.interp(steps, metres, axis) for axis in corners.T]))
        rest = np.full(math.ceil(source.dwell * self.rng.uniform(0.5, 1.5)), there)
        return np.concatenate([walk[:, 0] * floor.grid.shape[1] + walk[:, 1], rest])


def _moves(source: Source, start: int, end: int) -> bool:
    """Spots move at the start of the stretch in which their time is up."""
    return start > 0 and (end - 1) // source.move_every > (start - 1) // source.move_every


def _spots(floor: Floor, source: Source, rng: np.random.Generator) -> list[int]:
    for place in source.places:
        if not floor.grid.contains(*place) or not floor.free.flat[floor.cell(*place)]:
            raise InputError(f"the scenario's place {list(place)} is not on this map's free floor; correct 'places'")
    if source.places:
        return [floor.cell(*place) for place in source.places]
    drivable = np.flatnonzero(floor.drivable)
    spots = [int(rng.choice(drivable))]
    while len(spots) < source.spots:
        options = rng.choice(drivable, TRIES if source.separation else 1)
        gaps = np.linalg.norm(floor.points(options)[:, None] - floor.points(np.array(spots)), axis=2).min(axis=1)
        spots.append(int(options[np.minimum(gaps, source.separation).argmax()]))
    return spots


def _near(floor: Floor, allowed: Mask, spot: int, metres: float, rng: np.random.Generator) -> int:
    """A random allowed cell within `metres` of a spot, and in sight of it."""
    x, y = floor.point(spot)
    for _ in range(TRIES):
        distance, angle = metres * math.sqrt(rng.random()), math.tau * rng.random()
        cell = floor.cell(x + distance * math.cos(angle), y + distance * math.sin(angle))
        if allowed.flat[cell] and line_is_clear(floor.free, int(spot), cell):
            return cell
    return int(spot)
