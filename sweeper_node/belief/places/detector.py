"""Learns the detector's faults from its own reports: how far off they are, and how late."""

import math

import numpy as np

from sweeper_common.floor import Floor

MEMORY = 300  # detections
MOST_SCATTER = 0.25  # of the sensor's range
PROMPT = 0.5  # seconds by which even a good detector is late, on average, once a place is in sight


class Detector:
    """It is taken to be perfect until it shows otherwise."""

    def __init__(self, floor: Floor) -> None:
        self.floor, self.robot = floor, floor.robot
        self.visit = self.robot.sensor_range / self.robot.speed  # seconds of looks that count as one
        self._overshoots, self._delays = self.tallies = np.array([[0.0, 5.0], [0.0, 5.0]])  # fading sums and counts
        self.refit()

    def note_distance(self, metres: float) -> None:
        """Most events are found as they come into range, so a report from beyond it shows how far off reports are."""
        beyond = metres - self.robot.sensor_range - self.floor.grid.resolution
        self._overshoots += np.array([min(max(beyond, 0), 1) ** 2, 1]) - self._overshoots / MEMORY
        self.refit()

    def note_delay(self, seconds: float) -> None:
        """How far into a visit an event was reported that had probably been there from its start."""
        self._delays += np.array([seconds, 1]) - self._delays / MEMORY
        self.refit()

    def refit(self) -> None:
        overshoot, delay = (self.tallies[:, 0] / self.tallies[:, 1]).tolist()
        lag, sure = max(delay - PROMPT, 0), self.floor.sure_sensor.reach
        # The standard deviation of a position, in metres. About a sixth of its variance shows as overshoot.
        self.scatter: float = min(math.sqrt(6 * overshoot), MOST_SCATTER * self.robot.sensor_range)
        # The share of waiting events that one look finds. Visits end, so the longest delays were never seen.
        self.thoroughness: float = 1 / (1 + lag / max(1 - 2 * lag / self.visit, 0.2))
        # How near a route must pass, in cells, to keep an event in sight for long enough.
        self.reach: float = max(sure - lag * self.robot.speed / self.floor.grid.resolution, sure / 2)
