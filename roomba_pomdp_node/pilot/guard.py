"""Safety outside the search: every command passes through here, at the control rate."""

from __future__ import annotations

import math
from collections.abc import Hashable
from enum import Enum

from roomba_pomdp_node.core.controller import Command
from roomba_pomdp_node.core.policy import STOP
from roomba_pomdp_node.homing.localiser import Odometry, motion_between
from roomba_pomdp_node.pilot.settings import NodeSettings

CONTROL_PERIOD = 0.05  # s
ODOMETRY_JUMP = 1.0  # m between two messages: the odometry was reset
BRAKING_SECONDS = 2 * CONTROL_PERIOD  # of reverse that may still happen after it is refused


class Hazard(Enum):
    BUMP = "bump"
    CLIFF = "cliff"
    LIFTED = "lifted"
    BACKUP_LIMIT = "backup limit"


class Guard:
    """Holds what the base has reported. Times are seconds on the node's clock, at reception."""

    def __init__(self, settings: NodeSettings) -> None:
        self.settings = settings
        self.odometry: Odometry | None = None
        self.displaced = False  # lifted, or odometry jumped; whoever acts on it clears it
        self._heard: dict[str, float] = {}
        self._until: dict[Hazard, dict[Hashable, float]] = {hazard: {} for hazard in Hazard}
        self._unread: set[Hazard] = set()  # met while driving, and not yet passed to the decision
        self._behind = 0.0  # metres that it may reverse
        self._advancing = False

    def expect(self, topic: str) -> None:
        """This topic is periodic, so the robot may not move unless it is heard."""
        self._heard.setdefault(topic, -math.inf)

    def hear(self, topic: str, now: float) -> None:
        self._heard[topic] = now

    def silent_topic(self, now: float) -> str | None:
        timeout = self.settings.sensor_timeout
        return next((topic for topic, time in self._heard.items() if abs(now - time) > timeout), None)

    def sense(self, hazard: Hazard, sensor: Hashable, active: bool, now: float, hold: float = math.inf) -> None:
        """`hold` is for sensors that never report a release: the hazard lapses that many seconds later."""
        if active and self._advancing and hazard is not Hazard.BACKUP_LIMIT and not self.active(hazard, now):
            self._unread.add(hazard)
        self._until[hazard][sensor] = now + hold if active else -math.inf
        if active and hazard in (Hazard.LIFTED, Hazard.BACKUP_LIMIT):
            self._behind = 0.0
            self.displaced |= hazard is Hazard.LIFTED

    def active(self, hazard: Hazard, now: float) -> bool:
        return any(now < until for until in self._until[hazard].values())

    def move(self, odometry: Odometry) -> None:
        forward, sideways, turn = motion_between(self.odometry or odometry, odometry)
        self.odometry = odometry
        if math.hypot(forward, sideways) > ODOMETRY_JUMP:
            self.displaced, self._behind = True, 0.0
        else:  # turning on the spot leaves unknown ground behind
            behind = self._behind + forward - abs(turn) * self.settings.robot_radius
            self._behind = min(max(behind, 0.0), self.settings.reverse_limit)

    @property
    def interrupted(self) -> bool:
        """It has met a hazard while driving forward, since the last reading."""
        return bool(self._unread)

    def take_reading(self, now: float) -> tuple[bool, bool]:
        """Whether it bumped and whether it met a drop. Either counts, however brief, if it was driving."""
        unread, self._unread = self._unread, set()
        bumped, cliff = (hazard in unread or self.active(hazard, now) for hazard in (Hazard.BUMP, Hazard.CLIFF))
        return bumped, cliff

    def permit(self, command: Command, now: float) -> Command:
        """The command itself, or STOP."""
        speed = command[0]
        blocked = self.interrupted or self.active(Hazard.CLIFF, now)
        unsafe = (
            self.silent_topic(now) is not None
            or self.active(Hazard.LIFTED, now)
            or (speed > 0.0 and blocked)
            or (speed < 0.0 and self._behind < -speed * BRAKING_SECONDS)
        )
        self._advancing = speed > 0.0 and not unsafe
        return STOP if unsafe else command
