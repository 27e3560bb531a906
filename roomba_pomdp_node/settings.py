"""Everything that can be tuned about homing on a map."""

from __future__ import annotations

import math
from typing import Any

from pydantic import Field, field_validator

from sweeper_common.settings import Settings

Box = tuple[float, float, float, float]
MAX_STAIRS = 100


class HomingSettings(Settings):
    """Metres, seconds and radians, in the map's frame."""

    stairs: tuple[Box, ...] = Field(
        default=(),
        max_length=MAX_STAIRS,
        description="Drops, as x_min, y_min, x_max, y_max, with four numbers for each.",
    )
    robot_radius: float = Field(default=0.17, ge=0.05, le=1.0, description="From the centre to the bumper.")
    speed: float = Field(
        default=0.3, ge=0.02, le=1.0, description="Forward speed; also the speed at which it meets walls."
    )
    reverse_speed: float = Field(default=0.1, ge=0.0, le=0.5, description="Speed of backing away from a drop.")
    reverse_limit: float = Field(
        default=0.14, ge=0.0, le=1.0, description="Longest reverse, over ground just driven. A Create 3 allows 0.15 m."
    )
    turn_rate: float = Field(default=1.5, ge=0.1, le=5.0, description="Fastest turn.")
    dt: float = Field(default=0.5, ge=0.05, le=1.0, description="Time between decisions.")
    goal_tolerance: float = Field(default=0.5, ge=0.15, le=5.0, description="It has arrived when sure to be this near.")
    odometry_error: float = Field(
        default=1.0, ge=0.2, le=10.0, description="Scales the expected drift. 1 suits 1% in distance and 0.5% in turns."
    )
    map_error: float = Field(
        default=0.025, ge=0.01, le=0.2, description="How far walls typically are from where mapped."
    )
    max_particles: int = Field(
        default=250_000, ge=5_000, le=5_000_000, description="The most particles, used while lost."
    )
    simulations: int = Field(default=60, ge=30, le=10_000, description="Descents of the search tree for each decision.")
    seed: int = Field(default=0, ge=0, description="Seed of the random generator.")

    @field_validator("stairs", mode="before")
    @classmethod
    def _group_in_fours(cls, value: Any) -> Any:
        """ROS parameters cannot nest lists, so a flat list means the same."""
        if isinstance(value, list | tuple) and value and all(isinstance(item, int | float) for item in value):
            if len(value) % 4:
                raise ValueError("needs four numbers for each drop: x_min, y_min, x_max, y_max")
            return [value[start : start + 4] for start in range(0, len(value), 4)]
        return value

    @field_validator("stairs")
    @classmethod
    def _check_boxes(cls, boxes: tuple[Box, ...]) -> tuple[Box, ...]:
        for x_min, y_min, x_max, y_max in boxes:
            if not (x_min < x_max and y_min < y_max and math.isfinite(x_min + y_min + x_max + y_max)):
                raise ValueError("each drop is x_min, y_min, x_max, y_max, with each minimum below its maximum")
        return boxes
