"""A scenario's doors stop the robot and its sight."""

import numpy as np
import pytest
from support.rooms import EAST, WEST, sweeper, two_rooms

from sweeper_common.errors import InputError
from sweeper_sim.sweep import EventWorld, Scenario, run_shift
from sweeper_sim.sweep.doors import Doors
from sweeper_sim.sweep.scenario import Door

DOORWAY = 8.9, 6.5, 9.1, 8.0
BESIDE_THE_DOOR = (8.4, 7.2), (9.6, 7.2)


def main_room():
    """Which side of the wall keeps the patrol when the door is shut, and a place on the other."""
    doors = Doors([Door(box=DOORWAY, open_chance=0)], two_rooms(), None, 0.25, seed=0)
    return (WEST, EAST) if doors.move(0, WEST) else (EAST, WEST)


@pytest.mark.parametrize("open_chance", [0, 1])
def test_nothing_is_reached_or_seen_through_a_shut_door(open_chance):
    start, beyond = main_room()
    source = {"kind": "periodic", "rate": 0.1, "places": [BESIDE_THE_DOOR[beyond == EAST]]}
    robot = sweeper(policy="coverage")
    world = EventWorld(robot.floor, Scenario(sources=[source], doors=[Door(box=DOORWAY, open_chance=open_chance)]), 0)
    world.start = start
    shift = run_shift(robot, world, 600)
    assert (shift.detections > 0) == (len(set(shift.route[:, 1] > 9)) == 2) == bool(open_chance)
    assert shift.metres > 150


def test_a_door_is_open_for_its_share_of_the_time_and_never_shuts_the_robot_in():
    inside, beyond = main_room()
    shares = []
    for position in (inside, beyond, (9.0, 7.2)):
        doors, moments = Doors([Door(box=DOORWAY, open_chance=0.2, every=120)], two_rooms(), None, 0.25, seed=1), []
        for draw in range(400):
            doors.move(120 * draw, position)
            moments.append(doors.occupancy.free.sum() == two_rooms().free.sum())
        shares.append(np.mean(moments))
    assert shares == [pytest.approx(0.2, abs=0.05), 1, 1]


def test_a_door_off_the_floor_is_refused():
    with pytest.raises(InputError, match="covers none of this map's free floor"):
        Doors([Door(box=(30, 30, 31, 31))], two_rooms(), None, 0.25, seed=0)
