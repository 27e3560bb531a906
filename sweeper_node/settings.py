"""The sweeper's settings."""

from typing import Annotated, Literal

from pydantic import Field, FiniteFloat, field_validator

from sweeper_common.floor import RobotSettings
from sweeper_node.belief.importance import Zone

MOST_WEIGHT = 1000
Weight = Annotated[float, Field(ge=0, le=MOST_WEIGHT)]


class SweeperSettings(RobotSettings):
    policy: Literal["deep_r", "planner", "dps_max", "adt_greedy", "coverage"] = Field(
        "deep_r",
        description="deep_r is the trained network, planner the same beliefs without it, "
        "dps_max a network that you train for one map; the rest are baselines.",
    )
    model: str = Field("", description="An ONNX file from `sweeper train`. Empty means the shipped one of deep_r.")
    max_revisit: float = Field(
        0.0,
        ge=0,
        description="Every place is seen again within this many seconds. "
        "0 is eight coverage laps, and .inf is no limit.",
    )
    zones: tuple[tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat, Weight], ...] = Field(
        (),
        max_length=1000,
        description="[[x_min, y_min, x_max, y_max, weight], ...]. An event in a box counts as that many; "
        "elsewhere as one. Later boxes win.",
    )
    daily_rhythms: bool = Field(True, description="Learn which places are busy at which times of day.")
    seed: int = Field(0, ge=0, description="The same seed and observations give the same goals.")

    @field_validator("zones")
    @classmethod
    def _check_corners(cls, zones: tuple[Zone, ...]) -> tuple[Zone, ...]:
        if any(x_min >= x_max or y_min >= y_max for x_min, y_min, x_max, y_max, _ in zones):
            raise ValueError("each zone should be [x_min, y_min, x_max, y_max, weight], with each min below its max")
        return zones
