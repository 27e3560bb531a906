"""A base's preset, from config/bases or from a user's file."""

from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from roomba_pomdp_node.pilot.settings import BaseName
from roomba_pomdp_node.settings import HomingSettings
from sweeper_common.assets import asset
from sweeper_common.errors import InputError
from sweeper_common.settings import Settings, read_yaml, suggestion, validate
from sweeper_node.patrol.settings import NodeSettings

MEAN_SPEED = 0.88  # of the top speed, along the shortest path; measured on Nav2 with config/nav2.yaml
QUICKEST_TURN = 1.5  # rad/s; a lidar's scans smear above this


class Topics(Settings):
    cmd_vel: str = "cmd_vel"
    scan: str = "scan"
    odom: str = "odom"
    battery_state: str = "battery_state"


class Base(Settings):
    description: str = Field(description="The robot, in words.")
    robot_radius: float = Field(gt=0, le=2, description="Metres.")
    max_speed: float = Field(ge=0.05, le=5, description="The speed at which Nav2 drives it, m/s.")
    max_turn_rate: float = Field(ge=0.1, le=20, description="rad/s.")
    stamped_since: str = Field("", description="The first ROS distribution on which it takes TwistStamped, if any.")
    bumper: BaseName | None = Field(None, description="The escape node's `base`. None if it has no bumper.")
    topics: Topics = Field(Topics(), description="Its names for these topics.")
    sweeper: dict[str, Any] = Field({}, description="Further parameters of sweeper_node.")

    @field_validator("bumper", mode="before")
    @classmethod
    def _in_any_case(cls, name: Any) -> Any:
        return name.lower() if isinstance(name, str) else name

    @property
    def turn_rate(self) -> float:
        return min(self.max_turn_rate, QUICKEST_TURN)

    def is_stamped(self, distribution: str) -> bool:
        """Distributions are named in alphabetical order."""
        return bool(self.stamped_since) and distribution >= self.stamped_since.lower()

    def sweeper_parameters(self) -> dict[str, Any]:
        speed = round(MEAN_SPEED * self.max_speed, 3)
        own = {key.lower(): value for key, value in self.sweeper.items()}
        return {"robot_radius": self.robot_radius, "speed": speed, "turn_rate": self.turn_rate, **own}

    def escape_parameters(self) -> dict[str, float]:
        """The escape node meets walls at its `speed`, so a fast base gains none."""
        speed = min(self.max_speed, HomingSettings().speed)
        return {"robot_radius": self.robot_radius, "speed": speed, "turn_rate": self.turn_rate}


def load_base(name: str) -> Base:
    """`name` is a shipped preset's, or a path."""
    shipped = {path.stem: path for path in asset("config/bases").glob("*.yaml")}
    path = shipped.get(name.lower(), Path(name).expanduser())
    if not path.suffix:
        raise InputError(f"unknown base '{name}'; {suggestion(name, shipped)}")
    base = validate(Base, read_yaml(path), path)
    validate(NodeSettings, base.sweeper_parameters(), f"{path}: sweeper")
    return base
