"""Goes home when the battery is low or the working day is over, docks, charges, and sets out again."""

import math
from collections import Counter
from enum import Enum, auto

from sweeper_node.patrol.driving.actions import Dock, Pose, Request, State
from sweeper_node.patrol.driving.battery import Battery
from sweeper_node.patrol.driving.driver import Driver, Progress
from sweeper_node.patrol.settings import NodeSettings
from sweeper_node.patrol.status import Status, combined, error, ok, warn

DOCKING_SECONDS = 180.0
RETRY_SECONDS = 5.0
SETTLING_SECONDS = 10.0
POSE_WAIT = 30.0  # seconds after the start, for AMCL to take up a pose that was given on the dock
SLIP = 0.03  # a charge that falls this much on the dock is not being charged
HOPELESS = 3  # failures in a row


class Phase(Enum):
    OUT = auto()
    RETURNING = auto()
    DOCKING = auto()
    PARKED = auto()
    UNDOCKING = auto()


class Charging:
    """Without a `dock`, the robot parks at `home`. `dock_front` is where it last came off its dock, facing it."""

    def __init__(self, settings: NodeSettings, driver: Driver, dock: Dock | None, counts: Counter[str]) -> None:
        self.settings, self.battery = settings, Battery(settings)
        self.dock_front: Pose | None = None
        self._driver, self._dock, self._counts = driver, dock, counts
        self._phase = Phase.OUT
        self._start: Pose | None = None
        self._request: Request | None = None
        self._wants_out, self._may_undock = True, False
        self._needs_charge = self._may_be_plugged_in = self._has_just_undocked = False
        self._now = self._deadline = self._retry_at = self._settled_at = self._peak = 0.0
        self._failures, self._undocked_at = 0, -math.inf

    @property
    def home(self) -> Pose | None:
        return Pose(*self.settings.dock_pose) if self.settings.dock_pose else self.dock_front or self._start

    @property
    def is_at_dock(self) -> bool:
        """Here the base moves by itself, and needs neither a pose nor Nav2: a TurtleBot 4's lidar is off."""
        return self._phase not in (Phase.OUT, Phase.RETURNING)

    def update(self, now: float, pose: Pose | None, pose_age: float, way_back: float, is_working_time: bool) -> None:
        """Decide where the robot should be. `pose_age` and `way_back` are in seconds."""
        self._now = now
        if self.settings.dock != "none" and self.battery.reading is not None:
            is_low = self.battery.is_low(now, way_back)
            self._needs_charge = is_low or (self._needs_charge and not self.battery.is_charged(now))
        self._wants_out = is_working_time and not self._needs_charge
        self._may_undock = pose is not None or now > POSE_WAIT
        if not self.is_at_dock:
            self._phase = Phase.PARKED if self._is_docked() else Phase.OUT if self._wants_out else Phase.RETURNING
        # A pose from before the end of the undocking would put the dock in the wrong place, for good.
        if pose and not self.is_at_dock and now - pose_age >= self._undocked_at:
            self._note_home(pose)

    def step(self, way_back: float) -> Status | None:
        """Act on that. None while the robot is free to sweep."""
        if self.settings.dock != "none" and self.battery.reading is None:
            return self.battery.trouble(self._now)
        match self._phase:
            case Phase.OUT:
                return warn("waiting for a pose off the dock") if self._has_just_undocked else None
            case Phase.RETURNING:
                return self._return(way_back)
            case Phase.PARKED:
                self._driver.halt()
                return self._wait_on_dock() if self._dock else self._wait_for_owner()
        return self._use_dock()

    def trouble(self) -> Status | None:
        knows_dock = self.settings.dock_pose or self.dock_front or self.is_at_dock or self._has_just_undocked
        if self._dock and not knows_dock and self.battery.reading is not None:
            return warn("the dock's place is unknown: set dock_pose, or start the robot on its dock")
        return None if self.battery.reading is None else self.battery.trouble(self._now)

    def unplugged(self) -> None:
        self._may_be_plugged_in = False

    def interrupt(self) -> None:
        """Stop any docking or undocking; it starts afresh with the next step."""
        if self._dock and self._request:
            self._dock.cancel()
            self._request = None

    def _is_docked(self) -> bool | None:
        """None also just after docking or undocking, when the base's word may lag."""
        return self._dock.is_docked() if self._dock and self._now >= self._settled_at else None

    def _note_home(self, pose: Pose) -> None:
        if self._has_just_undocked:
            # A Create 3 ends its undocking with a half turn.
            turn = math.pi if self.settings.dock == "create3" else 0.0
            self.dock_front = pose._replace(heading=math.remainder(pose.heading + turn, math.tau))
        self._start, self._has_just_undocked = self._start or pose, False

    def _return(self, way_back: float) -> Status:
        if self.home and self._driver.go(self.home, way_back) is Progress.ARRIVED:
            self._phase = Phase.DOCKING if self._dock else Phase.PARKED
            self._may_be_plugged_in = self.settings.dock == "manual"
        reason = "the battery is low" if self._needs_charge else "working hours are over"
        return combined(ok(f"returning: {reason}"), self._driver.trouble, self._dock_trouble("docking"))

    def _wait_for_owner(self) -> Status:
        self._may_be_plugged_in |= self._needs_charge
        if self._may_be_plugged_in:
            return warn("parked: charge the robot, unplug it and call resume")
        self._phase = Phase.OUT if self._wants_out else Phase.PARKED
        return ok("outside working hours")

    def _wait_on_dock(self) -> Status:
        charge = self.battery.reading or 0.0
        self._peak = max(self._peak, charge)
        if self._is_docked() is False:  # knocked off, or carried away
            self._phase = Phase.OUT
        elif self._wants_out:
            self._phase = Phase.UNDOCKING if self._may_undock else Phase.PARKED
        elif charge < min(self._peak, self.settings.battery_resume) - SLIP:  # back off, to dock again
            self._counts["docking_failures"] += 1
            self._phase = Phase.UNDOCKING
        return ok("charging" if self._needs_charge or self._wants_out else "outside working hours")

    def _use_dock(self) -> Status:
        assert self._dock is not None
        is_docking = self._phase is Phase.DOCKING
        if self._request is None:
            if self._now >= self._retry_at:
                self._request = self._dock.dock() if is_docking else self._dock.undock()
                self._deadline = self._now + DOCKING_SECONDS
        elif self._request.state is not State.RUNNING or self._now > self._deadline:
            # Either action fails if the robot is already where it should be.
            succeeded = self._request.state is State.SUCCEEDED or self._dock.is_docked() == is_docking
            self.interrupt()
            self._conclude(is_docking, succeeded)
        name = "docking" if is_docking else "undocking"
        return self._dock_trouble(name) or ok(name)

    def _conclude(self, was_docking: bool, succeeded: bool) -> None:
        if succeeded:
            self._phase = Phase.PARKED if was_docking else Phase.OUT
            self._failures, self._peak, self._settled_at = 0, 0.0, self._now + SETTLING_SECONDS
            self._has_just_undocked, self._undocked_at = not was_docking, -math.inf if was_docking else self._now
        else:
            self._phase = Phase.RETURNING if was_docking else Phase.UNDOCKING
            self._failures, self._retry_at = self._failures + 1, self._now + RETRY_SECONDS
            self._counts["docking_failures"] += 1

    def _dock_trouble(self, name: str) -> Status | None:
        if not self._failures:
            return None
        return (warn if self._failures < HOPELESS else error)(f"{name} failed; trying again")
