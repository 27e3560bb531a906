"""The controller's way to the door, for a robot that knows its pose."""

from __future__ import annotations

import math

from roomba_pomdp_node.core.controller import Command, Gains, steer
from roomba_pomdp_node.room import world
from roomba_pomdp_node.room.world import Pose, Room
from sweeper_common.arrays import compiled

GAINS = Gains(world.MAX_SPEED, world.MAX_TURN_RATE, gain=1.0 / world.DT, turn_on_spot=0.7)
CORNER_BERTH = 3.0  # m along each axis


@compiled
def head_for_door(room: Room, pose: Pose) -> Command:
    """Steer for the door if it is in plain sight, and otherwise for a point clear of the jutting corner."""
    x, y, cos, sin = pose
    target = room.door_centre
    dx, dy = target[0] - x, target[1] - y
    distance = math.hypot(dx, dy)
    if world.free_run(room, (x, y, dx / distance, dy / distance), distance) < distance - 4 * room.corner_radius:
        target = room.corner[0] - CORNER_BERTH, room.corner[1] + CORNER_BERTH
    return steer(GAINS, x, y, math.atan2(sin, cos), target)
