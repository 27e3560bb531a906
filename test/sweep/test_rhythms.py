"""Daily rhythms, learned by a robot that is carried from one room to the other and back."""

import itertools

import numpy as np
import pytest
from support.rooms import EAST, WEST, rate_near, sweeper

HOUR, DAY = 3600, 86_400
DOOR = 9.0, 7.2


def shuttle(robot, until, west_rate, seed=0):
    """Each visit lasts 20 s and finds the events since the last. Gaps vary, which shows that none vanish."""
    rng, t, visited = np.random.default_rng(seed), 0.0, {WEST: 0.0, EAST: 0.0}
    for place in itertools.cycle(visited):
        t += rng.uniform(30, 200)
        if t > until:
            break
        rate = west_rate(t % DAY / HOUR) if place == WEST else 0.004
        robot.observe(t, *place, [place] * rng.poisson((t - visited[place]) * rate))
        robot.observe(t + 20, *place, [])
        visited[place] = t
    return robot


def lunch(hour):
    return 0.04 * (12 <= hour < 13)


@pytest.fixture(scope="module")
def just_before_lunch():
    return shuttle(sweeper(), 4 * DAY + 11.8 * HOUR, lunch).memory()


def at_the_door(memory, time_of_day, **settings):
    robot = sweeper(**settings)
    robot.recall(memory)
    robot.observe(0, *DOOR, [], time_of_day=time_of_day)
    return robot


def test_lunch_is_expected_before_it_is_seen(just_before_lunch):
    assert rate_near(at_the_door(just_before_lunch, 12.1 * HOUR), WEST) == pytest.approx(0.04, rel=0.6)


@pytest.mark.parametrize("changes", [{"time_of_day": 3 * HOUR}, {"time_of_day": 12.1 * HOUR, "daily_rhythms": False}])
def test_but_not_at_night_nor_with_rhythms_off(just_before_lunch, changes):
    assert rate_near(at_the_door(just_before_lunch, **changes), WEST) < 0.004


@pytest.mark.parametrize("seed", range(2))
def test_steady_events_are_expected_at_any_hour(seed):
    memory = shuttle(sweeper(), 3 * DAY, lambda _: 0.02, seed=seed).memory()
    for hour in range(0, 24, 5):
        assert rate_near(at_the_door(memory, hour * HOUR), WEST) == pytest.approx(0.02, rel=0.3)
