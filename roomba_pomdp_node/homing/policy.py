"""Homing on a map: search while unsure, follow the path once sure, and claim nothing without proof."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from roomba_pomdp_node.core.controller import Command
from roomba_pomdp_node.core.policy import STOP, Mode, Reading
from roomba_pomdp_node.core.search import search
from roomba_pomdp_node.homing.driving import Driver
from roomba_pomdp_node.homing.localiser import Localiser
from roomba_pomdp_node.homing.model import BumperModel
from roomba_pomdp_node.homing.probing import ALIGN, Probing, bundle_of, way_home
from roomba_pomdp_node.homing.site import Site
from roomba_pomdp_node.settings import HomingSettings
from sweeper_common.arrays import Point
from sweeper_common.errors import InputError

SURE, STILL_SURE = 0.9, 0.6  # share of the belief in one cluster at which the controller takes over, and keeps on
WRONG_PLACE = 1e-3  # the most chance, when claiming arrival, of being somewhere else altogether
NEAR_MISS = 3e-3  # and of being just outside the tolerance
APPROACH = 1.5  # m from the goal at which it checks that it is going to be sure there
BUNDLE = 256
SECONDS_PER_BIT = 4.0
PATIENCE = 20  # manoeuvres that fail to part two places, before it says that it cannot tell


class Homing:
    def __init__(self, site: Site, goal: Point, settings: HomingSettings) -> None:
        self.site, self.settings = site, settings
        self.rng = np.random.default_rng(self.settings.seed)
        self.localiser = Localiser(BumperModel(site, settings, self.rng), self.rng)
        self.belief = self.localiser.filter
        self.driver = Driver(self.settings)
        self.set_goal(goal)

    def set_goal(self, goal: Point) -> None:
        """Raises GoalError, and then keeps the old goal. What is known of the pose stays."""
        self.routes, self.goal = self.site.routes_to(goal, self.settings.goal_tolerance), goal
        self.resume()

    def resume(self) -> None:
        """Drop the manoeuvre under way, and any verdict."""
        self.mode, self._command = Mode.SEARCH, STOP
        self._manoeuvre: Iterator[Command] = iter(())
        self._bumps_here = self._checks = self._stalemates = 0

    def carried(self) -> None:
        """The robot was picked up."""
        self.localiser.forget()
        self.driver = Driver(self.settings)
        self.routes.forget_furniture()
        self.resume()

    def rehearse(self) -> None:
        """Run every compiled routine once, so that none is first compiled while a robot drives. Spoils the belief."""
        for step in range(6):
            self.act()
            self.observe(Reading(step >= 1, (0.1 * min(step, 1), 0.0, 0.0)))
        self.belief.resample()
        self.routes.path(*self.routes.goal)
        self.site.room_around(self.goal)
        Probing(self.routes, self.settings, 1.0, self.rng).outcomes(bundle_of(self.belief.sample(BUNDLE), ()), ALIGN)

    def observe(self, reading: Reading) -> None:
        if reading.odom is None:
            raise InputError("homing on a map needs odometry: call observe(bumped, odom=(x, y, heading))")
        localiser, driver = self.localiser, self.driver
        driver.sense(reading.odom, reading.bumped, reading.cliff, self._command)
        driven, recoveries = localiser.since_bump, localiser.recoveries
        localiser.update(reading.odom, reading.bumped, reading.cliff, driver.pushing)
        if localiser.recoveries > recoveries:
            self.routes.forget_furniture()
        if driver.hit:
            self._bumps_here = self._bumps_here + 1 if driven < 0.2 else 0
        if self.mode is Mode.CONTROLLER and (driver.hit or reading.cliff):
            self._note_obstacle(reading.cliff)
        if not self.mode.final and self._has_arrived():
            self.mode = Mode.ARRIVED

    def act(self) -> Command:
        self._command = STOP if self.mode.final else self._decide()
        return self._command

    def _decide(self) -> Command:
        driver = self.driver
        if driver.cliff and self.mode is not Mode.RETREAT:
            self.mode, self._manoeuvre = Mode.RETREAT, driver.leave_cliff()
        if self.mode is Mode.RETREAT:
            if driver.cliff:
                return next(self._manoeuvre, STOP)
            self.mode, self._manoeuvre = Mode.SEARCH, iter(())

        # A check near the goal runs to its end. Other manoeuvres give way as soon as the robot is sure.
        if (self._checks or self._bumps_here > 2) and (command := next(self._manoeuvre, None)):
            return command
        if self._is_sure() and (command := self._follow_path()):
            self.mode, self._manoeuvre = Mode.CONTROLLER, iter(())
            return command
        self.mode = Mode.SEARCH
        if command := next(self._manoeuvre, None):
            return command
        self._manoeuvre = self._search()
        return next(self._manoeuvre, STOP)

    def _is_sure(self) -> bool:
        needed = STILL_SURE if self.mode is Mode.CONTROLLER else SURE
        return self.localiser.confidence > needed

    def _follow_path(self) -> Command | None:
        """The controller's command, or None if driving on would not end in a sure arrival."""
        x, y, heading, *_ = self.localiser.estimate
        if not self.routes.reaches(x, y):
            if self._chance_of_wrong_place() < WRONG_PLACE:
                self.mode = Mode.CUT_OFF
            return None
        to_go = math.dist((x, y), self.routes.goal)
        corner = self.routes.next_corner(x, y)
        if self._bumps_here > 2 or to_go < 0.05:
            return None
        if corner == self.routes.goal and (self._checks or to_go < APPROACH) and not self._worth_approaching(to_go):
            return None
        return self.driver.towards(x, y, heading, corner)

    def _worth_approaching(self, to_go: float) -> bool:
        if self.mode is Mode.CONTROLLER and self._checks:
            return True
        lenience = 1.5 ** max(self._checks - 3, 0) if to_go > APPROACH else 1.0
        miss = self.localiser.chance_of_missing(self.routes.goal, self.goal, self.settings.goal_tolerance)
        return miss < NEAR_MISS * lenience and self._is_proven(to_go)

    def _search(self) -> Iterator[Command]:
        if self.mode.final:
            return iter(())
        localiser, sure = self.localiser, self._is_sure()
        hypotheses = localiser.clusters(4)
        rivals = [cluster.weight for cluster in hypotheses[1:]]
        split = sum(rivals) > WRONG_PLACE / 2 and sum(rivals) + hypotheses[0].weight > 0.99
        self._stalemates = self._stalemates + 1 if split else 0
        if self._stalemates > PATIENCE:
            self.mode = Mode.AMBIGUOUS
            return iter(())
        self._checks = self._checks + 1 if sure and self._bumps_here <= 2 else 0

        offered = [] if sure else [way_home(self.routes, cluster) for cluster in hypotheses if cluster.weight > 0.1]
        if self.driver.hit and localiser.grip > 0.6:
            offered.append(ALIGN)
        weights = self.belief.model.allot(self.belief.particles, self.belief.weights)[0] if sure or split else None
        bundle = bundle_of(self.belief.sample(BUNDLE, weights), [option for option in offered if option])
        price = SECONDS_PER_BIT * (1 + max(self._checks, self._stalemates) / 2)
        choice = search(
            Probing(self.routes, self.settings, price, self.rng), bundle, self.settings.simulations, self.rng
        )
        if self._bumps_here > 4:  # wedged somewhere that the belief does not explain
            turn = self.rng.uniform(0.5, 1.5) * math.pi
            return self.driver.follow(((math.cos(turn), math.sin(turn)),))
        if choice is ALIGN:
            return self.driver.align(side=1.0)
        return self._unwedging(self.driver.follow(choice.waypoints))

    def _unwedging(self, manoeuvre: Iterator[Command]) -> Iterator[Command]:
        yield from manoeuvre
        if not self.driver.hit:
            self._bumps_here = 0

    def _note_obstacle(self, cliff: bool) -> None:
        if cliff or self.localiser.chance_of_furniture() > 0.5:
            x, y, heading, *_ = self.localiser.estimate
            reach = self.settings.robot_radius + 0.2
            self.routes.avoid((x + reach * math.cos(heading), y + reach * math.sin(heading)))

    def _chance_of_wrong_place(self) -> float:
        return 1.0 - self.localiser.confidence

    def _is_proven(self, still_to_drive: float = 0.0) -> bool:
        """Carrying can go unfelt until the next bump, so the last one must have been near the goal."""
        recent = self.localiser.since_bump + still_to_drive < 4.0 + 3 * self.site.room_around(self.routes.goal)
        return recent and self._chance_of_wrong_place() < WRONG_PLACE

    def _has_arrived(self) -> bool:
        if math.dist(self.localiser.estimate[:2], self.goal) > self.settings.goal_tolerance:
            return False
        inside = self.localiser.chance_within(self.settings.goal_tolerance, self.goal)
        return inside > 1.0 - NEAR_MISS and self._is_proven()
