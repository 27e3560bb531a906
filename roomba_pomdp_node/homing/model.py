"""How a real base moves and what it feels, for the particle filter.

Motion follows odometry. A contact puts a particle on its nearest wall, whatever the wheels reported, so
the model holds for bases that stall, slip or slide. No observation is impossible: a bump may be furniture
that is not on the map, and a mapped wall may be gone.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from roomba_pomdp_node.homing.site import Site
from roomba_pomdp_node.homing.terrain import Terrain, interpolate, nearest, run_until_stopped, wall_normal
from roomba_pomdp_node.settings import HomingSettings
from sweeper_common.arrays import Floats, Point, compiled, inlined

# Rows after the pose. Each particle has its own idea of how wrong the odometry is.
SCALE_ERROR, TURN_ERROR, SLOPPINESS, NEAR_FURNITURE = 4, 5, 6, 7
SLOPPINESS_LEVELS = np.repeat([1.0, 2.5, 6.0], [12, 3, 1])  # multiples of the drift below, each as likely
SCALE_SD, TURN_SD = 0.012, 0.006  # lasting errors, as shares of the distance and of the turn
HEADING_WALK, POSITION_WALK = 0.006, 0.008  # rad and m, after one metre
TURN_WALK, IMPACT_TWIST = 0.003, 0.004  # rad, after turning one radian and for each bump

FURNITURE_RATE = 0.004  # unmapped contacts per metre
FALSE_CLIFF, MISSING_WALL = 0.001, 0.02  # likelihoods for one step
PARTICLES_PER_METRE = 2000  # of wall, at the first bump
PARTICLES_PER_BIN, FEWEST_PARTICLES = 70, 5000
TRUSTED_RUN, FAR_BLOCKED = 2.0, 0.1  # m, and the likelihood of a first run that meets a wall farther back
NOISE_SIZE = 1 << 16


class Sensed(NamedTuple):
    """One step. The motion is odometry's, in the robot's frame at the start of the step."""

    forward: float
    sideways: float
    turn: float
    bumped: bool = False
    cliff: bool = False
    pushing: bool = False  # it was told to drive forward
    resting_on_wall: bool = False  # it has only turned since it last bumped
    grip: float = 1.0  # the chance that the bumper stays pressed while the robot rests on a wall


class BumperModel:
    def __init__(self, site: Site, settings: HomingSettings, rng: np.random.Generator) -> None:
        self.site, self.terrain, self.settings, self.rng = site, site.terrain, settings, rng
        self._noise = rng.standard_normal(NOISE_SIZE)

    def anywhere(self, count: int) -> Floats:
        cells = self.rng.choice(self.site.floor, count) + self.rng.uniform(-0.5, 0.5, (count, 2))
        headings = self.rng.uniform(-math.pi, math.pi, count)
        return self._with_errors(np.array([*self.site.grid.to_points(cells).T, np.cos(headings), np.sin(headings)]))

    def against_walls(self, run: float) -> Floats:
        """Every pose at which a straight run of `run` metres could have ended in a bump."""
        count = min(max(round(PARTICLES_PER_METRE * self.site.wall_length), 50_000), self.settings.max_particles)
        poses = _arrivals(self.terrain, self.site.shore, count, run, self._seed())
        if not poses.shape[1]:  # the run is longer than the map allows
            poses = _arrivals(self.terrain, self.site.shore, count, 0.0, self._seed())
        return self._with_errors(poses)

    def drift(self, particles: Floats, sensed: Sensed) -> None:
        """Move particles by odometry alone, in place."""
        _drift(particles, sensed, self.settings.odometry_error, self._noise, self._offsets())

    def propagate(self, particles: Floats, evidence: Sensed) -> Floats:
        self.drift(particles, evidence)
        return _feel(self.terrain, particles, evidence, self.settings.map_error, self._noise, self._offsets()[0])

    def allot(self, particles: Floats, weights: Floats) -> tuple[Floats, int]:
        """Particles go to places by the square root of their weight, so unlikely ones are tested, not starved."""
        claims, places = _claims(particles, weights)
        return claims, int(np.clip(PARTICLES_PER_BIN * places, FEWEST_PARTICLES, self.settings.max_particles))

    def roughen(self, particles: Floats) -> None:
        crowded = particles.shape[1] > 8 * FEWEST_PARTICLES
        _roughen(particles, (0.015, 0.012) if crowded else (0.004, 0.0015), self._noise, self._offsets())

    def _with_errors(self, poses: Floats) -> Floats:
        count = poses.shape[1]
        particles = np.zeros((8, count))
        particles[:4] = poses
        particles[SLOPPINESS] = np.resize(SLOPPINESS_LEVELS, count)
        for row in (SCALE_ERROR, TURN_ERROR):
            particles[row] = np.resize(np.roll(self._noise, self._seed()), count)
        return particles

    def _offsets(self) -> tuple[int, int, int]:
        """Reading one table of normal deviates from random places is far quicker than drawing new ones."""
        first, second, third = self.rng.integers(NOISE_SIZE, size=3).tolist()
        return first, second, third

    def _seed(self) -> int:
        return int(self.rng.integers(1 << 31))


@inlined
def _deviate(noise: Floats, index: int) -> float:
    return float(noise[index & (NOISE_SIZE - 1)])


@inlined
def _rotated(cos: float, sin: float, angle: float) -> Point:
    """Cayley's form of a small rotation: it keeps the length, and needs no trigonometry."""
    half = angle / 2
    along, across = (1 - half * half) / (1 + half * half), angle / (1 + half * half)
    return cos * along - sin * across, sin * along + cos * across


