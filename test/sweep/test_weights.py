"""The owner's weights for zones and for classes of event."""

import math

import numpy as np
import pytest
from support.rooms import EAST, WEST, scenario, shift, sweeper

from sweeper_common.errors import InputError
from sweeper_node import Sweeper

BRIEF = {"lifetime": 40, "bound": 100}  # too brief to serve both rooms
BUSY_WEST = scenario({"rate": 0.06, "places": [WEST], **BRIEF}, {"rate": 0.02, "places": [EAST], **BRIEF})


def share_found_in_the_east(robot):
    """In the third hour. An unlucky robot takes one to see its first event there."""
    found = shift(robot, BUSY_WEST, 10800).found
    return np.mean(found[found[:, 0] > 7200, 1] > 9)


def test_a_weighty_zone_wins_over_a_busier_place():
    assert share_found_in_the_east(sweeper(max_revisit=0)) < 0.2
    assert share_found_in_the_east(sweeper(max_revisit=0, zones=[(9, 0, 18, 8, 10)])) > 0.6


def test_so_does_a_weighty_class():
    robot = sweeper(max_revisit=0)

    def observe(t, x, y, detections, *rest):
        Sweeper.observe(robot, t, x, y, detections, *rest, weights=[10 if x > 9 else 1 for x, _ in detections])

    robot.observe = observe
    assert share_found_in_the_east(robot) > 0.6


def test_a_floor_that_weighs_nothing_is_still_patrolled():
    result = shift(sweeper(max_revisit=0, zones=[(0, 0, 18, 8, 0)]), BUSY_WEST, 3600)
    assert result.worst_gap < 10 * result.lap


@pytest.mark.parametrize("weights", [[], [-1], [math.nan]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="one weight from 0 to 1000"):
        sweeper().observe(0, *WEST, [WEST], weights=weights)
