"""Where the robot is on the map, and how far that can be trusted."""

from __future__ import annotations

import math

import numpy as np

from roomba_pomdp_node.core.clusters import Cluster, Extent, heaviest_clusters
from roomba_pomdp_node.core.particles import ParticleFilter
from roomba_pomdp_node.homing.model import FEWEST_PARTICLES, NEAR_FURNITURE, BumperModel, Sensed
from sweeper_common.arrays import Point

Odometry = tuple[float, float, float]  # x, y and heading, in any fixed frame

ONE_PLACE = Extent(metres=0.9, radians=0.4)
FIRST_DOUBT = 0.02  # odds that a fresh set of particles will lose the true pose
CARRY_RATE = 1e-5  # odds, each step, of being moved unawares
PROOF, PROOF_PER_RECOVERY = 6.0, 3.0  # log odds over chance by which the particles must have predicted the bumps
REPEAT_BUMP = 0.5  # m; a bump this soon after another is no new test of the belief


class Localiser:
    """A particle filter, watched by a rival theory: that every particle is wrong and bumps come at random.

    `doubt` is the odds on that theory. When it gains, the next bump seeds new particles along every wall.
    The old ones stay, so a false alarm loses nothing.
    """

    def __init__(self, model: BumperModel, rng: np.random.Generator) -> None:
        self.model = model
        self.filter = ParticleFilter(model, model.anywhere(FEWEST_PARTICLES), rng)
        self._held, self._rests = 3.0, 3.2  # times that the bumper stayed pressed, and that it should have
        self.forget()

    def forget(self) -> None:
        """The robot could be anywhere."""
        self.filter.reset(self.model.anywhere(FEWEST_PARTICLES))
        self.doubt, self.recoveries, self._track_record = math.inf, 0, 0.0
        self.since_bump, self.driven = math.inf, 0.0  # metres
        self.on_wall = self._just_hit = False
        self._odometry: Odometry | None = None
        self._straight_run, self._run_turn = 0.0, 0.0
        self._summarise()

    @property
    def grip(self) -> float:
        """Some bumpers stay pressed while the robot turns against a wall, and some let go. This is learned."""
        return min(self._held / self._rests, 0.99)

    @property
    def trust(self) -> float:
        """The probability that the particles hold the true pose at all."""
        return 1.0 / (1.0 + self.doubt)

    @property
    def confidence(self) -> float:
        """The probability that the robot is in the estimate's cluster."""
        return self.trust * self.estimate.weight

    @property
    def proven(self) -> bool:
        """A wrong belief can be lucky for a while. One that has been wrong before must be right for longer."""
        return self._track_record >= self._proof_needed

    @property
    def _proof_needed(self) -> float:
        return PROOF + PROOF_PER_RECOVERY * min(self.recoveries, 3)

    def update(self, odometry: Odometry, bumped: bool, cliff: bool, pushing: bool) -> None:
        forward, sideways, turn = motion_between(self._odometry or odometry, odometry)
        self._odometry = odometry
        distance = math.hypot(forward, sideways)
        pushing = pushing or forward > 0.03  # a base takes time to stop
        resting = self.on_wall and not pushing and distance < 0.03
        if resting and self._should_stay_pressed(turn):
            self._held, self._rests = self._held + bumped, self._rests + 1

        self.since_bump, self.driven = self.since_bump + distance, self.driven + distance
        if math.isfinite(self.doubt):  # until the first bump, anywhere is as good as anywhere else
            fit = self.filter.update(Sensed(forward, sideways, turn, bumped, cliff, pushing, resting, self.grip))
            if pushing:
                self._weigh_doubt(fit, bumped, cliff, distance)
        self._run_turn += turn
        if abs(self._run_turn) > 0.1 or forward < 0.0:
            self._straight_run = self._run_turn = 0.0
        self._straight_run += max(forward, 0.0)

        self._just_hit = bumped and pushing
        self.on_wall = bumped or resting
        if self._just_hit:
            self.since_bump = 0.0
            if self.doubt > 2 * FIRST_DOUBT:
                self._reseed()
        self._summarise()

    def clusters(self, count: int) -> list[Cluster]:
        return heaviest_clusters(self.filter.particles, self.filter.weights, ONE_PLACE, count)

    def chance_within(self, radius: float, place: Point) -> float:
        x, y = self.filter.particles[:2]
        return float(self.filter.weights @ ((x - place[0]) ** 2 + (y - place[1]) ** 2 <= radius**2))

    def chance_of_missing(self, aim: Point, goal: Point, tolerance: float) -> float:
        """Were the robot to drive straight to `aim` by its estimate, the chance of ending outside the tolerance."""
        particles = self.filter.particles.copy()
        forward, sideways, _ = motion_between(self.estimate[:3], (*aim, 0.0))
        turn, distance = math.atan2(sideways, forward), math.hypot(forward, sideways)
        for leg in ((0.0, 0.0, turn), (distance / 2, 0.0, 0.0), (distance / 2, 0.0, 0.0)):
            self.model.drift(particles, Sensed(*leg))
        return float(self.filter.weights @ (np.hypot(particles[0] - goal[0], particles[1] - goal[1]) > tolerance))

    def chance_of_furniture(self) -> float:
        """That the last bump was something which is not on the map."""
        return float(self.filter.weights @ (self.filter.particles[NEAR_FURNITURE] > 0.99))

    def _reseed(self) -> None:
        """Turn the doubt into particles, so that look-alike places get to compete with the belief."""
        self.filter.mix_in(self.model.against_walls(self._straight_run), 1.0 - self.trust)
        if self.doubt > 1.0:
            self.recoveries, self._track_record = self.recoveries + math.isfinite(self.doubt), 0.0
        self.doubt = FIRST_DOUBT / (1 if self.doubt > 1.0 else 2)

    def _should_stay_pressed(self, turn: float) -> bool:
        """Most walls are hit squarely enough to be still in front after a first small turn."""
        return self._just_hit and abs(turn) < 0.8

    def _weigh_doubt(self, fit: float, bumped: bool, cliff: bool, distance: float) -> None:
        by_chance = min(max(distance, 0.03) / self.model.site.mean_free_path, 0.5)
        if cliff:
            advantage = min(fit / by_chance, 1.0)
        elif not bumped:
            advantage = fit / (1.0 - by_chance)
        else:
            # Anyone can predict a bump soon after another, and blaming furniture is no prediction at all.
            advantage = fit / (by_chance * (1.5 + 4.0 * math.exp(-self.since_bump)))
            advantage = advantage if self.since_bump > REPEAT_BUMP else 1.0
            advantage = min(advantage, 0.5) if self.chance_of_furniture() > 0.5 else advantage
        self.doubt = min(self.doubt / advantage + CARRY_RATE, 1e3)
        self._track_record = min(max(self._track_record + math.log(advantage), 0.0), self._proof_needed + 2.0)

    def _summarise(self) -> None:
        (self.estimate,) = self.clusters(1)


def motion_between(before: Odometry, after: Odometry) -> Odometry:
    """The motion from one pose to another, in the frame of the first."""
    dx, dy, cos, sin = after[0] - before[0], after[1] - before[1], math.cos(before[2]), math.sin(before[2])
    return dx * cos + dy * sin, dy * cos - dx * sin, math.remainder(after[2] - before[2], math.tau)