@compiled
def _drift(particles: Floats, sensed: Sensed, error: float, noise: Floats, offsets: tuple[int, int, int]) -> None:
    distance = math.hypot(sensed.forward, sensed.sideways)
    impact = sensed.bumped and sensed.pushing
    heading_sd = math.sqrt(HEADING_WALK**2 * distance + TURN_WALK**2 * abs(sensed.turn) + IMPACT_TWIST**2 * impact)
    position_sd = POSITION_WALK * math.sqrt(distance)
    turn_cos, turn_sin, fading = math.cos(sensed.turn), math.sin(sensed.turn), math.exp(-distance / 0.7)
    for i in range(particles.shape[1]):
        cos, sin, sloppy = particles[2, i], particles[3, i], particles[SLOPPINESS, i] * error
        scale = 1.0 + sloppy * SCALE_SD * particles[SCALE_ERROR, i]
        forward = sensed.forward * scale + sloppy * position_sd * _deviate(noise, offsets[0] + i)
        sideways = sensed.sideways * scale + sloppy * position_sd * _deviate(noise, offsets[1] + i)
        particles[0, i] += forward * cos - sideways * sin
        particles[1, i] += forward * sin + sideways * cos
        slip = sensed.turn * TURN_SD * particles[TURN_ERROR, i] + heading_sd * _deviate(noise, offsets[2] + i)
        cos, sin = cos * turn_cos - sin * turn_sin, sin * turn_cos + cos * turn_sin
        particles[2, i], particles[3, i] = _rotated(cos, sin, sloppy * slip)
        particles[NEAR_FURNITURE, i] *= fading


@inlined
def _bell(value: float, sd: float) -> float:
    return math.exp(-0.5 * (value / sd) ** 2)


@inlined
def _in_front(facing: float) -> float:
    """The chance that the front bumper feels a wall. `facing` is the cosine of the wall's bearing."""
    return 0.5 + 0.5 * facing / math.sqrt(facing * facing + 0.02)


@compiled
def _feel(terrain: Terrain, particles: Floats, sensed: Sensed, sd: float, noise: Floats, offset: int) -> Floats:
    """The likelihood of the bumper and the cliff sensor. Particles that nearly fit are moved onto the wall."""
    likelihood = np.ones(particles.shape[1])
    stride = max(sensed.forward, 0.03)
    reach = 4 * sd
    for i in range(particles.shape[1]):
        x, y, cos, sin = particles[0, i], particles[1, i], particles[2, i], particles[3, i]
        if sensed.cliff:
            drop = interpolate(terrain, terrain.drops, x, y)
            likelihood[i] = FALSE_CLIFF + _bell(max(drop, -drop - terrain.radius, 0.0), 2 * sd)
        elif nearest(terrain, terrain.drops, x, y) < 0.0:  # real cliff sensors sit at the front only
            nose = interpolate(terrain, terrain.drops, x + terrain.radius * cos, y + terrain.radius * sin)
            likelihood[i] = MISSING_WALL + _bell(min(nose + terrain.radius, 0.0), 2 * sd)

        gap, nx, ny = nearest(terrain, terrain.walls, x, y), 0.0, 0.0
        near = -stride - reach - terrain.resolution < gap < reach + terrain.resolution
        if near:
            gap = interpolate(terrain, terrain.walls, x, y)
            near = -stride - reach < gap < reach
            if near:
                nx, ny = wall_normal(terrain, x, y)
        facing = -(nx * cos + ny * sin)

        shift = 0.0  # along the normal
        if sensed.resting_on_wall:
            on_mapped_wall = near and particles[NEAR_FURNITURE, i] < 1.0
            pressed = sensed.grip * (0.02 + 0.96 * _in_front(facing) if on_mapped_wall else 0.5)
            likelihood[i] *= pressed if sensed.bumped else 1.0 - pressed
        elif sensed.bumped:
            # Wheels may run on after the contact, so ending inside the wall is less of a surprise than short of it.
            fit = (
                _bell(gap, sd) if gap > 0.0 else 0.75 * _bell(gap, 1.6 * sd) + 0.25 * _bell(min(gap + stride, 0.0), sd)
            )
            fit *= near * _in_front(facing + 0.1)
            furniture = FURNITURE_RATE * stride + 0.2 * particles[NEAR_FURNITURE, i]
            furniture *= 1.0 if gap > 0.0 else MISSING_WALL
            likelihood[i] *= fit + furniture
            if fit > furniture:
                shift = 0.005 - gap
                particles[NEAR_FURNITURE, i] = min(particles[NEAR_FURNITURE, i], 0.99)
                # How much of the overrun became a slide along the wall depends on the base.
                held = min(max(shift, 0.0) / max(facing, 0.1), stride) * min(abs(_deviate(noise, offset + i)), 1.0)
                x, y = x - held * (cos + facing * nx), y - held * (sin + facing * ny)
            else:
                particles[NEAR_FURNITURE, i] = 1.0
        elif gap < 0.01 and sensed.forward != 0.0:
            fit = near * _bell(0.01 - gap, sd if facing > 0.0 else 2 * sd)
            likelihood[i] *= max(fit, MISSING_WALL)
            shift = -gap if gap < 0.0 and fit > MISSING_WALL else 0.0
        particles[0, i], particles[1, i] = x + shift * nx, y + shift * ny
    return likelihood


