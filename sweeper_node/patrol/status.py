"""What the patrol tells its owner."""

from enum import IntEnum
from typing import NamedTuple


class Level(IntEnum):
    """As in diagnostic_msgs/DiagnosticStatus."""

    OK = 0
    WARN = 1
    ERROR = 2


class Status(NamedTuple):
    level: Level
    message: str


def ok(message: str) -> Status:
    return Status(Level.OK, message)


def warn(message: str) -> Status:
    return Status(Level.WARN, message)


def error(message: str) -> Status:
    return Status(Level.ERROR, message)


def combined(*statuses: Status | None) -> Status:
    """The worst level, with every message."""
    present = [status for status in statuses if status]
    return Status(max(status.level for status in present), "; ".join(status.message for status in present))


class Notice:
    """Keeps a passing fault in the diagnostics for long enough to be read."""

    SECONDS = 5.0

    def __init__(self) -> None:
        self._status: Status | None = None
        self._until = 0.0

    def post(self, now: float, message: str) -> None:
        self._status, self._until = warn(message), now + self.SECONDS

    def read(self, now: float) -> Status | None:
        return self._status if now < self._until else None
