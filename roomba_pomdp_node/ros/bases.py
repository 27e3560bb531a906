"""Each base's topics, translated into hazards. A base's message package is imported only if it is used."""

from __future__ import annotations

import importlib
import math
import os
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from roomba_pomdp_node.pilot.guard import Hazard
from roomba_pomdp_node.pilot.settings import NodeSettings
from sweeper_common.errors import InputError

Report = tuple[Hazard, Hashable, bool]  # what, which sensor, and whether it is on
BUMP, CLIFF, LIFTED = Hazard.BUMP, Hazard.CLIFF, Hazard.LIFTED


class Source(NamedTuple):
    topic: str
    kind: str  # package/Message
    read: Callable[[Any], Iterable[Report]]
    periodic: bool = False  # silence is then a fault, once it has been heard
    required: bool = False  # the robot waits to hear it or, if it is not periodic, to see its publisher
    hold: float = math.inf  # seconds, for a topic that never reports a release

    def message_type(self) -> Any:
        package, name = self.kind.split("/")
        try:
            return getattr(importlib.import_module(f"{package}.msg"), name)
        except ImportError as error:
            raise InputError(f"{self.topic} needs the ROS package {package}; install it, or change `base`") from error


def _create3_hazards(message: Any) -> Iterable[Report]:
    kinds = {detection.type for detection in message.detections}
    for hazard, kind in ((Hazard.BACKUP_LIMIT, 0), (BUMP, 1), (CLIFF, 2), (LIFTED, 4)):
        yield hazard, "any", kind in kinds


def _create2_cliff(m: Any) -> Iterable[Report]:
    yield CLIFF, "any", m.is_cliff_left or m.is_cliff_front_left or m.is_cliff_front_right or m.is_cliff_right


def _kobuki_core(message: Any) -> Iterable[Report]:
    """Sensors are numbered as the events number them, from the left. The masks count from the right."""
    for hazard, mask, sensors in (
        (BUMP, message.bumper, 3),
        (CLIFF, message.cliff, 3),
        (LIFTED, message.wheel_drop, 2),
    ):
        for sensor in range(sensors):
            yield hazard, sensor, bool(mask >> (sensors - 1 - sensor) & 1)


def _floor_scan(scan: Any) -> Iterable[Report]:
    """Beams point down. One that finds no floor in range, or reports NaN, means a drop."""
    yield CLIFF, "any", not all(distance <= scan.range_max for distance in scan.ranges)


def sources_of(settings: NodeSettings) -> list[Source]:
    floor_scan = Source("cliff", "sensor_msgs/LaserScan", _floor_scan, periodic=True, required=bool(settings.stairs))
    create3 = [
        Source("hazard_detection", "irobot_create_msgs/HazardDetectionVector", _create3_hazards, True, True),
        Source("kidnap_status", "irobot_create_msgs/KidnapStatus", lambda m: [(LIFTED, "body", m.is_kidnapped)]),
    ]
    create2 = [
        Source(
            "bumper",
            "create_msgs/Bumper",
            lambda m: [(BUMP, "any", m.is_left_pressed or m.is_right_pressed)],
            True,
            True,
        ),
        Source("cliff", "create_msgs/Cliff", _create2_cliff, periodic=True, required=True),
        Source("wheeldrop", "std_msgs/Empty", lambda _: [(LIFTED, "any", True)], hold=0.5),
    ]
    kobuki = [
        Source("sensors/core", "kobuki_ros_interfaces/SensorState", _kobuki_core, periodic=True),
        Source(
            "events/bumper",
            "kobuki_ros_interfaces/BumperEvent",
            lambda m: [(BUMP, m.bumper, m.state == 1)],
            required=True,
        ),
        Source("events/cliff", "kobuki_ros_interfaces/CliffEvent", lambda m: [(CLIFF, m.sensor, m.state == 1)]),
        Source(
            "events/wheel_drop", "kobuki_ros_interfaces/WheelDropEvent", lambda m: [(LIFTED, m.wheel, m.state == 1)]
        ),
    ]
    gz = Source(
        "bumper", "ros_gz_interfaces/Contacts", lambda m: [(BUMP, "any", True)] * bool(m.contacts), False, True, 0.08
    )
    classic = Source(
        "bumper", "gazebo_msgs/ContactsState", lambda m: [(BUMP, "any", True)] * bool(m.states), True, True, 0.08
    )
    return {
        "create3": create3,
        "turtlebot4": create3,
        "create2": create2,
        "kobuki": kobuki,
        "gz": [gz, floor_scan],
        "gazebo_classic": [classic, floor_scan],
    }[settings.base]


def velocity_topic(settings: NodeSettings) -> str:
    return "commands/velocity" if settings.base == "kobuki" else "cmd_vel"


def wants_stamped_velocity(settings: NodeSettings) -> bool:
    if settings.enable_stamped_cmd_vel is not None:
        return settings.enable_stamped_cmd_vel
    return settings.base == "turtlebot4" and os.environ.get("ROS_DISTRO") != "humble"
