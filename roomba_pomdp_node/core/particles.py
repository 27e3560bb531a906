"""The particle filter. Its motion and sensor model is passed in.

Particles are the columns of an array whose first four rows are x, y, cos and sin of the heading.
A model may add rows of its own.
"""

from __future__ import annotations

from typing import Generic, Protocol, TypeVar

import numpy as np

from sweeper_common.arrays import Floats, Ints, compiled

Evidence = TypeVar("Evidence")
Evidence_contra = TypeVar("Evidence_contra", contravariant=True)

RESAMPLE_BELOW = 0.6  # of the effective sample size just after the last resampling


class Model(Protocol[Evidence_contra]):
    def propagate(self, particles: Floats, evidence: Evidence_contra) -> Floats:
        """Move the particles in place, and return how likely each makes what was sensed."""

    def allot(self, particles: Floats, weights: Floats) -> tuple[Floats, int]:
        """Each particle's claim to offspring, and how many particles the belief now needs."""

    def roughen(self, particles: Floats) -> None:
        """Move copies of one particle apart, in place."""


class ParticleFilter(Generic[Evidence]):
    def __init__(self, model: Model[Evidence], particles: Floats, rng: np.random.Generator) -> None:
        self.model, self.rng = model, rng
        self.reset(particles)

    def reset(self, particles: Floats, weights: Floats | None = None) -> None:
        self.particles = particles
        self.weights: Floats = np.ones(particles.shape[1]) if weights is None else weights
        self.weights /= self.weights.sum()
        self._healthy_size = self._effective_size()

    def update(self, evidence: Evidence) -> float:
        """Propagate, reweight, normalise, resample. Returns the probability that the belief gave the evidence.

        If that is zero, the particles have moved but keep their weights.
        """
        posterior = self.model.propagate(self.particles, evidence)
        posterior *= self.weights
        fit = float(posterior.sum())
        if fit > 0.0:
            posterior /= fit
            self.weights = posterior
            # Tiny weights also mean waste, so a falling size is not the only reason to resample.
            if not RESAMPLE_BELOW < self._effective_size() / self._healthy_size < 1 / RESAMPLE_BELOW:
                self.resample()
        return fit

    def resample(self) -> None:
        claims, count = self.model.allot(self.particles, self.weights)
        parents = systematic(claims, count, self.rng.random())
        offspring = self.particles.take(parents, axis=1)
        self.model.roughen(offspring)
        self.reset(offspring, self.weights[parents] / claims[parents])

    def mix_in(self, particles: Floats, share: float) -> None:
        """Give `share` of the belief to new hypotheses."""
        count = particles.shape[1]
        weights = np.concatenate([self.weights * (1.0 - share), np.full(count, share / count)])
        self.reset(np.hstack([self.particles, particles]), weights)

    def sample(self, count: int, weights: Floats | None = None) -> Floats:
        """Equally likely poses [x, y, cos, sin; count]."""
        chosen = systematic(self.weights if weights is None else weights, count, self.rng.random())
        return self.particles[:4].take(chosen, axis=1)

    def snapshot(self, count: int) -> Floats:
        """Equally likely poses [count, (x, y, heading)], drawn without using the random generator."""
        x, y, cos, sin = self.particles[:4].take(systematic(self.weights, count, 0.5), axis=1)
        return np.column_stack([x, y, np.arctan2(sin, cos)])

    def _effective_size(self) -> float:
        return 1.0 / float(np.einsum("i,i", self.weights, self.weights))


@compiled
def systematic(weights: Floats, count: int, offset: float) -> Ints:
    """Low-variance sampling (Thrun et al., Probabilistic Robotics, Table 4.4). `offset` is in [0, 1)."""
    chosen = np.empty(count, np.int64)
    spacing, reached, drawn, last = weights.sum() / count, 0.0, 0, 0
    for index in range(len(weights)):
        reached += weights[index]
        last = index if weights[index] > 0.0 else last
        while drawn < count and (drawn + offset) * spacing < reached:
            chosen[drawn] = index
            drawn += 1
    chosen[drawn:] = last  # rounding can leave the final draw unmet
    return chosen
