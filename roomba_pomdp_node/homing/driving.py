"""Carrying out manoeuvres by odometry. Each is a generator that yields one command a step."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import repeat

from roomba_pomdp_node.core.controller import Command, Gains, bearing_error, steer
from roomba_pomdp_node.homing.localiser import Odometry
from roomba_pomdp_node.settings import HomingSettings
from sweeper_common.arrays import Point

CREEP = 0.05  # m/s
STALL = 0.4  # share of the commanded distance; less than this, twice running, counts as a bump
ROUNDED_TURN, TURN_AT_WALL = 0.45, 0.08  # rad of bearing error with which it may advance


class Driver:
    """Holds what the base last reported, which the manoeuvres read as they go."""

    def __init__(self, settings: HomingSettings) -> None:
        self.settings = settings
        # One step must not carry the robot's centre from clear of a drop to over it.
        safe_speed = 0.9 * settings.robot_radius / settings.dt
        speed = min(settings.speed, safe_speed) if settings.stairs else settings.speed
        self._gains = Gains(speed, settings.turn_rate, min(1.0 / settings.dt, 3.0), ROUNDED_TURN)
        self.odometry: Odometry = (0.0, 0.0, 0.0)
        self.bumped = self.cliff = self.pushing = self.on_wall = self._crawled = False
        self._behind = 0.0  # metres of floor just driven over
        self._curvature = 0.0

    @property
    def hit(self) -> bool:
        return self.bumped and self.pushing

    def sense(self, odometry: Odometry, bumped: bool, cliff: bool, last: Command) -> None:
        moved = math.dist(odometry[:2], self.odometry[:2])
        crawling = last[0] > CREEP and moved < STALL * last[0] * self.settings.dt
        bumped, self._crawled = bumped or (crawling and self._crawled), crawling  # held by what the bumper misses
        self.odometry, self.bumped, self.cliff, self.pushing = odometry, bumped, cliff, last[0] > 0.0
        self.on_wall = bumped or (self.on_wall and last[0] == 0.0)
        if self.pushing:
            self._behind, self._curvature = self._behind + moved, last[1] / last[0]
        elif last[0] == 0.0 and last[1] != 0.0:
            self._behind = 0.0

    def towards(self, x: float, y: float, heading: float, target: Point) -> Command:
        """One step of the P-controller, for a pose and a target in the same frame."""
        gains = self._gains._replace(turn_on_spot=TURN_AT_WALL) if self.on_wall else self._gains
        speed, turn_rate = steer(gains, x, y, heading, target)
        return min(speed, math.dist((x, y), target) / self.settings.dt), turn_rate

    def follow(self, waypoints: tuple[Point, ...]) -> Iterator[Command]:
        """Drive through points given in the robot's present frame, until something is hit."""
        x, y, heading = self.odometry
        cos, sin, settings = math.cos(heading), math.sin(heading), self.settings
        for ahead, left in waypoints:
            target = x + ahead * cos - left * sin, y + ahead * sin + left * cos
            seconds = math.dist(self.odometry[:2], target) / self._gains.speed + math.pi / settings.turn_rate
            for _ in range(math.ceil(2 * seconds / settings.dt)):
                if math.dist(self.odometry[:2], target) < 0.08:
                    break
                yield self.towards(*self.odometry, target)
                if self.hit:
                    return

    def align(self) -> Iterator[Command]:
        """Turn until the bumper lets go, then home in on that angle, at which the wall is exactly abeam."""
        turn_rate = self.settings.turn_rate
        for _ in range(math.ceil(math.pi / turn_rate / self.settings.dt)):
            yield 0.0, turn_rate
            if not self.bumped:
                break
        while turn_rate * self.settings.dt > 0.25:
            turn_rate /= 2
            yield 0.0, turn_rate if self.bumped else -turn_rate

    def leave_cliff(self) -> Iterator[Command]:
        """Back off the way it came, never past the reverse limit. If that is not enough, turn and creep back."""
        settings, came_from_floor = self.settings, self._behind > 0.0
        x, y, heading = self.odometry
        away, allowed = (x - math.cos(heading), y - math.sin(heading)), min(self._behind, settings.reverse_limit)
        while allowed > 1e-3 and settings.reverse_speed > 0.0:
            speed = min(settings.reverse_speed, allowed / settings.dt)
            allowed -= speed * settings.dt
            self._behind -= speed * settings.dt
            yield -speed, -speed * self._curvature
        for _ in range(math.ceil(math.tau / settings.turn_rate / settings.dt)):
            if abs(bearing_error(*self.odometry, away)) > TURN_AT_WALL:
                yield 0.0, steer(self._gains, *self.odometry, away)[1]
        if came_from_floor and abs(bearing_error(*self.odometry, away)) <= TURN_AT_WALL:
            # Only a sensor that looks all round still sees the drop now.
            yield from repeat((CREEP, 0.0), math.ceil(settings.robot_radius / CREEP / settings.dt))
