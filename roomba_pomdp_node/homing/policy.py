"""Homing on a map: search while unsure, follow the path once sure, and claim nothing without proof."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from roomba_pomdp_node.core.clusters import Cluster
from roomba_pomdp_node.core.controller import Command
from roomba_pomdp_node.core.policy import STOP, Mode, Reading
from roomba_pomdp_node.core.search import search
from roomba_pomdp_node.homing.driving import Driver
from roomba_pomdp_node.homing.localiser import Localiser
from roomba_pomdp_node.homing.model import BumperModel
from roomba_pomdp_node.homing.probing import ALIGN, Bundle, Manoeuvre, Probing, way_home
from roomba_pomdp_node.homing.site import Site
from roomba_pomdp_node.settings import HomingSettings
from sweeper_common.arrays import Point
from sweeper_common.errors import InputError

SURE, STILL_SURE = 0.85, 0.55  # confidence at which the controller takes over, and keeps on
WRONG_PLACE = 1e-3  # the most chance, when claiming arrival, of being somewhere else altogether
NEAR_MISS = 4e-3  # and of being near the goal but outside the margin
RIVAL, ELSEWHERE = 1e-5, 2.0  # the most weight left that many metres away; a thinly sampled place may deserve far more
MARGIN, CHECKS_WITH_MARGIN = 0.3, 8  # share of the tolerance held back, which runs out over that many checks
APPROACH = 3.0  # m from the goal at which it asks whether it is going to be sure there
BLURRED = 0.12  # m of spread at which a bump on the path is worth a closer feel
STUCK, FREED = 3, 0.25  # bumps in one place, and the metres that make it another
TEST_RUN = 2.0  # m; only a bump predicted from afar tests the belief
BUNDLE = 256
SECONDS_PER_BIT = 7.0
PATIENCE, PATIENT_METRES = 25, 40.0  # of manoeuvres that fail to part two places, before it says that it cannot tell


class Homing:
    """A *check* is a manoeuvre made near the goal, when the place is known but not well enough to claim it."""

    def __init__(self, site: Site, goal: Point, settings: HomingSettings) -> None:
        self.site, self.settings = site, settings
        self.rng = np.random.default_rng(settings.seed)
        self.localiser = Localiser(BumperModel(site, settings, self.rng), self.rng)
        self.belief = self.localiser.filter
        self.driver = Driver(settings)
        self.set_goal(goal)

    def set_goal(self, goal: Point) -> None:
        """Raises GoalError, and then keeps the old goal. What is known of the pose stays."""
        self.routes, self.goal = self.site.routes_to(goal, self.settings.goal_tolerance), goal
        self.resume()

    def resume(self) -> None:
        """Drop the manoeuvre under way, and any verdict."""
        self.mode, self._command = Mode.SEARCH, STOP
        self._manoeuvre: Iterator[Command] = iter(())
        self._committed = False  # to finishing the manoeuvre, even once sure
        self._bumps_here = self._checks = self._stalemates = 0
        self._stalemate_from, self._last_stop = self.localiser.driven, self.driver.odometry[:2]

    def carried(self) -> None:
        """The robot was picked up."""
        self.localiser.forget()
        self.driver = Driver(self.settings)
        self.routes.forget_furniture()
        self.resume()

    def rehearse(self) -> None:
        """Run every compiled routine once, so that none is first compiled while a robot drives. Spoils the belief."""
        self.observe(Reading(False, (0.0, 0.0, 0.0)))
        for _ in range(2):
            self.observe(Reading(True, (0.1, 0.0, 0.0)))
        self.belief.resample()
        self.driver.towards(0.0, 0.0, 0.0, self.routes.next_corner(*self.goal))
        self.site.room_around(self.goal)
        for at_goal in (False, True):
            problem = Probing(self.routes, self.settings, 1.0, self.rng, at_goal)
            for manoeuvre in (ALIGN, Manoeuvre(((1.0, 0.0),))):
                problem.outcomes(Bundle(self.belief.sample(BUNDLE)), manoeuvre)

    def observe(self, reading: Reading) -> None:
        if reading.odom is None:
            raise InputError("homing on a map needs odometry: call observe(bumped, odom=(x, y, heading))")
        localiser, driver, recoveries = self.localiser, self.driver, self.localiser.recoveries
        driver.sense(reading.odom, reading.bumped, reading.cliff, self._command)
        localiser.update(reading.odom, driver.bumped, reading.cliff, driver.pushing)
        if localiser.recoveries > recoveries:
            self.routes.forget_furniture()
        if driver.hit or (driver.cliff and driver.pushing):
            self._bumps_here, self._last_stop = self._bumps_here + 1, reading.odom[:2]
        elif math.dist(reading.odom[:2], self._last_stop) > FREED:
            self._bumps_here = 0
        if self.mode is Mode.CONTROLLER and (reading.cliff or (driver.hit and localiser.chance_of_furniture() > 0.5)):
            self._avoid_what_is_ahead()
        if not self.mode.final and self._has_arrived():
            # On a symmetric map the filter can favour one twin only by chance.
            has_twin = self.site.has_twin(self.goal, self.settings.goal_tolerance)
            self.mode = Mode.AMBIGUOUS if has_twin else Mode.ARRIVED

    def act(self) -> Command:
        self._command = STOP if self.mode.final else self._retreat() or self._decide()
        return self._command

    def _retreat(self) -> Command | None:
        """While the cliff sensor fires, nothing else has a say."""
        if not self.driver.cliff:
            if self.mode is Mode.RETREAT:
                # If turning cleared the sensor, the robot still stands at the edge, and the next turn would trip it.
                step_clear = ((self.settings.robot_radius, 0.0),) * (self._command[0] == 0.0)
                self.mode, self._manoeuvre, self._committed = Mode.SEARCH, self.driver.follow(step_clear), True
            return None
        if self.mode is not Mode.RETREAT:
            self._manoeuvre = self.driver.leave_cliff()
        command = next(self._manoeuvre, None)
        self.mode = Mode.RETREAT if command else Mode.STRANDED
        return command or STOP

    def _decide(self) -> Command:
        blurred = np.trace(self.localiser.estimate.covariance[:2, :2]) > BLURRED**2
        if self.mode is Mode.CONTROLLER and self._can_align() and blurred:
            self.mode, self._manoeuvre, self._committed = Mode.SEARCH, self.driver.align(), True
        if self._committed and (command := next(self._manoeuvre, None)):
            return command
        if self._is_sure() and (command := self._follow_path()):
            self.mode, self._manoeuvre = Mode.CONTROLLER, iter(())
            return command
        return next(self._manoeuvre, None) or self._begin_manoeuvre()

    def _is_sure(self) -> bool:
        return self.localiser.confidence > (STILL_SURE if self.mode is Mode.CONTROLLER else SURE)

    def _can_align(self) -> bool:
        return self.driver.hit and self.localiser.grip > 0.6

    def _follow_path(self) -> Command | None:
        """The controller's command, or None if driving on would not end in a sure arrival."""
        x, y, heading, *_ = self.localiser.estimate
        to_go = math.dist((x, y), self.routes.goal)
        if self._bumps_here > STUCK or to_go < 0.05 or not self.routes.reaches(x, y):
            return None
        corner = self.routes.next_corner(x, y)
        approaching = corner == self.routes.goal and (self._checks or to_go < APPROACH)
        already_cleared = self._checks and self.mode is Mode.CONTROLLER
        if approaching and not already_cleared and not self._will_be_sure_after(to_go):
            return None
        return self.driver.towards(x, y, heading, corner)

    def _will_be_sure_after(self, to_go: float) -> bool:
        """After many checks it tries anyway: the drive itself may teach what they did not."""
        lenience = 1.5 ** min(max(self._checks - CHECKS_WITH_MARGIN, 0), 20) if to_go > APPROACH else 1.0
        miss = self.localiser.chance_of_missing(self.routes.goal, self.goal, self._claimed_radius())
        return miss < NEAR_MISS * lenience and self._is_proven(to_go)

    def _begin_manoeuvre(self) -> Command:
        localiser, sure, stuck = self.localiser, self._is_sure(), self._bumps_here > STUCK
        hypotheses = localiser.clusters(4)
        self._stalemates = self._stalemates + 1 if _are_rivals(hypotheses) else 0
        self._stalemate_from = self._stalemate_from if self._stalemates else localiser.driven
        hopeless = self._stalemates > PATIENCE and localiser.driven - self._stalemate_from > PATIENT_METRES
        self._checks = 0 if not sure else self._checks + (not stuck)
        cut_off = localiser.confidence > 1.0 - WRONG_PLACE and not self.routes.reaches(*localiser.estimate[:2])
        self.mode = Mode.CUT_OFF if cut_off else Mode.AMBIGUOUS if hopeless else Mode.SEARCH
        if self.mode.final:
            return STOP

        if self._bumps_here > 2 * STUCK:  # wedged somewhere that the belief does not explain
            turn = self.rng.uniform(0.5, 1.5) * math.pi
            choice = Manoeuvre(((math.cos(turn), math.sin(turn)),))
        else:
            choice = self._search(hypotheses, sure)
        self._manoeuvre = self.driver.align() if choice is ALIGN else self.driver.follow(choice.waypoints)
        self._committed = sure or stuck
        return next(self._manoeuvre, STOP)

    def _search(self, hypotheses: list[Cluster], sure: bool) -> Manoeuvre:
        """Each manoeuvre that settles nothing raises the price of doubt, so that it looks farther afield."""
        likely = [] if sure else [cluster for cluster in hypotheses if cluster.weight > 0.1]
        offered = [way for cluster in likely if (way := way_home(self.routes, cluster))] + [ALIGN] * self._can_align()
        # What stands between it and a claim may be a rival too light to show in a fair sample.
        weights = self.belief.weights
        for _ in range(sure * (2 if self._stalemates else 1)):
            weights = self.belief.model.allot(self.belief.particles, weights)[0]
        poses = self.belief.sample(BUNDLE, weights)
        price = SECONDS_PER_BIT * (1 + min(max(self._checks, self._stalemates), 20) / 2)
        problem = Probing(self.routes, self.settings, price, self.rng, at_goal=sure and not self._stalemates)
        if sure and not self.localiser.proven:
            problem.least_run = TEST_RUN
        return search(problem, Bundle(poses, offered=offered), self.settings.simulations, self.rng)

    def _avoid_what_is_ahead(self) -> None:
        x, y, heading, *_ = self.localiser.estimate
        reach = self.settings.robot_radius + 0.2
        self.routes.avoid((x + reach * math.cos(heading), y + reach * math.sin(heading)))

    def _claimed_radius(self) -> float:
        """A particle filter tends to be too sure of itself, so it must fit a smaller circle than the tolerance."""
        tolerance = self.settings.goal_tolerance
        slack = tolerance - math.dist(self.goal, self.routes.goal)
        return tolerance - slack * MARGIN * max(1.0 - self._checks / CHECKS_WITH_MARGIN, 0.0)

    def _is_proven(self, still_to_drive: float = 0.0) -> bool:
        """Carrying can go unfelt until the next bump, so the last one must have been near the goal."""
        localiser = self.localiser
        recent = localiser.since_bump + still_to_drive < 4.0 + 3 * self.site.room_around(self.routes.goal)
        sure = recent and localiser.proven and localiser.confidence > 1.0 - WRONG_PLACE
        return sure and localiser.chance_within(ELSEWHERE, localiser.estimate[:2]) > 1.0 - RIVAL

    def _has_arrived(self) -> bool:
        return self._is_proven() and self.localiser.chance_within(self._claimed_radius(), self.goal) > 1.0 - NEAR_MISS


def _are_rivals(hypotheses: list[Cluster]) -> bool:
    """Has the belief come down to a few distinct places, of which no one can be claimed?"""
    best = hypotheses[0]
    elsewhere = sum(
        other.weight
        for other in hypotheses[1:]
        if math.dist(best[:2], other[:2]) > ELSEWHERE or math.cos(best.heading - other.heading) < 0.7
    )
    return elsewhere > RIVAL / 2 and sum(cluster.weight for cluster in hypotheses) > 0.99
