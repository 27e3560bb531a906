"""Doors that the costmap shows as the lidar last saw them, on the node's logic, without ROS."""

import math

import numpy as np
import pytest
from support.buildings import DOOR, costmap_of
from support.offline_patrol import OfflinePatrol

from sweeper_common.maps import Grid, OccupancyMap
from sweeper_node.patrol.perception.doors import Door, middle
from sweeper_node.patrol.settings import NodeSettings


def hall(door_open):
    """A room at the near end of a hall that is 30 m long, with the door at (6, 3)."""
    cells = np.pad(np.zeros((58, 358), np.int8), 1, constant_values=100)
    cells[:, DOOR[1]] = 100
    cells[DOOR] = 0 if door_open else 100
    return OccupancyMap(Grid(cells.shape, 0.1), cells)


def test_a_shut_door_is_looked_at_ever_less_often_and_is_remembered(tmp_path):
    def detect(t, pose):  # events at the far end keep the robot away from the door
        return [(33, 3)] if t % 2 == 0 and math.dist(pose[:2], (33, 3)) < 2 else []

    def set_door(is_open):
        run.patrol.building = run.patrol.building.with_map("costmap", costmap_of(hall(is_open)))

    settings = NodeSettings(policy="planner", merge_radius=0, max_revisit=math.inf, speed=1)
    run = OfflinePatrol(hall(door_open=True), settings, (30.05, 3.05), detect, tmp_path)
    run.run(1)
    set_door(False)
    checks = []
    while len(checks) < 3:
        assert run.time < 1800
        run.run(1)
        checks += [run.time] * (run.patrol.counts["door_checks"] - len(checks))
    run.run(60)
    (door,) = run.patrol.senses.doors.known
    assert middle(door.sides) == pytest.approx((6, 3), abs=0.5)
    assert door.seen_at > checks[-1]
    assert checks[2] - checks[1] > 1.3 * (checks[1] - checks[0])

    set_door(True)
    run.run(100)
    run.restart()
    run.run(2)
    (remembered,) = run.patrol.senses.doors.known
    assert (remembered.sides, remembered.is_shut) == (door.sides, False)
    assert remembered.open_share == pytest.approx(door.open_share, abs=0.03)
    assert remembered.open_share < 0.45  # an unknown door has 0.5


@pytest.mark.parametrize(("open_spell", "shut_spell"), [(600, 1800), (1800, 600), (7200, 7200)])
def test_how_often_a_door_is_open_is_learned_from_the_looks_that_it_asks_for(open_spell, shut_spell):
    changes = np.random.default_rng(0).exponential([shut_spell, open_spell], (10_000, 2)).cumsum()
    door, now = Door(((0, 0), (1, 0)), 0.0), 0.0
    while now < 14 * 86_400:
        now += door.wait if door.is_shut else 300  # an open door is seen in passing
        door.see(now, is_shut=bool(np.searchsorted(changes, now) % 2 == 0))
    assert door.open_share == pytest.approx(open_spell / (open_spell + shut_spell), abs=0.1)
    assert door.wait == pytest.approx(shut_spell / 4, rel=0.3)
