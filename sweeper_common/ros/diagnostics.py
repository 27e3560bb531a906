"""One node's line on `/diagnostics`."""

from collections.abc import Mapping

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

OK, WARN, ERROR = 0, 1, 2


class Diagnostics:
    """Publishes a status named after the node, and logs it whenever its message changes."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._logged = ""

    def publish(self, level: int, message: str, values: Mapping[str, object]) -> None:
        """Keep figures that change in `values`, so that `message` does not flood the log."""
        if message != self._logged:
            self._logged = message
            # rclpy allows one severity per calling line.
            if level == OK:
                self._node.get_logger().info(message)
            else:
                self._node.get_logger().warning(message)
        status = DiagnosticStatus(
            level=bytes([level]),
            name=self._node.get_fully_qualified_name(),
            message=message,
            hardware_id=self._node.get_namespace(),
            values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
        )
        array = DiagnosticArray(status=[status])
        array.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(array)
