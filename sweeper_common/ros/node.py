"""A node whose parameters are a `Settings` model, and the main that runs one."""

from __future__ import annotations

import signal
import sys
import tempfile
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, Generic

import rclpy
from rcl_interfaces.msg import SetParametersResult
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions

from sweeper_common.errors import InputError
from sweeper_common.ros.parameter_files import check_files_reach, with_tidy_files
from sweeper_common.ros.parameters import S, declarations, to_settings

SHUTDOWN_SECONDS = 2.0
BUILT_IN = ("use_sim_time", "start_type_description_service", "qos_overrides.")


class SettingsNode(Node, Generic[S]):
    """`settings` is always valid. Those named in `live` follow `ros2 param set`."""

    def __init__(self, name: str, model: type[S], live: Collection[str] = ()) -> None:
        # Declaring every override first is the one public way to see the misspelt ones.
        super().__init__(name, automatically_declare_parameters_from_overrides=True)
        check_files_reach(self, sys.argv)
        self._live = live
        self.settings = to_settings(model, self._values(), f"parameters of {self.get_name()}")
        for override in self._values():
            self.undeclare_parameter(override)
        self.declare_parameters("", list(declarations(self.settings)), ignore_override=True)
        self.add_on_set_parameters_callback(self._change_settings)

    def now(self) -> float:
        """ROS time in seconds."""
        return float(self.get_clock().now().nanoseconds * 1e-9)

    def settings_changed(self) -> None:
        """Called after a live setting has changed."""

    def stop(self) -> None:
        """Leave the robot safe. Called once on every way out, while messages can still be sent."""

    def has_stopped(self) -> bool:
        """After `stop`, the node spins until this holds, for SHUTDOWN_SECONDS at most."""
        return True

    def _values(self) -> dict[str, Any]:
        parameters = self.get_parameters_by_prefix("")
        return {name: p.value for name, p in parameters.items() if not name.startswith(BUILT_IN)}

    def _change_settings(self, parameters: list[Parameter]) -> SetParametersResult:
        current = self._values()
        changes = {p.name: p.value for p in parameters if p.name in current and p.value != current[p.name]}
        try:
            for name in changes:
                if name not in self._live:
                    raise InputError(f"{name} is read at start: change it in YAML and restart")
            self.settings = to_settings(type(self.settings), current | changes, "refused")
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self.settings_changed()
        return SetParametersResult(successful=True)


def run_node(make_node: Callable[[], SettingsNode[Any]]) -> None:
    """Spin a node until SIGINT, SIGTERM, SIGHUP or SIGQUIT. Bad input gets one line and exit code 2."""
    # rclpy's own handlers shut the context down at once, too early to cancel a goal.
    received: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, lambda number, _: received.append(number))
    try:
        with tempfile.TemporaryDirectory() as folder:
            _initialise(with_tidy_files(sys.argv, Path(folder)))
        _spin(make_node(), until=lambda: bool(received))
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        rclpy.try_shutdown()


def _initialise(arguments: list[str]) -> None:
    try:
        rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise InputError(f"ROS refused the command line: {error}") from error


def _spin(node: SettingsNode[Any], until: Callable[[], bool]) -> None:
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    try:
        while not until():
            executor.spin_once(timeout_sec=0.1)
    finally:
        node.stop()
        deadline = time.monotonic() + SHUTDOWN_SECONDS
        while not node.has_stopped() and time.monotonic() < deadline:
            executor.spin_once(timeout_sec=0.05)
        node.destroy_node()
