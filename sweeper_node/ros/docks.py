"""Each way of docking, as the patrol's `Dock`. A base's own messages are imported only if it is in use."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Empty, Float32

from sweeper_common.errors import InputError
from sweeper_common.ros import qos
from sweeper_common.ros.polling import Inbox
from sweeper_node.patrol.driving.actions import Request, State
from sweeper_node.patrol.settings import NodeSettings
from sweeper_node.ros.actions import Action


class ActionDock:
    """Docks and undocks through one action each."""

    def __init__(self, docking: Action, dock_goal: Any, undocking: Action, undock_goal: Any) -> None:
        self._docked: bool | None = None
        self._docking, self._dock_goal = docking, dock_goal
        self._undocking, self._undock_goal = undocking, undock_goal

    def follow(self, node: Node, message_type: type, topic: str, read: Callable[[Any], bool | None]) -> "ActionDock":
        self._reports, self._read = Inbox(node, message_type, topic, qos.best_effort(1)), read
        return self

    def is_docked(self) -> bool | None:
        for report in self._reports.take():
            self._docked = self._read(report)
        return self._docked

    def is_idle(self) -> bool:
        return self._docking.is_idle() and self._undocking.is_idle()

    def dock(self) -> Request:
        return self._docking.start(self._dock_goal)

    def undock(self) -> Request:
        return self._undocking.start(self._undock_goal)

    def cancel(self) -> None:
        self._docking.cancel()
        self._undocking.cancel()


class Create2Dock:
    """`dock` hands the base over to its own docking routine, and `undock` only takes it back."""

    def __init__(self, node: Node) -> None:
        self._hand_over, self._take_back = (node.create_publisher(Empty, topic, 10) for topic in ("dock", "undock"))
        self._backup, self._backup_goal = _reverse(node)
        self._docking: Request | None = None
        self._is_charging = False
        node.create_subscription(Float32, "battery/current", self._on_current, qos.best_effort(1))

    def is_docked(self) -> bool | None:
        return self._is_charging or None  # a full battery draws no current either

    def is_idle(self) -> bool:
        return self._backup.is_idle()

    def dock(self) -> Request:
        self._hand_over.publish(Empty())
        self._docking = Request()
        return self._docking

    def undock(self) -> Request:
        self._take_back.publish(Empty())
        return self._backup.start(self._backup_goal)

    def cancel(self) -> None:
        self._backup.cancel()
        if self._docking:
            self._take_back.publish(Empty())
            self._docking = None

    def _on_current(self, amperes: Float32) -> None:
        self._is_charging = amperes.data > 0
        if self._docking and self._is_charging:
            self._docking.state, self._docking = State.SUCCEEDED, None


def make_dock(node: Node, settings: NodeSettings) -> ActionDock | Create2Dock | None:
    try:
        match settings.dock:
            case "nav2":
                return _nav2_dock(node, settings.dock_id)
            case "create3":
                return _create3_dock(node)
            case "kobuki":
                return _kobuki_dock(node)
            case "create2":
                return Create2Dock(node)
    except ImportError as error:
        raise InputError(f"'dock: {settings.dock}' needs messages that are not installed: {error}") from None
    return None


def _nav2_dock(node: Node, dock_id: str) -> ActionDock:
    from nav2_msgs.action import DockRobot, UndockRobot  # Jazzy and later

    docking, undocking = Action(node, DockRobot, "dock_robot"), Action(node, UndockRobot, "undock_robot")
    dock = ActionDock(docking, DockRobot.Goal(dock_id=dock_id), undocking, UndockRobot.Goal())
    charging = BatteryState.POWER_SUPPLY_STATUS_CHARGING
    return dock.follow(node, BatteryState, "battery_state", lambda state: state.power_supply_status == charging or None)


def _create3_dock(node: Node) -> ActionDock:
    from irobot_create_msgs.action import Dock, Undock
    from irobot_create_msgs.msg import DockStatus

    dock = ActionDock(Action(node, Dock, "dock"), Dock.Goal(), Action(node, Undock, "undock"), Undock.Goal())
    return dock.follow(node, DockStatus, "dock_status", lambda status: status.is_docked)


def _kobuki_dock(node: Node) -> ActionDock:
    from kobuki_ros_interfaces.action import AutoDocking
    from kobuki_ros_interfaces.msg import SensorState

    on_dock = SensorState.DOCKING_CHARGED, SensorState.DOCKING_CHARGING
    dock = ActionDock(Action(node, AutoDocking, "auto_docking_action"), AutoDocking.Goal(), *_reverse(node))
    return dock.follow(node, SensorState, "sensors/core", lambda state: state.charger in on_dock)


def _reverse(node: Node) -> tuple[Action, Any]:
    """Nav2's backup behaviour, for bases that have no undocking of their own."""
    from nav2_msgs.action import BackUp

    goal = BackUp.Goal(speed=0.1)
    goal.target.x, goal.time_allowance.sec = 0.5, 20
    return Action(node, BackUp, "backup"), goal
