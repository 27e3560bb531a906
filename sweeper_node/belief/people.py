"""Learns whether people leave events behind, where they linger, and so where to find them."""

import math
from collections import deque
from dataclasses import dataclass
from functools import reduce

import numpy as np

from sweeper_common.arrays import Floats, Ints, Point
from sweeper_common.floor.sight import sees_each
from sweeper_node.belief.forecast import BONUS, Blocks, Prizes, Sites
from sweeper_node.belief.watch import Watch

MOST_TRACKS, MOST_HAUNTS, MOST_GUESSES, MOST_TRAIL = 8, 200, 16, 24
STRIDE, PAUSE = 0.4, 3.0  # a person who moves less than these metres in these seconds is resting
WALKING_SPEED = 0.8  # m/s
HAUNT_RADIUS = 1.5  # metres
NOVELTY = 3.0  # the chance of a new haunt, counted in rests
DETOUR = 0.7  # metres by which a walk tends to exceed the shortest one
OVERLOOKED = 0.02  # the chance of missing a person at a viewpoint that is in sight
SEEKING, LIKELY = 2.0, 0.1  # stays that a find is worth; a chance above which litter alone draws the robot
LITTER_LIFE = 0.15  # laps


@dataclass
class Track:
    """The last sighting of one person."""

    time: float
    point: Point
    patch: int
    viewpoint: int
    origin: int  # the viewpoint at which this walk was first seen
    anchor: Point  # where the person last took a stride, and when
    stepped: float
    resting: bool = False


