"""What the floor model needs to know about a robot."""

import math

from pydantic import Field

from sweeper_common.settings import Settings


class RobotSettings(Settings):
    robot_radius: float = Field(0.25, ge=0, le=5, description="Metres. A costmap's own inflation replaces it.")
    speed: float = Field(0.3, ge=0.01, le=20, description="Mean driving speed, m/s.")
    turn_rate: float = Field(math.inf, ge=0.05, description="Speed of a turn on the spot, rad/s; .inf makes it free.")
    diagonal_moves: bool = Field(True, description="False for a grid world with four moves.")
    sensor_range: float = Field(2.0, ge=0.05, le=50, description="Events are detected up to this far away, metres.")
    field_of_view: float = Field(
        math.tau,
        ge=0.1,
        le=6.3,
        description="The detector's whole angle about the heading, radians; 6.28 is all round.",
    )
    people_range: float = Field(6.0, ge=0, le=100, description="People are seen up to this far away, metres.")
    goal_tolerance: float = Field(
        0.0, ge=0, le=5, description="A goal counts as reached, and the next is chosen, this many metres before it."
    )

    @staticmethod
    def part_of(settings: "RobotSettings") -> "RobotSettings":
        """Just the robot, from a wider group of settings."""
        return RobotSettings(**settings.model_dump(include=set(RobotSettings.model_fields)))
