"""The real node in front of a simulated base, on a clock that the test advances one control period at a time."""

import contextlib
import math
import os
import sys

import numpy as np
from create_msgs.msg import Bumper, Cliff
from diagnostic_msgs.msg import DiagnosticArray
from escape import floors
from gazebo_msgs.msg import ContactsState, ContactState
from geometry_msgs.msg import Twist, TwistStamped
from irobot_create_msgs.msg import HazardDetection, HazardDetectionVector
from kobuki_ros_interfaces.msg import BumperEvent, CliffEvent, WheelDropEvent
from nav_msgs.msg import Odometry
from ros_gz_interfaces.msg import Contact, Contacts
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Empty
from std_srvs.srv import Trigger
from support.processes import wait_for

from roomba_pomdp_node.homing.site import site_of
from sweeper_common.ros import qos
from sweeper_common.ros.messages import to_header, to_pose, to_stamp
from sweeper_sim.escape.base import BUILDS, SimulatedBase

NODE = "roomba_pomdp_node.ros.node"
PERIOD = 0.05


def create3(bump, cliff, lifted):
    present = {HazardDetection.BUMP: bump, HazardDetection.CLIFF: cliff, HazardDetection.WHEEL_DROP: lifted}
    kinds = [HazardDetection.OBJECT_PROXIMITY, *(kind for kind, on in present.items() if on)]
    return {"hazard_detection": HazardDetectionVector(detections=[HazardDetection(type=kind) for kind in kinds])}


def create2(bump, cliff, lifted):
    messages = {"bumper": Bumper(is_right_pressed=bump, is_light_left=True), "cliff": Cliff(is_cliff_front_left=cliff)}
    return messages | ({"wheeldrop": Empty()} if lifted else {})


def kobuki(bump, cliff, lifted):
    return {
        "events/bumper": BumperEvent(bumper=BumperEvent.CENTER, state=int(bump)),
        "events/cliff": CliffEvent(sensor=CliffEvent.LEFT, state=int(cliff)),
        "events/wheel_drop": WheelDropEvent(wheel=WheelDropEvent.RIGHT, state=int(lifted)),
    }


def floor_scan(cliff):
    return {"cliff": LaserScan(range_max=0.2, ranges=[0.17, math.inf if cliff else -math.inf, 0.17])}


def gz(bump, cliff, lifted):
    return floor_scan(cliff) | ({"bumper": Contacts(contacts=[Contact()])} if bump else {})


def gazebo_classic(bump, cliff, lifted):
    return floor_scan(cliff) | {"bumper": ContactsState(states=[ContactState()] * bump)}


SENSORS = {speak.__name__: speak for speak in (create3, create2, kobuki, gz, gazebo_classic)} | {"turtlebot4": create3}


class Bench:
    """`forced` holds hazards to report whatever the base senses, and `muted` the topics to keep silent."""

    def __init__(self, probe, base="create3", pose=(1.5, 1.0, 0.3), module=NODE, **parameters):
        self.probe, self.speak, self.time = probe, SENSORS[base], 100.0
        self.forced, self.muted, self._last_sent = set(), set(), {}
        terrain = site_of(floors.flat(), floors.FLAT_STAIRS, 0.17).terrain
        self.base = SimulatedBase(terrain, pose, BUILDS["slippery"], np.random.default_rng(1))
        self.stamped = base == "turtlebot4"
        topic = "commands/velocity" if base == "kobuki" else "cmd_vel"
        self._velocities = probe.record(TwistStamped if self.stamped else Twist, topic, 1000)
        self._diagnostics = probe.record(DiagnosticArray, "/diagnostics")
        defaults = {
            "use_sim_time": True,
            "base": base,
            "map": str(floors.save(floors.flat(), probe.folder)),
            "goal": list(floors.FLAT_GOAL),
            "stairs": list(floors.FLAT_STAIRS[0]),
        }
        given = {name: value for name, value in (defaults | parameters).items() if value is not None}
        self.node = probe.start_node(
            module, given, env={"ROS_DISTRO": "jazzy", "PYTHONPATH": os.pathsep.join(sys.path)}
        )

    def connect(self):
        for topic, message in self.speak(True, True, True).items():
            self.probe.await_subscriber(type(message), topic, self._profile(topic))
        self.probe.await_subscriber(Odometry, "odom")
        self.probe.await_subscriber(Clock, "/clock")
        return self

    def start(self):
        self.connect().run_until_status("waiting for ~/start")
        assert self.call("start").success
        self.run_until(lambda: self.command[0] > 0, "the robot to drive")
        return self

    def call(self, service):
        return self.probe.call(Trigger, f"roomba_pomdp_node/{service}")

    @property
    def commands(self):
        twists = (message.twist if self.stamped else message for message in self._velocities)
        return [(twist.linear.x, twist.angular.z) for twist in twists]

    @property
    def command(self):
        if not self._velocities:
            return 0.0, 0.0
        twist = self._velocities[-1].twist if self.stamped else self._velocities[-1]
        return twist.linear.x, twist.angular.z

    @property
    def status(self):
        return self._diagnostics[-1].status[0].message if self._diagnostics else ""

    def sense(self):
        """Publish odometry and hazards, with the clock standing still."""
        odometry = Odometry(header=to_header("odom", self.time), child_frame_id="base_link")
        odometry.pose.pose = to_pose(*self.base.odometry)
        bump, cliff = self.base.bumped or "bump" in self.forced, self.base.cliff or "cliff" in self.forced
        for topic, message in ({"odom": odometry} | self.speak(bump, cliff, "lifted" in self.forced)).items():
            repeated_edge = topic.startswith("events/") and self._last_sent.get(topic) == message
            if topic not in self.muted and not repeated_edge:
                self.probe.publish(topic, message, self._profile(topic))
                self._last_sent[topic] = message

    def step(self):
        """One control period. A node that is not driving sends nothing, so its answer is awaited only briefly."""
        driving, heard = self.command != (0.0, 0.0), len(self._velocities)
        self.base.drive(*self.command, PERIOD)
        self.sense()
        self.time += PERIOD
        self.probe.publish("/clock", Clock(clock=to_stamp(self.time)))
        with contextlib.suppress(TimeoutError):
            self.probe.spin_until(lambda: len(self._velocities) > heard, "a command", 5.0 if driving else 0.05)

    def run(self, seconds):
        for _ in range(round(seconds / PERIOD)):
            self.step()

    def run_until(self, condition, what):
        def met():
            assert self.node.running, self.node.output
            self.step()
            return condition()

        wait_for(met, what, timeout=240.0, pause=lambda: None)

    def run_until_status(self, words):
        self.run_until(lambda: words in self.status, f"the status '{words}'")

    @staticmethod
    def _profile(topic):
        return qos.best_effort() if topic == "hazard_detection" else 100  # as a real Create 3 may publish
