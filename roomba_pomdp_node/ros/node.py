"""`roomba_pomdp_node`: translates between ROS and the pilot."""

from __future__ import annotations

import math
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped, Twist, TwistStamped, Vector3
from nav_msgs.msg import OccupancyGrid, Odometry
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from roomba_pomdp_node.core.controller import Command
from roomba_pomdp_node.core.policy import STOP
from roomba_pomdp_node.homing.site import site_of
from roomba_pomdp_node.pilot.guard import CONTROL_PERIOD
from roomba_pomdp_node.pilot.pilot import Pilot
from roomba_pomdp_node.pilot.settings import NODE_NAME, NodeSettings
from roomba_pomdp_node.ros import bases
from roomba_pomdp_node.ros.outputs import Outputs
from sweeper_common.errors import InputError
from sweeper_common.maps import load_map
from sweeper_common.ros import qos
from sweeper_common.ros.diagnostics import Diagnostics
from sweeper_common.ros.messages import from_occupancy_grid, from_pose, to_header
from sweeper_common.ros.node import SettingsNode, run_node

REPORT_PERIOD = 0.5  # s
CLOSING_STOPS = 10  # zero commands after a trip; then the topic is left to others
FAREWELL_SPINS = 6  # on the way out, zero is sent this often, in case one is lost


class RoombaPomdpNode(SettingsNode[NodeSettings]):
    def __init__(self) -> None:
        super().__init__(NODE_NAME, NodeSettings)
        settings = self.settings
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._pilot = Pilot(settings, self._worker)
        self._guard = self._pilot.guard
        self._outputs, self._diagnostics = Outputs(self, settings), Diagnostics(self)
        self._odom_frame, self._stops_owed, self._farewells = "", 0, FAREWELL_SPINS

        self._stamped = bases.wants_stamped_velocity(settings)
        self._base_frame = "base_link"
        self._velocity = self.create_publisher(
            TwistStamped if self._stamped else Twist, bases.velocity_topic(settings), 1
        )
        self._driving, self._was_driving = self.create_publisher(Bool, "~/driving", qos.latched()), settings.autostart
        self._driving.publish(Bool(data=self._was_driving))
        self._listen_to_base()
        if settings.map:
            floor_map = load_map(settings.map)
            if settings.goal:  # a bad goal in the parameters is refused at once
                site = site_of(floor_map, settings.stairs, settings.robot_radius)
                site.parking_place(settings.goal, settings.goal_tolerance)
            self._pilot.set_map(floor_map)
        else:
            self.create_subscription(OccupancyGrid, "map", self._on_map, qos.latched())
        self.create_subscription(PoseStamped, "goal_pose", self._on_goal, 1)
        self.create_service(Trigger, "~/start", self._on_start)
        self.create_service(Trigger, "~/stop", self._on_stop)
        self._timer = self.create_timer(CONTROL_PERIOD, self._control)
        self.create_timer(REPORT_PERIOD, self._report)

    def stop(self) -> None:
        self._timer.cancel()
        self._pilot.stop()
        self._send(STOP)
        self._announce(driving=False)
        self._worker.shutdown(wait=False, cancel_futures=True)

    def has_stopped(self) -> bool:
        self._send(STOP)
        self._farewells -= 1
        return self._farewells <= 0

    def _listen_to_base(self) -> None:
        self._odom_topic = self.create_subscription(Odometry, "odom", self._on_odometry, qos.best_effort(1)).topic_name
        self._guard.expect(self._odom_topic)
        self._event_topics = []
        for source in bases.sources_of(self.settings):
            topic = self.resolve_topic_name(source.topic)
            # A lost edge would never be repeated, so events are taken reliably.
            profile = 30 if source.topic.startswith("events/") else qos.best_effort()
            self.create_subscription(
                source.message_type(), source.topic, partial(self._on_sensor, source, topic), profile
            )
            if source.required:
                self._guard.expect(topic)
                self._event_topics += [] if source.periodic else [topic]

    def _on_odometry(self, message: Odometry) -> None:
        pose = from_pose(message.pose.pose)
        if math.isfinite(sum(pose)):
            self._guard.hear(self._odom_topic, self.now())
            self._guard.move(pose)
            self._odom_frame, self._base_frame = message.header.frame_id, message.child_frame_id

    def _on_sensor(self, source: bases.Source, topic: str, message: Any) -> None:
        now, was_interrupted = self.now(), self._guard.interrupted
        if source.periodic:
            self._guard.hear(topic, now)
        for hazard, sensor, active in source.read(message):
            self._guard.sense(hazard, sensor, active, now, source.hold)
        if self._guard.interrupted and not was_interrupted:
            self._send(STOP)

    def _on_map(self, message: OccupancyGrid) -> None:
        try:
            self._pilot.set_map(from_occupancy_grid(message))
        except InputError as error:
            self.get_logger().warning(f"ignored a map: {error}")

    def _on_goal(self, message: PoseStamped) -> None:
        frame, wanted = message.header.frame_id.lstrip("/"), self.settings.global_frame
        if frame in ("", wanted):
            self._pilot.set_goal((message.pose.position.x, message.pose.position.y))
        else:
            self.get_logger().warning(f"ignored a goal in the frame '{frame}'; set RViz's fixed frame to '{wanted}'")

    def _on_start(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        refusal = self._pilot.start()
        response.success, response.message = refusal is None, refusal or self._pilot.status(self.now()).message
        return response

    def _on_stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._pilot.stop()
        self._send(STOP)
        response.success, response.message = True, "stopped"
        return response

    def _control(self) -> None:
        now, pilot, before = self.now(), self._pilot, self._pilot.decision
        for topic in self._event_topics:  # silence is normal there, so all that can be checked is the publisher
            if self.count_publishers(topic):
                self._guard.hear(topic, now)
        command = pilot.tick(now)
        self._stops_owed = CLOSING_STOPS if pilot.running else self._stops_owed - 1
        self._announce(driving=self._stops_owed > 0)
        if self._stops_owed > 0:
            self._send(command)
        if pilot.decision and pilot.decision is not before:
            self._outputs.hand_over(pilot.decision, now)

    def _announce(self, driving: bool) -> None:
        """A sweeper on the same robot stands still while this node drives."""
        if driving != self._was_driving:
            self._was_driving = driving
            self._driving.publish(Bool(data=driving))

    def _send(self, command: Command) -> None:
        twist = Twist(linear=Vector3(x=float(command[0])), angular=Vector3(z=float(command[1])))
        stamped = self._stamped and TwistStamped(header=to_header(self._base_frame, self.now()), twist=twist)
        self._velocity.publish(stamped or twist)

    def _report(self) -> None:
        now, pilot, decision = self.now(), self._pilot, self._pilot.decision
        status = pilot.status(now)
        values: dict[str, object] = {"goal": pilot.goal, "arrived": status.message == "arrived"}
        if decision:
            values |= {"confidence": round(decision.confidence, 4), "recoveries": decision.recoveries}
        self._diagnostics.publish(*status, values)
        self._outputs.publish(decision, pilot.goal, self._odom_frame, now)


def main() -> None:
    run_node(RoombaPomdpNode)
    # The robot is stopped and nothing needs saving. Python would wait for the worker, which may compile for a minute.
    os._exit(0)


if __name__ == "__main__":
    main()
