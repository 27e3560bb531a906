"""Stand-ins for each base's battery and dock, with its driver's topics, types, scales and quirks."""

import math

from irobot_create_msgs.action import Dock, Undock
from irobot_create_msgs.msg import DockStatus
from kobuki_ros_interfaces.action import AutoDocking
from kobuki_ros_interfaces.msg import SensorState
from nav2_msgs.action import BackUp, DockRobot, UndockRobot
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Empty, Float32

from sweeper_common.ros import qos

DOCK, DOCK_FRONT = (0.55, 3.05), (1.05, 3.05)  # against the west wall of `two_rooms`
SEARCH_RANGE = 1.2  # metres from which a base finds its dock
MANOEUVRE_SECONDS = 6


class Base:
    """A battery that drains on the floor and fills on the dock. The next `failures` attempts to dock fail."""

    def __init__(self, rig, runtime=300.0, charging_speed=3.0):
        self.rig, self.runtime, self.charging_speed = rig, runtime, charging_speed
        self.charge = self.lowest_charge = 1.0
        self.is_docked, self.has_power, self.failures = False, True, 0
        self.dockings = 0
        self.was_driven_on_the_dock = False
        self._manoeuvre = None
        self.advertise()
        rig.devices.append(self.step)

    def advertise(self):
        """Make the driver's servers and subscriptions."""

    def report(self):
        """Publish the driver's topics."""

    def put_on_dock(self):
        self.rig.place(DOCK)
        self.rig.robot.heading, self.is_docked = math.pi, True

    def step(self):
        rate = self.charging_speed if self.is_docked and self.has_power else -1.0
        self.charge = min(self.charge + rate * self.rig.step_seconds / self.runtime, 1.0)
        self.lowest_charge = min(self.lowest_charge, self.charge)
        self.was_driven_on_the_dock |= self.is_docked and self.rig.distance_to(DOCK) > 0.01
        if self._manoeuvre and self.rig.time >= self._manoeuvre[0]:
            (_, finish), self._manoeuvre = self._manoeuvre, None
            finish()
        self.report()

    def later(self, finish):
        self._manoeuvre = self.rig.time + MANOEUVRE_SECONDS, finish

    def dock(self):
        faces_it = abs(math.remainder(self.rig.nav2.goals[-1].pose[2] - math.pi, math.tau)) < 0.5
        self.failures -= 1
        if self.failures < 0 and faces_it and self.rig.distance_to(DOCK) < SEARCH_RANGE:
            self.put_on_dock()
            self.dockings += 1
        return self.is_docked

    def undock(self):
        self.rig.place(DOCK_FRONT)
        self.is_docked = False
        return True

    def serve(self, action, name, attempt, accepts=lambda: True):
        def finish(handle):
            if handle.is_cancel_requested:
                handle.canceled()
            else:
                (handle.succeed if attempt() else handle.abort)()
            return action.Result()

        ActionServer(
            self.rig.probe,
            action,
            name,
            finish,
            goal_callback=lambda _: GoalResponse.ACCEPT if accepts() else GoalResponse.REJECT,
            handle_accepted_callback=lambda handle: self.later(handle.execute),
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )


class TurtleBot3(Base):
    def report(self):
        self.rig.probe.publish("battery_state", BatteryState(percentage=100 * self.charge))


class Create3(Base):
    def advertise(self):
        self.serve(Dock, "dock", self.dock, accepts=lambda: not self.is_docked)
        self.serve(Undock, "undock", self.undock, accepts=lambda: self.is_docked)

    def undock(self):
        self.rig.robot.heading = 0.0  # it turns its back on the dock
        return super().undock()

    def report(self):
        if self.rig.time % 1 == 0:
            self.rig.probe.publish("dock_status", DockStatus(is_docked=self.is_docked), qos.best_effort())
        if self.rig.time % 5 == 0:
            self.rig.probe.publish("battery_state", BatteryState(percentage=self.charge), qos.best_effort())


class Kobuki(Base):
    def advertise(self):
        self.serve(AutoDocking, "auto_docking_action", self.dock)
        self.serve(BackUp, "backup", self.undock)

    def report(self):
        self.rig.probe.publish("sensors/core", SensorState(charger=SensorState.DOCKING_CHARGING * self.is_docked))
        self.rig.probe.publish("sensors/battery_state", BatteryState(percentage=100 * self.charge))


class Create2(Base):
    """After `dock` it is passive, and ignores velocity commands, until `undock`. Docking reports no failure."""

    is_passive = False

    def advertise(self):
        self.rig.probe.create_subscription(Empty, "dock", self._on_dock, 10)
        self.rig.probe.create_subscription(Empty, "undock", lambda _: setattr(self, "is_passive", False), 10)
        self.serve(BackUp, "backup", lambda: not self.is_passive and self.undock())

    def _on_dock(self, _):
        self.is_passive = True
        self.later(self.dock)

    def report(self):
        self.rig.probe.publish("battery/current", Float32(data=1.2 if self.is_docked and self.has_power else -0.3))
        self.rig.probe.publish("battery/charge_ratio", Float32(data=self.charge))


class Nav2Docking(Base):
    def advertise(self):
        self.serve(DockRobot, "dock_robot", self.dock)
        self.serve(UndockRobot, "undock_robot", self.undock)

    def report(self):
        status = (
            BatteryState.POWER_SUPPLY_STATUS_CHARGING
            if self.is_docked
            else BatteryState.POWER_SUPPLY_STATUS_DISCHARGING
        )
        self.rig.probe.publish("battery_state", BatteryState(percentage=self.charge, power_supply_status=status))
