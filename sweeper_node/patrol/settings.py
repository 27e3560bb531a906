"""The sweeper node's parameters: the sweeper's own, and those of a deployment."""

import contextlib
import os
import re
from typing import Annotated, Literal

import yaml
from pydantic import AfterValidator, Field, FiniteFloat, field_validator, model_validator

from sweeper_node.settings import SweeperSettings, Weight

UserPath = Annotated[str, AfterValidator(os.path.expanduser)]
Frame = Annotated[str, AfterValidator(lambda name: name.lstrip("/"))]
Coordinate = Annotated[float, Field(ge=-1e7, le=1e7)]
HOURS = re.compile(r"([01]?\d|2[0-4]):([0-5]\d) *- *([01]?\d|2[0-4]):([0-5]\d)")

# These take effect at once. The rest shape the floor model or the node's connections.
LIVE = frozenset(
    {
        "battery_reserve",
        "battery_resume",
        "battery_runtime",
        "class_weights",
        "classes",
        "detector_timeout",
        "map_update_period",
        "merge_radius",
        "min_score",
        "patrol_area",
        "stall_timeout",
        "suggest_only",
        "task_timeout",
        "transform_tolerance",
        "wait_at",
        "working_hours",
        "yield_time",
    }
)


class NodeSettings(SweeperSettings):
    # A real base needs time to turn, and Nav2 stops 0.25 m short of a goal.
    turn_rate: float = Field(1.4, ge=0.05, description="Speed of a turn on the spot, rad/s.")
    goal_tolerance: float = Field(
        0.5, ge=0.3, le=5, description="The next goal is sent this many metres before arrival. Keep it above Nav2's."
    )

    global_frame: Frame = Field("map", min_length=1, description="The frame of the map and of goals.")
    robot_base_frame: Frame = Field("base_link", min_length=1, description="The robot's frame.")
    transform_tolerance: float = Field(3.0, gt=0, le=60, description="The robot stops on a pose older than this, s.")
    update_rate: float = Field(5.0, ge=1, le=50, description="How often the node checks on the robot, Hz.")
    diagnostic_period: float = Field(1.0, ge=0, le=60, description="Seconds between diagnostics; 0 is every check.")

    map_file: UserPath = Field("", description="The map's YAML file. Space that it leaves unmapped is never patrolled.")
    keepout_file: UserPath = Field("", description="A keepout mask's YAML file, obeyed beside the mask topic.")
    patrol_area: tuple[tuple[Coordinate, Coordinate], ...] = Field(
        (), max_length=1000, description="Goals stay inside this polygon, [[x, y], ...]. Empty is everywhere."
    )
    map_update_period: float = Field(5.0, ge=0, le=3600, description="Least seconds between uses of a new costmap.")

    start_paused: bool = Field(False, description="Stand still until ~/resume is called.")
    suggest_only: bool = Field(False, description="Publish goals on ~/goal, but never drive.")
    stall_timeout: float = Field(45.0, ge=5, le=3600, description="A goal is given up after this long standing, s.")
    yield_time: float = Field(5.0, ge=1, le=86_400, description="Seconds to wait after an operator's goal has ended.")
    wait_at: Literal["none", "event", "goal"] = Field(
        "none", description="Drive to each event, or stop at each goal, and wait there for ~/task_done."
    )
    task_timeout: float = Field(60.0, gt=0, le=86_400, description="The longest wait for ~/task_done, seconds.")

    classes: tuple[str, ...] = Field((), description="Only detections of these classes count. Empty is all.")
    class_weights: dict[str, Weight] = Field(
        {}, description="{class: weight, ...}. An event of a class counts as that many; other classes count as one."
    )
    min_score: float = Field(0.0, ge=0, le=100, description="Only detections with at least this score count.")
    merge_radius: float = Field(
        0.45, ge=0, le=10, description="Detections this near a known object repeat it, metres. 0: each one is an event."
    )
    detector_timeout: float = Field(
        3.0,
        gt=0,
        le=3600,
        description="Seconds of silence after which an object in view is gone, or the detector down.",
    )

    dock: Literal["none", "manual", "nav2", "create3", "create2", "kobuki"] = Field(
        "none", description="How to charge. none ignores the battery; manual drives home and waits to be plugged in."
    )
    dock_pose: tuple[FiniteFloat, ...] = Field(
        (), description="[x, y, yaw] from which the robot docks. Empty is where it last undocked, or else started."
    )
    dock_id: str = Field("home_dock", description="The dock's name in Nav2's docking server.")
    battery_scale: float = Field(1.0, gt=0, le=1000, description="What the base reports when full: 1 or 100.")
    battery_runtime: float = Field(5400.0, ge=60, le=1e6, description="Seconds of driving on a full battery.")
    battery_reserve: float = Field(0.15, ge=0, le=0.9, description="The share of charge to have left at the dock.")
    battery_resume: float = Field(0.9, gt=0, le=1, description="The share of charge at which sweeping resumes.")
    working_hours: str = Field("", description="Local times such as 08:00-18:00 or 22:00-06:00. Empty is always.")

    remember: bool = Field(True, description="Keep what was learned, and a log of each shift, across restarts.")
    state_directory: UserPath = Field("", description="Where to keep them. Empty is continual_sweeper in ROS_HOME.")
    save_period: float = Field(45.0, ge=1, le=86_400, description="Seconds between saves.")

    @field_validator("classes", mode="before")
    @classmethod
    def _as_names(cls, classes: object) -> object:
        """Many detectors number their classes, and one class is easily written without brackets."""
        listed = classes if isinstance(classes, list | tuple) else [classes]
        return [str(name).lower() for name in listed if name != ""]

    @field_validator("class_weights", mode="before")
    @classmethod
    def _by_name(cls, weights: object) -> object:
        """A ROS parameter cannot hold a mapping, so it may come as text."""
        with contextlib.suppress(yaml.YAMLError):
            weights = yaml.safe_load(weights) if isinstance(weights, str) else weights
        if not isinstance(weights, dict):
            raise ValueError("should be like {litter: 2, spill: 10}")
        return {str(name).lower(): weight for name, weight in weights.items()}

    @model_validator(mode="after")
    def _check_together(self) -> "NodeSettings":
        if 0 < len(self.patrol_area) < 3:
            raise ValueError("'patrol_area' needs three corners or more")
        if len(self.dock_pose) not in (0, 3):
            raise ValueError("'dock_pose' should be [x, y, yaw]")
        if self.battery_resume < self.battery_reserve + 0.1:
            raise ValueError("'battery_resume' should be at least 0.1 above 'battery_reserve'")
        if self.working_hours and not HOURS.fullmatch(self.working_hours):
            raise ValueError(f"'working_hours' is {self.working_hours!r}; write it like 08:00-18:00")
        return self

    def is_working_time(self, time_of_day: float) -> bool:
        """`time_of_day` is in seconds."""
        if not (match := HOURS.fullmatch(self.working_hours)):
            return True
        from_hour, from_minute, to_hour, to_minute = map(int, match.groups())
        start, end, day = 60 * from_hour + from_minute, 60 * to_hour + to_minute, 24 * 60
        return (time_of_day // 60 - start) % day < ((end - start) % day or day)
