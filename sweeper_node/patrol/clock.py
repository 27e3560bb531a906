"""Patrol time, which only runs forward, whatever ROS time does."""

import time

LEAP = 30.0  # seconds: a longer step between ticks is a clock being set, not time passing


class PatrolClock:
    """`now` is seconds of patrol, and `ros_time` the clock's last reading."""

    def __init__(self) -> None:
        self.now = 0.0
        self.ros_time = 0.0
        self._has_started = False

    @property
    def time_of_day(self) -> float:
        """Seconds since the local midnight."""
        local = time.localtime(self.ros_time)
        return 3600 * local.tm_hour + 60 * local.tm_min + local.tm_sec

    def advance(self, ros_time: float) -> str | None:
        """Take a reading. If the clock was set, patrol time stands still and the result says what happened."""
        step = ros_time - self.ros_time if self._has_started else 0.0
        self.ros_time, self._has_started = ros_time, True
        if step < 0:
            return "the clock went back"
        if step > LEAP:
            return "the clock leapt ahead"
        self.now += step
        return None