class People:
    def __init__(self, watch: Watch, blocks: Blocks) -> None:
        self.watch, self.blocks, self.floor = watch, blocks, watch.floor
        floor, patches = self.floor, len(watch.seen)
        self.tracks: list[Track] = []
        self.rests: deque[Point] = deque(maxlen=MOST_HAUNTS)
        # Running totals, each begun with a weak guess.
        self.drops, self.watched = 0.5, 10.0  # events seen to fall, in seconds with a person under the sensor
        self.departures, self.rested = 1.0, 0.1 * floor.lap
        self.theirs, self.all_events = 1.0, 2.0
        self._life = LITTER_LIFE * floor.lap
        self._litter, self._passed = np.zeros(patches), np.full(patches, -np.inf)  # expected, as of the last passing
        self._scanned = np.full(len(floor.viewpoints), -np.inf)
        self._haunts = np.full(len(floor.viewpoints), NOVELTY / len(floor.viewpoints))
        self._patch_of = floor.patches_at(floor.viewpoints)
        self._now = -math.inf
        self.news = False  # somebody has appeared, set off or stopped

    @property
    def share(self) -> float:
        """The share of all events that people leave."""
        return self.theirs / self.all_events if self.tracks else 0.0

    def observe(self, t: float, eye: int, heading: float, people: list[Point]) -> None:
        """Take the sightings, before the detections and the look of the same moment."""
        floor, elapsed, self._now = self.floor, min(t - self._now, PAUSE), t
        for point in people[:MOST_TRACKS]:
            cell = floor.cell(*point)
            if (patch := floor.patch_at(cell)) >= 0:
                self._follow(t, elapsed, point, cell, patch)
        if self.tracks and len(people) < len(self.tracks):
            self._scanned[sees_each(floor.free, floor.people_sensor, eye, heading, floor.viewpoints)] = t

    def _follow(self, t: float, elapsed: float, point: Point, cell: int, patch: int) -> None:
        viewpoint = self.floor.viewpoint_at(cell)
        unclaimed = (track for track in self.tracks if track.time < t)
        track = min(unclaimed, key=lambda track: math.dist(track.point, point), default=None)
        if track is None:
            self.add_track(t, point)
            return
        strode, lost = math.dist(point, track.anchor) > STRIDE, t - track.time > PAUSE
        self.news |= lost
        if strode:
            if track.resting:
                self.departures, self.news, track.origin = self.departures + 1, True, track.viewpoint
            if t - track.time > self._life / 2:
                track.origin = viewpoint
            track.anchor, track.stepped, track.resting = point, t, False
        elif track.resting:
            self.rested += min(t - track.time, self.rested / self.departures)
        elif t - track.stepped >= PAUSE:
            track.resting = self.news = True
            self.add_rest(point)
        track.time, track.point, track.patch, track.viewpoint = t, point, patch, viewpoint

        if cell != self.watch.spots[patch]:
            self.watch.pin(patch, cell)
        if track.resting and t - self.watch.seen[patch] <= elapsed:
            self.watched += elapsed
        fresh = self._passed[patch] > self.watch.seen[patch]
        left = self._litter[patch] * math.exp((self._passed[patch] - t) / self._life) if fresh else 0.0
        self._litter[patch], self._passed[patch] = left + elapsed * self.drops / self.watched, t

    def add_track(self, t: float, point: Point) -> None:
        cell = self.floor.cell(*point)
        patch, viewpoint = self.floor.patch_at(cell), self.floor.viewpoint_at(cell)
        if patch >= 0 and len(self.tracks) < MOST_TRACKS:
            self.tracks.append(Track(t, point, patch, viewpoint, viewpoint, point, t))
            self.news = True

    def add_rest(self, point: Point) -> None:
        floor = self.floor
        metres = floor.roadmap.seconds[floor.viewpoint_at(floor.cell(*point))] * floor.robot.speed
        bump = np.exp(-0.5 * np.minimum(metres / HAUNT_RADIUS, 10) ** 2)
        self._haunts += bump / bump.sum() + (NOVELTY / len(bump) - self._haunts) / MOST_HAUNTS
        self.rests.append(point)

    def claim(self, t: float, patch: int) -> bool:
        """Did a person leave this detection?"""
        theirs = bool(t - self._passed[patch] < 1.5 * self._life)
        if any(track.resting and track.patch == patch and track.time == t for track in self.tracks):
            self.drops += t - self.watch.seen[patch] <= PAUSE
        if self.tracks:
            self.theirs, self.all_events = 0.999 * self.theirs + theirs, 0.999 * self.all_events + 1
        return theirs

    def distances(self, t: float, viewpoints: Ints) -> Floats:
        """Seconds of driving from each viewpoint to the nearest person in sight; infinite if there is none."""
        visible = [track.viewpoint for track in self.tracks if t - track.time < PAUSE]
        trips = [self.floor.roadmap.seconds[viewpoint, viewpoints] for viewpoint in visible]
        return reduce(np.minimum, trips, np.full(len(viewpoints), np.inf))

    def rates(self) -> Floats:
        """The litter per second that falls in each patch, in the long run."""
        haunts = self._haunts[self.blocks.anchors] * self.floor.watchable  # patches outnumber viewpoints
        return np.asarray(haunts / (haunts.sum() or 1) * len(self.tracks) * self.drops / self.watched)

    def forecast(self, t: float, times: Floats, importance: Floats) -> tuple[Sites, Prizes]:
        watch, life, rate, dwell = self.watch, self._life, self.drops / self.watched, self.rested / self.departures
        haunts = np.bincount(self._patch_of, self._haunts, len(watch.seen)) / self._haunts.sum()
        # The columns: the chance that somebody is there or on the way, that times their arrival, and of a later visit.
        presence = np.zeros((len(haunts), 3))
        presence[:, 2] = haunts * len(self.tracks)
        for track in self.tracks:
            patches, chances, arrivals = self._whereabouts(track, t, dwell)
            presence[:, 0] += np.bincount(patches, chances, len(haunts))
            presence[:, 1] += np.bincount(patches, chances * (arrivals - t), len(haunts))
        guesses, totals = self.blocks.gather(presence, presence[:, 0] + 0.2 * presence[:, 2])
        # Finding somebody who is lost is worth the rest of their stay, and draws the robot through unlikely places too.
        worth = np.zeros((len(guesses), 2))
        worth[:, BONUS] = (
            SEEKING * rate * dwell * importance[guesses] * totals[:, 0] * np.maximum(1 - totals[:, 0] / LIKELY, 0)
        )
        prizes = Prizes(watch.spots[guesses], watch.lookouts[guesses], worth)
        best = np.argsort(-totals[:, 0] - 0.2 * totals[:, 2])[:MOST_GUESSES]
        guesses, (chance, arrival, later) = guesses[best], totals[best].T[:, :, None]
        ages = watch.ages(t)
        known = np.minimum(ages, t - self._passed)[guesses, None]  # litter from before this is seen, or on the trail
        arrival = arrival / (chance + 1e-12)

        staying = np.exp(-np.maximum(times - np.maximum(arrival, 0), 0) / dwell)
        there = chance * staying * (times >= arrival) + later * -np.expm1(-times / dwell)
        clock = (there.cumsum(axis=1) - there) * times[1]
        fading = np.exp(-times / life)
        before = chance * life * -np.expm1(-np.clip(-arrival, 0, known) / life)
        first = rate * (before * fading + (np.cumsum(there / fading, axis=1) * fading - there) * times[1])
        again = np.tile(rate * life * (1 - fading), (len(guesses), 1))

        litter = np.where(t - self._passed < ages, self._litter * np.exp((self._passed - t) / life), 0)
        trail = np.flatnonzero(litter > 0.1 * rate)
        trail = trail[np.argsort(-litter[trail])[:MOST_TRAIL]]
        nothing, patches = np.zeros((len(trail), len(times))), np.concatenate([guesses, trail])
        sites = Sites(
            watch.spots[patches],
            watch.lookouts[patches],
            importance[patches, None] * np.concatenate([first, litter[trail, None] * fading]),
            np.concatenate([clock, nothing]),
            importance[patches, None] * np.concatenate([again, nothing]),
            np.zeros(len(patches)),
        )
        return sites, prizes

    def _whereabouts(self, track: Track, t: float, dwell: float) -> tuple[Ints, Floats, Floats]:
        """Patches where a person may be resting or heading, the chance of each, and when they get or got there."""
        floor, seconds, haunts = self.floor, self.floor.roadmap.seconds, self._haunts / self._haunts.sum()
        pace = floor.robot.speed / WALKING_SPEED
        scanned = np.maximum(self._scanned, track.time)
        if track.resting or track.origin == track.viewpoint:
            patches, chances, arrivals = np.array([track.patch]), np.ones(1), np.array([track.time])
            checked = scanned[[track.viewpoint]]
        else:  # people take the shortest way, so their goal lies further along it
            walked = seconds[track.origin, track.viewpoint]
            detour = (walked + seconds[track.viewpoint] - seconds[track.origin]) * floor.robot.speed
            chances = haunts * (np.exp(-detour / DETOUR) + 0.002)
            patches, chances, checked = self._patch_of, chances / chances.sum(), scanned
            arrivals = track.time + pace * seconds[track.viewpoint]
        chances = (
            chances * np.exp(-np.maximum(t - arrivals, 0) / dwell) * np.where(checked > arrivals + 1, OVERLOOKED, 1)
        )
        moved_on = haunts / 2 * -np.expm1((scanned - t) / dwell) + 1e-12
        chances = np.concatenate([chances, moved_on])
        arrivals = np.concatenate([arrivals, t - np.minimum(t - scanned, dwell) / 2])
        return np.concatenate([patches, self._patch_of]), chances / chances.sum(), arrivals
