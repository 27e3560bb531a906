"""How much charge is left."""

import math

from sweeper_node.patrol.settings import NodeSettings
from sweeper_node.patrol.status import Status, error, warn

SILENCE = 60.0  # seconds; the Create 3 reports every five
DETOUR = 2.0  # the way back may take this many times longer than planned


class Battery:
    """Between readings, and if they stop, the charge is taken to drain as it does when driving."""

    def __init__(self, settings: NodeSettings) -> None:
        self.settings = settings
        self.reading: float | None = None  # from 0 to 1
        self._read_at = 0.0
        self._is_off_scale = False

    def report(self, now: float, value: float) -> None:
        share = value / self.settings.battery_scale
        self._is_off_scale = share > 1.5  # a TurtleBot 3 on mains reads a little over full
        if math.isfinite(share) and not self._is_off_scale:
            self.reading, self._read_at = min(max(share, 0.0), 1.0), now

    def is_low(self, now: float, way_back: float) -> bool:
        """Would the robot dip into its reserve if it stayed out any longer? `way_back` is in seconds."""
        drain = (now - self._read_at + DETOUR * way_back) / self.settings.battery_runtime
        return (self.reading or 0.0) - drain <= self.settings.battery_reserve

    def is_charged(self, now: float) -> bool:
        return now - self._read_at < SILENCE and (self.reading or 0.0) >= self.settings.battery_resume

    def trouble(self, now: float) -> Status | None:
        if self._is_off_scale:
            return error("the battery reads far over full; set battery_scale to 100")
        if self.reading is None:
            return warn("waiting for battery_state")
        return warn("battery_state has gone silent") if now - self._read_at > SILENCE else None
