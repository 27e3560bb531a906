"""The sweeper's settings."""

from typing import Literal

from pydantic import Field

from sweeper_common.floor import RobotSettings


class SweeperSettings(RobotSettings):
    policy: Literal["deep_r", "planner", "adt_greedy", "coverage"] = Field(
        "deep_r",
        description="deep_r is the trained network, planner the same beliefs without it; the rest are baselines.",
    )
    model: str = Field("", description="An ONNX file from `sweeper train`. Empty means the shipped network.")
    max_revisit: float = Field(
        0.0,
        ge=0,
        description="Every place is seen again within this many seconds. "
        "0 is eight coverage laps, and .inf is no limit.",
    )
    seed: int = Field(0, ge=0, description="The same seed and observations give the same goals.")
