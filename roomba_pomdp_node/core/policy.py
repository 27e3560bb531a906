"""What every policy is told, and what it tells."""

from __future__ import annotations

from enum import Enum
from typing import Any, NamedTuple, Protocol

from roomba_pomdp_node.core.controller import Command
from roomba_pomdp_node.core.particles import ParticleFilter

STOP: Command = (0.0, 0.0)


class Reading(NamedTuple):
    """What the robot sensed at the end of a step."""

    bumped: bool
    odom: tuple[float, float, float] | None = None  # x, y and heading, in any fixed frame
    cliff: bool = False
    lidar: float | None = None  # metres to the wall ahead, for the report's lidar method


class Mode(Enum):
    """What is driving, or why nothing is."""

    SEARCH = "searching for its pose"
    CONTROLLER = "following the path"
    SCRIPT = "following a script"
    RETREAT = "backing away from a drop"
    ARRIVED = "arrived"
    AMBIGUOUS = "cannot tell where it is: several places on the map feel the same"
    CUT_OFF = "no path leads from where it is to the goal"
    STRANDED = "cannot get clear of a drop; move the robot by hand"

    @property
    def final(self) -> bool:
        return self in (Mode.ARRIVED, Mode.AMBIGUOUS, Mode.CUT_OFF, Mode.STRANDED)


class Policy(Protocol):
    mode: Mode

    @property
    def belief(self) -> ParticleFilter[Any]: ...
    def act(self) -> Command: ...
    def observe(self, reading: Reading) -> None: ...
