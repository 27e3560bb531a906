"""What a belief says: its heaviest clusters, with circular statistics for the heading.

Confidence is the weight inside one cluster, never the spread of the whole belief. The mean of two tight
clusters is a place where the robot certainly is not.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from roomba_pomdp_node.core.particles import systematic
from sweeper_common.arrays import Floats, compiled, inlined

SEEDS = 96  # particles tried as a cluster's centre


class Extent(NamedTuple):
    """How far from its centre a cluster reaches."""

    metres: float
    radians: float


class Cluster(NamedTuple):
    x: float
    y: float
    heading: float
    weight: float  # its share of the belief
    covariance: Floats  # of x, y and heading, [3, 3]


def heaviest_clusters(particles: Floats, weights: Floats, extent: Extent, count: int = 1) -> list[Cluster]:
    """Up to `count` clusters that share no particle, heaviest first."""
    remaining, found = weights.copy(), list[Cluster]()
    while len(found) < count and remaining.sum() > 1e-12:
        found.append(Cluster(*_take_cluster(particles, remaining, extent)))
    return sorted(found, key=lambda cluster: -cluster.weight)


@inlined
def _within(particles: Floats, i: int, centre: tuple[float, float, float, float], metres: float, cosine: float) -> bool:
    dx, dy = particles[0, i] - centre[0], particles[1, i] - centre[1]
    alignment = particles[2, i] * centre[2] + particles[3, i] * centre[3]
    return bool((dx * dx + dy * dy <= metres * metres) & (alignment >= cosine))


@compiled
def _take_cluster(particles: Floats, weights: Floats, extent: Extent) -> tuple[float, float, float, float, Floats]:
    """Mean shift from the densest seed. The members' weights are set to zero."""
    metres, cosine = extent.metres, math.cos(extent.radians)
    seeds, most, centre = systematic(weights, SEEDS, 0.5), -1, (0.0, 0.0, 1.0, 0.0)
    for i in seeds:
        seed, neighbours = (particles[0, i], particles[1, i], particles[2, i], particles[3, i]), 0
        for j in seeds:
            neighbours += _within(particles, j, seed, metres, cosine)
        if neighbours > most:
            most, centre = neighbours, seed

    for _ in range(2):
        total = x = y = cos = sin = 0.0
        for i in range(len(weights)):
            w = weights[i] * _within(particles, i, centre, metres, cosine)
            total, x, y = total + w, x + w * particles[0, i], y + w * particles[1, i]
            cos, sin = cos + w * particles[2, i], sin + w * particles[3, i]
        if total > 0.0:
            centre = x / total, y / total, cos / math.hypot(cos, sin), sin / math.hypot(cos, sin)

    total, covariance = 0.0, np.zeros((3, 3))
    for i in range(len(weights)):
        if _within(particles, i, centre, metres, cosine):
            turn = particles[3, i] * centre[2] - particles[2, i] * centre[3]  # the sine stands in for a small angle
            error = particles[0, i] - centre[0], particles[1, i] - centre[1], turn
            for row in range(3):
                for column in range(3):
                    covariance[row, column] += weights[i] * error[row] * error[column]
            total += weights[i]
            weights[i] = 0.0
    return centre[0], centre[1], math.atan2(centre[3], centre[2]), total, covariance / max(total, 1e-300)