@compiled
def _arrivals(terrain: Terrain, shore: Floats, count: int, run: float, seed: int) -> Floats:
    """Up to `count` poses [4, n] that touch a wall, face it, and have `run` metres of floor behind them."""
    np.random.seed(seed)
    poses, made = np.empty((4, count)), 0
    each = max(1, min(count // len(shore), 8))  # headings for each place, which share the cost of finding the wall
    visits = count // each
    for visit in range(visits):
        cell = visit * len(shore) // visits
        x = shore[cell, 0] + terrain.resolution * (np.random.random() - 0.5)
        y = shore[cell, 1] + terrain.resolution * (np.random.random() - 0.5)
        nx, ny = wall_normal(terrain, x, y)
        shift = 0.005 - interpolate(terrain, terrain.walls, x, y)
        x, y, first = x + shift * nx, y + shift * ny, np.random.random()
        for k in range(each):
            # A uniform sine makes head-on bumps likelier than glancing ones, by the cosine law.
            across = 2 * (k + first) / each - 1
            into = math.sqrt(1 - across * across)
            cos, sin = -into * nx - across * ny, -into * ny + across * nx
            # Drift bends a long run, and few samples thread a narrow gap, so far obstacles are not a veto.
            clear = max(0.95 * run - 0.2, 0.0)
            clear = min(clear, TRUSTED_RUN) if np.random.random() < FAR_BLOCKED else clear
            if run_until_stopped(terrain, x + 0.04 * nx, y + 0.04 * ny, (-cos, -sin), clear)[0] >= clear - 0.01:
                poses[0, made], poses[1, made], poses[2, made], poses[3, made] = x, y, cos, sin
                made += 1
    return poses[:, :made].copy()


@compiled
def _claims(particles: Floats, weights: Floats) -> tuple[Floats, float]:
    """Each weight over the root of its bin's, and the effective number of bins. Bins are about 0.5 m and 0.4 rad."""
    slots = 1 << 17
    mass, bins = np.zeros(slots), np.empty(len(weights), np.uint32)
    for i in range(len(weights)):
        x, y = math.floor(2 * particles[0, i]), math.floor(2 * particles[1, i])
        heading = 7 * int(2.5 * particles[2, i] + 3.5) + int(2.5 * particles[3, i] + 3.5)
        bins[i] = (x * 73856093 + y * 19349663 + heading * 83492791) & (slots - 1)
        mass[bins[i]] += weights[i]
    claims = np.empty(len(weights))
    for i in range(len(weights)):
        claims[i] = weights[i] / math.sqrt(mass[bins[i]] + 1e-300)
    return claims, claims.sum() ** 2


@compiled
def _roughen(particles: Floats, sd: Point, noise: Floats, offsets: tuple[int, int, int]) -> None:
    """`sd` is in metres and radians. The lasting errors shrink as they are shaken, which keeps their spread."""
    first, second, third = offsets
    for i in range(particles.shape[1]):
        particles[0, i] += sd[0] * _deviate(noise, first + i)
        particles[1, i] += sd[0] * _deviate(noise, second + i)
        particles[2, i], particles[3, i] = _rotated(
            particles[2, i], particles[3, i], sd[1] * _deviate(noise, third + i)
        )
        particles[SCALE_ERROR, i] = 0.866 * particles[SCALE_ERROR, i] + 0.5 * _deviate(noise, first + 3 * i + 1)
        particles[TURN_ERROR, i] = 0.96 * particles[TURN_ERROR, i] + 0.28 * _deviate(noise, second + 3 * i + 1)
        if _deviate(noise, third + 3 * i + 1) > 1.7:
            particles[SLOPPINESS, i] = SLOPPINESS_LEVELS[(first + i) % len(SLOPPINESS_LEVELS)]
