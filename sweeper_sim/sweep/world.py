"""Plays a scenario on a floor: events appear, wait, vanish or are detected."""

import math
from collections import defaultdict

import numpy as np

from sweeper_common.arrays import Floats, Ints, Mask, Point, compiled
from sweeper_common.floor import Floor
from sweeper_common.floor.sight import Sensor, sees
from sweeper_sim.sweep.scenario import Scenario, Source
from sweeper_sim.sweep.sources import Sites, Walkers

STRETCH = 600  # seconds of events drawn at a time
BORN, DIES, CELL, BOUND = range(4)  # the columns of a table of events


class EventWorld:
    """The same floor, scenario and seed give the same events, wherever the robot goes. Time starts at 0.

    `generated` counts every event so far, those lost on a full pile included. `detected` counts true detections,
    and `delay` adds up the seconds that they had waited.
    """

    def __init__(self, floor: Floor, scenario: Scenario, seed: int) -> None:
        self.floor, self.scenario, self.seed = floor, scenario, seed
        self.clear = floor.free  # the cells that sight passes through; a shut door takes some away
        self._rng, self._noise = (np.random.default_rng([seed, stream]) for stream in range(2))
        self.start = floor.point(int(self._rng.choice(np.flatnonzero(floor.drivable))))
        self.sources = [(Walkers if s.kind == "litter" else Sites)(floor, s, self._rng) for s in scenario.sources]
        self._walkers = [source for source in self.sources if isinstance(source, Walkers)]
        self.generated, self.detected, self.delay = 0, 0, 0.0
        self._piles = np.zeros(floor.free.size, np.int16)
        self._events: Floats = np.zeros((0, 4))  # the waiting ones, a gap, then those to come, by birth
        self._waiting, self._next, self._drawn_until, self._now = 0, 0, 0, 0.0

    def look(self, t: float, x: float, y: float, heading: float = math.nan) -> tuple[list[Point], list[Point]]:
        """Move time on to `t`, and return the detections and the people that a robot reports from this pose."""
        while t >= self._drawn_until:
            self._draw()
        floor, detector = self.floor, self.scenario.detector
        eye, heading = floor.cell(x, y), heading - floor.grid.origin[2]
        self._admit(t)
        before = self._waiting
        self._waiting, found = _sweep(self._events, before, self._piles, t, self.clear, floor.sensor, eye, heading)
        detections = self._detect(found, t) if found else []
        if detector.false_rate:
            detections += self._imagine(self._noise.poisson(detector.false_rate * max(t - self._now, 0)), eye, heading)
        self._now = t
        people = (cell for cell in self._people_cells(t) if sees(self.clear, floor.people_sensor, eye, heading, cell))
        return detections, [floor.point(cell) for cell in people]

    def waiting(self) -> list[Point]:
        """Where undetected events lay at the last look."""
        return [self.floor.point(cell) for cell in self._events[: self._waiting, CELL].astype(int)]

    def people(self, t: float) -> list[Point]:
        """Where everybody is. `t` is the time of the last look."""
        return [self.floor.point(cell) for cell in self._people_cells(t)]

    def rates(self) -> dict[int, float]:
        """The true events per second in each cell, as the sources stand at the last look, as a mean over the day."""
        rates = defaultdict[int, float](float)
        for source in self.sources:
            for cell, rate in source.cell_rates():
                rates[cell] += rate * _working_hours(source.source) / 24
        return rates

    def _people_cells(self, t: float) -> list[int]:
        return [cell for source in self._walkers for cell in source.tracks[int(t) % STRETCH].tolist()]

    def _draw(self) -> None:
        start, self._drawn_until = self._drawn_until, self._drawn_until + STRETCH
        drawn = [self._table(s.source, *s.draw(start, self._drawn_until)) for s in self.sources]
        coming = np.concatenate([self._events[self._next :], *drawn])
        self._events = np.concatenate([self._events[: self._waiting], coming[coming[:, BORN].argsort(kind="stable")]])
        self._next = self._waiting

    def _table(self, source: Source, seconds: Ints, cells: Ints) -> Floats:
        working = (seconds / 3600 - source.hours[0]) % 24 < _working_hours(source)
        born, cells = np.repeat(seconds[working], source.burst), np.repeat(cells[working], source.burst)
        dies = born + source.lifetime * self._rng.uniform(0.5, 1.5, len(born))
        return np.column_stack([born, dies, cells, np.full(len(born), source.bound)])

    def _admit(self, t: float) -> None:
        events = self._events
        while self._next < len(events) and events[self._next, BORN] <= t:
            self._keep(events[self._next])
            self._next, self.generated = self._next + 1, self.generated + 1

    def _keep(self, event: Floats) -> None:
        if self._piles[int(event[CELL])] < event[BOUND]:
            self._piles[int(event[CELL])] += 1
            self._events[self._waiting] = event
            self._waiting += 1

    def _detect(self, in_sight: int, t: float) -> list[Point]:
        detector, detections = self.scenario.detector, []
        for event in self._events[self._waiting : self._waiting + in_sight].copy():
            if self._noise.random() < detector.miss_chance:
                self._keep(event)
                continue
            self.detected, self.delay = self.detected + 1, self.delay + t - float(event[BORN])
            x, y = (self.floor.point(int(event[CELL])) + self._noise.normal(0, detector.position_noise, 2)).tolist()
            detections.append((x, y))
        return detections

    def _imagine(self, count: int, eye: int, heading: float) -> list[Point]:
        floor, (x, y), points = self.floor, self.floor.point(eye), []
        for _ in range(count):
            offsets = self._noise.uniform(-1, 1, (50, 2)) * floor.robot.sensor_range
            cells = (floor.cell(x + east, y + north) for east, north in offsets)
            points.append(floor.point(next((c for c in cells if sees(self.clear, floor.sensor, eye, heading, c)), eye)))
        return points


def _working_hours(source: Source) -> float:
    opens, closes = source.hours
    return (closes - opens) % 24 or 24


@compiled
def _sweep(
    events: Floats, waiting: int, piles: Ints, t: float, free: Mask, sensor: Sensor, eye: int, heading: float
) -> tuple[int, int]:
    """Reorder the waiting events as: those that stay, those in sight, those that vanished. Counts the first two."""
    alive = waiting
    for index in range(waiting - 1, -1, -1):
        cell, vanished = int(events[index, CELL]), events[index, DIES] < t
        if vanished or sees(free, sensor, eye, heading, cell):
            piles[cell] -= 1
            waiting -= 1
            alive -= vanished
            for column in range(4):
                taken = events[index, column]
                events[index, column], events[waiting, column] = events[waiting, column], taken
                if vanished:
                    events[waiting, column] = events[alive, column]
    return waiting, alive - waiting
