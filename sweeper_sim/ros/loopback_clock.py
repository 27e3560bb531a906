"""A simulated clock for Nav2's loopback simulator, which has only the computer's."""

import time

from pydantic import Field
from rosgraph_msgs.msg import Clock
from tf2_msgs.msg import TFMessage

from sweeper_common.ros import qos
from sweeper_common.ros.messages import seconds, to_stamp
from sweeper_common.ros.node import SettingsNode, run_node
from sweeper_common.settings import Settings

STEP = 0.1  # the simulator's `update_duration` in config/nav2.yaml
PATIENCE = 0.5  # real seconds to wait for the simulator to take a step


class ClockSettings(Settings):
    real_time_factor: float = Field(1.0, gt=0, le=100, description="Simulated seconds per real second, at most.")


class LoopbackClock(SettingsNode[ClockSettings]):
    """Keeps in step with the simulator, which would move the robot too little if it missed a tick."""

    def __init__(self) -> None:
        super().__init__("loopback_clock", ClockSettings)
        self._steps = 0
        self._simulated: float | None = None  # until the simulator has a pose, and starts stepping
        self._ticked_at = time.monotonic()
        self._publisher = self.create_publisher(Clock, "/clock", 10)
        self.create_subscription(TFMessage, "tf", self._note_progress, qos.best_effort())
        self.create_timer(STEP / self.settings.real_time_factor, self._tick)

    def _note_progress(self, message: TFMessage) -> None:
        for link in message.transforms:
            if link.child_frame_id == "base_link":
                self._simulated = seconds(link.header.stamp) or None

    def _tick(self) -> None:
        is_behind = self._simulated is not None and self._simulated < (self._steps - 0.5) * STEP
        if is_behind and time.monotonic() - self._ticked_at < PATIENCE:
            return
        self._steps += 1
        self._ticked_at = time.monotonic()
        self._publisher.publish(Clock(clock=to_stamp(self._steps * STEP)))


def main() -> None:
    run_node(LoopbackClock)


if __name__ == "__main__":
    main()
