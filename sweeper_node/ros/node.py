"""`sweeper_node`: learns where things happen, and patrols there through Nav2."""

import time
from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import PointStamped, PoseStamped
from rclpy.clock import Clock, ClockType
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Bool, Float32
from std_srvs.srv import Trigger

from sweeper_common.arrays import Point
from sweeper_common.ros import qos
from sweeper_common.ros.diagnostics import Diagnostics
from sweeper_common.ros.messages import to_header, to_pose
from sweeper_common.ros.node import SettingsNode, run_node
from sweeper_common.ros.polling import gate_qos_warnings
from sweeper_common.ros.tf import TransformBuffer
from sweeper_node.patrol.driving.actions import Pose
from sweeper_node.patrol.patrol import Patrol
from sweeper_node.patrol.perception.doors import middle
from sweeper_node.patrol.settings import LIVE, NodeSettings
from sweeper_node.patrol.status import Status, warn
from sweeper_node.patrol.store import robot_directory
from sweeper_node.ros.actions import Nav2
from sweeper_node.ros.docks import make_dock
from sweeper_node.ros.map_topics import MapTopics
from sweeper_node.ros.pose_source import PoseSource
from sweeper_node.ros.sightings import Sightings
from sweeper_node.ros.topics import AnyType
from sweeper_node.ros.views import Views

HOUSEKEEPING_PERIOD = 0.5  # seconds by the computer's clock
STOPPED_CLOCK = 3.0  # seconds without a tick


class SweeperNode(SettingsNode[NodeSettings]):
    def __init__(self) -> None:
        super().__init__("sweeper_node", NodeSettings, LIVE)
        settings, simulated = self.settings, self.get_parameter("use_sim_time").value
        directory = robot_directory(settings.state_directory, self.get_fully_qualified_name(), simulated=simulated)
        self._nav2, self._dock = Nav2(self, settings.global_frame), make_dock(self, settings)
        self._patrol = patrol = Patrol(settings, self._nav2, self._dock, directory if settings.remember else None)

        self._transforms = TransformBuffer(self)
        self._poses = PoseSource(self, patrol, self._transforms)
        self._sightings = Sightings(self, patrol, self._transforms)
        self._maps = MapTopics(self, patrol)
        self._topics = self._sightings.topics
        if settings.dock != "none":
            self._topics.append(
                AnyType(self, "battery_state", dict.fromkeys((BatteryState, Float32), self._on_battery))
            )

        self._escape = self.create_subscription(Bool, "roomba_pomdp_node/driving", self._on_escape, qos.latched())

        self._diagnostics, self._views = Diagnostics(self), Views(self)
        self._events = self.create_publisher(PointStamped, "~/events", 1000)
        self._tasks = self.create_publisher(PointStamped, "~/task", 10)
        self._goals = self.create_publisher(PoseStamped, "~/goal", qos.latched())
        self._last_goal: Pose | None = None
        self._last_task: Point | None = None
        self._serve("~/pause", patrol.pause)
        self._serve("~/resume", patrol.resume)
        self._serve("~/task_done", patrol.chores.finish)

        self._qos_warnings = gate_qos_warnings(self)
        self._ticked_at, self._report_due = time.monotonic(), 0.0
        # A timer on the computer's own clock would sleep through the gap when NTP sets that back.
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(1 / settings.update_rate, self._tick, clock=self.get_clock() if simulated else steady)
        self.create_timer(HOUSEKEEPING_PERIOD, self._keep_house, clock=steady)

    def settings_changed(self) -> None:
        self._patrol.configure(self.settings)

    def stop(self) -> None:
        self._patrol.finish()

    def has_stopped(self) -> bool:
        self._nav2.listen()
        return self._patrol.save() and self._nav2.is_idle() and (self._dock is None or self._dock.is_idle())

    def _tick(self) -> None:
        patrol, ros_time, before = self._patrol, self.now(), self._patrol.status
        self._ticked_at, self._qos_warnings.is_open = time.monotonic(), False
        patrol.set_time(ros_time)
        for topic in self._topics:
            topic.read()
        self._sightings.deliver()
        self._nav2.listen()
        events = patrol.tick(self._poses.fix(ros_time))
        self._publish(events)
        if patrol.status != before or patrol.clock.now >= self._report_due:
            self._report_due = patrol.clock.now + self.settings.diagnostic_period
            self._report(patrol.status)

    def _publish(self, events: list[Point]) -> None:
        patrol = self._patrol
        header = to_header(self.settings.global_frame, patrol.clock.ros_time)
        goal, task = patrol.sweeping.goal, patrol.chores.waiting_at
        for event in events:
            self._events.publish(PointStamped(header=header, point=to_pose(*event).position))
        if goal and goal is not self._last_goal:
            self._goals.publish(PoseStamped(header=header, pose=to_pose(*goal)))
        if task and task is not self._last_task:
            self._tasks.publish(PointStamped(header=header, point=to_pose(*task).position))
        self._last_goal, self._last_task = goal, task
        self._views.events.extend(events)
        if plan := patrol.planner.plan:
            self._views.publish(patrol.clock.now, header, plan.sweeper, goal)

    def _report(self, status: Status) -> None:
        patrol = self._patrol
        values: dict[str, object] = {topic.topic: topic.found or "no publisher" for topic in self._topics}
        values |= {**patrol.counts, "dropped_transforms": self._transforms.dropped, "busy": patrol.is_busy}
        if patrol.charging.battery.reading is not None:
            values["battery"] = round(patrol.charging.battery.reading, 2)
        for door in patrol.senses.doors.known:
            values["door at {:.1f}, {:.1f}".format(*middle(door.sides))] = f"open {door.open_share:.0%} of the time"
        self._diagnostics.publish(status.level, status.message, values)

    def _keep_house(self) -> None:
        """What must go on while ROS time stands still."""
        self._qos_warnings.is_open = True
        self._maps.poll()
        self._patrol.is_escaping &= self.count_publishers(self._escape.topic_name) > 0
        for topic in self._topics:
            topic.poll()
            if topic.found and not topic.is_readable:
                self._patrol.notice.post(self._patrol.clock.now, f"cannot read {topic.topic}: it is {topic.found}")
        if time.monotonic() - self._ticked_at > STOPPED_CLOCK:
            self._report(warn("the clock stands still: use_sim_time is set, but /clock is paused or missing"))

    def _on_escape(self, is_driving: Bool) -> None:
        self._patrol.is_escaping = is_driving.data

    def _on_battery(self, message: BatteryState | Float32) -> None:
        value = message.data if isinstance(message, Float32) else message.percentage
        self._patrol.charging.battery.report(self._patrol.clock.now, value)

    def _serve(self, name: str, action: Callable[[], bool]) -> None:
        def answer(_: Any, response: Trigger.Response) -> Trigger.Response:
            response.success = action()
            return response

        self.create_service(Trigger, name, answer)


def main() -> None:
    run_node(SweeperNode)


if __name__ == "__main__":
    main()
