"""What the patrol needs from the robot's action servers. It polls them, and never waits."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Protocol

from sweeper_common.arrays import Point


class Pose(NamedTuple):
    """Metres and radians, in the global frame."""

    x: float
    y: float
    heading: float

    @property
    def point(self) -> Point:
        return self.x, self.y


class State(Enum):
    RUNNING = auto()
    REJECTED = auto()
    SUCCEEDED = auto()
    ABORTED = auto()
    CANCELED = auto()


@dataclass
class Request:
    """One goal sent to a server. Its adapter fills in the replies as they come."""

    state: State = State.RUNNING
    error_code: int = 0
    replies: int = 0  # the acceptance, and each feedback message


class Navigator(Protocol):
    def is_ready(self) -> bool: ...

    def has_foreign_goal(self) -> bool:
        """Is the server working on a goal that someone else sent?"""

    def send(self, goal: Pose) -> Request: ...

    def cancel(self) -> None:
        """Cancel every unfinished goal of ours."""


class Dock(Protocol):
    def is_docked(self) -> bool | None:
        """None if the base does not say, or has not said yet."""

    def dock(self) -> Request: ...

    def undock(self) -> Request: ...

    def cancel(self) -> None: ...
