"""A map as one robot meets it: where it can drive, what it sees from there, and how long each trip takes."""

from sweeper_common.floor.floor import Floor
from sweeper_common.floor.robot import RobotSettings

__all__ = ["Floor", "RobotSettings"]
