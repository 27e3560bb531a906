"""The filter, the clusters, the search and the controller, on problems with known answers."""

import math

import numpy as np
import pytest

from roomba_pomdp_node.core.clusters import Extent, heaviest_clusters
from roomba_pomdp_node.core.controller import Gains, steer
from roomba_pomdp_node.core.particles import systematic
from roomba_pomdp_node.core.search import Outcomes, search


def cloud(x, y, heading, count, rng):
    xs, ys, headings = rng.normal((x, y, heading), 0.05, (count, 3)).T
    return np.array([xs, ys, np.cos(headings), np.sin(headings)])


def test_resampling_gives_each_particle_its_due_to_within_one():
    rng = np.random.default_rng(0)
    for _ in range(50):
        weights = rng.random(40) ** 4 * (rng.random(40) < 0.7)
        counts = np.bincount(systematic(weights, 200, rng.random()), minlength=40)
        assert np.abs(counts - 200 * weights / weights.sum()).max() < 1
        assert not counts[weights == 0].any()


def test_headings_either_side_of_pi_are_one_cluster():
    particles = cloud(1, 2, math.pi, 1000, np.random.default_rng(0))
    (cluster,) = heaviest_clusters(particles, np.full(1000, 1e-3), Extent(1.0, 0.4))
    assert cluster.weight == pytest.approx(1)
    assert abs(cluster.heading) == pytest.approx(math.pi, abs=0.01)
    assert np.sqrt(cluster.covariance.diagonal()) == pytest.approx(0.05, rel=0.1)


def test_two_tight_clusters_are_not_confidence():
    rng = np.random.default_rng(0)
    particles = np.hstack([cloud(0, 0, 0, 700, rng), cloud(3, 0, 0, 300, rng)])
    first, second = heaviest_clusters(particles, np.full(1000, 1e-3), Extent(1.0, 0.4), 3)
    assert (first.x, first.weight, second.x, second.weight) == pytest.approx((0, 0.7, 3, 0.3), abs=0.01)


class Tiger:
    """Kaelbling's tiger, with perfect hearing. A belief is the chance that it is on the left."""

    exploration = 20.0

    def actions(self, left):
        return ["open left", "open right", "leave", "listen"]

    def outcomes(self, left, action):
        if action == "listen":
            return Outcomes(-1.0, np.array([left, 1 - left]), np.zeros(2), lambda heard: 1.0 - heard)
        danger = left if action == "open left" else 1 - left
        return Outcomes(0.0 if action == "leave" else 10 - 110 * danger, np.zeros(0), np.zeros(0), None)


@pytest.mark.parametrize(("left", "best"), [(0.5, "listen"), (1.0, "open right"), (0.0, "open left")])
def test_the_search_pays_for_information_only_when_it_is_worth_it(left, best):
    assert search(Tiger(), left, 200, np.random.default_rng(0)) == best


def test_the_controller_turns_the_short_way_and_waits_when_facing_away():
    gains = Gains(speed=0.3, turn_rate=1.5, gain=2.0, turn_on_spot=0.5)
    target = math.cos(-3.0), math.sin(-3.0)
    assert steer(gains, 0.0, 0.0, 3.0, target) == pytest.approx((0.3, 2 * (math.tau - 6)))
    assert steer(gains, 0.0, 0.0, 0.0, target) == (0.0, -1.5)
