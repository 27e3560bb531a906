"""Stands in for AMCL and Nav2's controller: localises the Gazebo sweeper by its true pose, and steers it."""

import math

from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry
from support.messages import transforms
from support.nav2_stand_in import Nav2StandIn

from sweeper_common.ros.messages import from_pose, seconds
from sweeper_sim.sweep import Robot

CARROT_SECONDS = 1.2  # how far along the path to aim, at the built-in robot's speed


class GazeboRobot:
    """Offers Nav2StandIn what the built-in robot does. The probe must be in the sweeper's namespace."""

    arrived = False  # the stand-in judges that by distance

    def __init__(self, simulation, floor):
        self.floor, self._simulation, self._probe = floor, simulation, simulation.probe
        self._goal = None
        self.nav2 = Nav2StandIn(self._probe, self)
        self.nav2.start()
        self._wheels = self._probe.record(Odometry, "odom")
        self._probe.create_subscription(Odometry, "true_pose", self._on_true_pose, 1)

    @property
    def pose(self):
        return self._simulation.pose("sweeper")

    @property
    def position(self):
        return self.pose[:2]

    def drive_to(self, goal):
        self._goal = goal

    def advance(self, _):
        scout = Robot(self.floor, self.position)
        scout.drive_to(self._goal)
        scout.advance(CARROT_SECONDS)
        (x, y, heading), (to_x, to_y) = self.pose, scout.position
        turn = math.remainder(math.atan2(to_y - y, to_x - x) - heading, math.tau)
        self._command(0.3 if abs(turn) < 0.6 else 0.0, max(-1.0, min(1.5 * turn, 1.0)))

    def _command(self, speed, turn_rate):
        self._probe.publish("cmd_vel", Twist(linear=Vector3(x=speed), angular=Vector3(z=turn_rate)))

    def _on_true_pose(self, message):
        if self._wheels:
            (x, y, heading), (odom_x, odom_y, odom_heading) = self.pose, from_pose(self._wheels[-1].pose.pose)
            yaw = heading - odom_heading
            cos, sin = math.cos(yaw), math.sin(yaw)
            link = "map", "odom", x - cos * odom_x + sin * odom_y, y - sin * odom_x - cos * odom_y, yaw
            self._probe.publish("tf", transforms(seconds(message.header.stamp) + 0.5, link))
        self.nav2.step(0.2)
        if not self.nav2.current:
            self._command(0.0, 0.0)
