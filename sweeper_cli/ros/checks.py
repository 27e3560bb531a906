"""The doctor's checks. Each yields problems, and each problem ends with its remedy."""

import itertools
import time
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import rclpy
from rclpy.exceptions import InvalidNamespaceException
from rclpy.qos import DurabilityPolicy, ReliabilityPolicy

from sweeper_cli.robot.base import Topics, load_base
from sweeper_cli.ros.survey import Survey
from sweeper_common.errors import InputError
from sweeper_common.ros.messages import seconds
from sweeper_common.ros.parameter_files import sections
from sweeper_common.ros.parameters import to_settings
from sweeper_common.settings import suggestion
from sweeper_node.patrol.settings import NodeSettings

NAV2_SERVERS = ("planner_server", "controller_server", "bt_navigator")
CLOCK_SLACK = 2.0  # seconds


def examine(base_name: str, namespace: str, params: Path | None, duration: float) -> dict[str, list[str]]:
    """The problems found, by subject."""
    base = load_base(base_name) if base_name else None
    topics, values = (base.topics, base.sweeper_parameters()) if base else (Topics(), {})
    file_sections = sections(params) if params else {}
    for pattern, section in file_sections.items():
        values |= section["ros__parameters"] if fnmatch("sweeper_node", pattern.rpartition("/")[2]) else {}
    values.pop("use_sim_time", None)
    settings = to_settings(NodeSettings, values, str(params))
    needed = {
        topics.odom: "start the base's driver",
        topics.scan: "start the lidar; a TurtleBot 4 stops its lidar on the dock",
        "map": "start map_server or SLAM",
        "global_costmap/costmap": "start Nav2's planner_server, and give the robot its pose",
    }
    if settings.dock != "none":
        needed[topics.battery_state] = "check the base's driver, or set 'dock: none'"

    rclpy.init(args=[])
    try:
        survey = Survey(f"/{namespace.strip('/')}")
        survey.listen([*needed, "/clock"], duration)
        return {
            "topics": list(_topics(survey, needed)),
            "message types": list(_types(survey, topics.cmd_vel)),
            "quality of service": list(_quality_of_service(survey)),
            "TF": list(_frames(survey, settings, topics)),
            "clocks": list(_clocks(survey, topics)),
            "Nav2": list(_nav2(survey)),
            **({"parameter file": list(_sections(survey, list(file_sections)))} if params else {}),
        }
    except InvalidNamespaceException:
        raise InputError(f"'{namespace}' is not a ROS namespace; use letters, digits, _ and /") from None
    finally:
        rclpy.try_shutdown()


def _topics(survey: Survey, needed: dict[str, str]) -> Iterator[str]:
    everything = [name for name, _ in survey.get_topic_names_and_types() if survey.count_publishers(name)]
    for topic, remedy in needed.items():
        name = survey.resolve_topic_name(topic)
        if not survey.publishers_of(topic):
            elsewhere = [other for other in everything if other.endswith(f"/{topic}")]
            hint = f"there is {elsewhere[0]}, so check --namespace" if elsewhere else remedy
            yield f"nothing publishes {name}; {hint}"
        elif topic not in survey.latest:
            yield f"{name} is silent; {remedy}"


def _pairs(survey: Survey) -> Iterator[tuple[str, Any, Any]]:
    """Each topic with each of its publishers and subscribers, but the doctor's own."""
    for topic, _ in survey.get_topic_names_and_types():
        readers = [r for r in survey.get_subscriptions_info_by_topic(topic) if r.node_name != survey.get_name()]
        for writer, reader in itertools.product(survey.get_publishers_info_by_topic(topic), readers):
            yield topic, writer, reader


def _types(survey: Survey, cmd_vel: str) -> Iterator[str]:
    velocity = survey.resolve_topic_name(cmd_vel)
    if not survey.count_subscribers(velocity):
        yield f"nothing listens to {velocity}; start the base's driver, or check --base"
    for topic, writer, reader in _pairs(survey):
        if writer.topic_type != reader.topic_type:
            remedy = "make them agree"
            if "/Twist" in reader.topic_type:
                stamped = str(reader.topic_type.endswith("Stamped")).lower()
                remedy = f"set 'enable_stamped_cmd_vel: {stamped}' for {writer.node_name}"
            sides = f"{writer.node_name} sends {writer.topic_type}, but {reader.node_name} takes {reader.topic_type}"
            yield f"{topic}: {sides}; {remedy}"


def _quality_of_service(survey: Survey) -> Iterator[str]:
    clashes = (
        ("reliability", ReliabilityPolicy.BEST_EFFORT, ReliabilityPolicy.RELIABLE),
        ("durability", DurabilityPolicy.VOLATILE, DurabilityPolicy.TRANSIENT_LOCAL),
    )
    for (topic, writer, reader), (policy, offered, wanted) in itertools.product(_pairs(survey), clashes):
        if (getattr(writer.qos_profile, policy), getattr(reader.qos_profile, policy)) == (offered, wanted):
            sides = (
                f"{reader.node_name} wants {wanted.name.lower()}, but {writer.node_name} offers {offered.name.lower()}"
            )
            yield f"{topic}: {sides}, so nothing arrives; change the {policy} of either"


def _frames(survey: Survey, settings: NodeSettings, topics: Topics) -> Iterator[str]:
    base, odom, scan = settings.robot_base_frame, survey.latest.get(topics.odom), survey.latest.get(topics.scan)
    odom_frame = odom.header.frame_id if odom else "odom"
    links = [
        (settings.global_frame, odom_frame, "start AMCL or SLAM, and give it a pose with RViz's 2D Pose Estimate"),
        (odom_frame, base, "start the base's driver and robot_state_publisher, or correct 'robot_base_frame'"),
        *([(base, scan.header.frame_id, "publish where the lidar is mounted")] if scan else []),
    ]
    for parent, child, remedy in links:
        if survey.transforms.lookup(parent, child) is None:
            yield f"no transform {parent} -> {child}; {remedy}"


def _clocks(survey: Survey, topics: Topics) -> Iterator[str]:
    clock = survey.latest.get("/clock")
    # Only nodes that compare stamps with their clock matter; tools and lifecycle managers run on either.
    timed = (*NAV2_SERVERS, "amcl", "behavior_server", "sweeper_node", "roomba_pomdp_node")
    for node in map(survey.resolve_topic_name, timed):
        if survey.simulated.get(node, bool(clock)) != bool(clock):
            source = "a simulator publishes /clock" if clock else "nothing publishes /clock"
            yield f"{node} has the wrong use_sim_time, since {source}; set it to {str(bool(clock)).lower()}"
    for topic in (topics.odom, topics.scan):
        if topic in survey.latest:
            offset = seconds(survey.latest[topic].header.stamp) - (seconds(clock.clock) if clock else time.time())
            if abs(offset) > CLOCK_SLACK:
                remedy = "sync the clocks (NTP), or check use_sim_time"
                yield f"{survey.resolve_topic_name(topic)} is stamped {offset:+.0f} s from the time here; {remedy}"


def _nav2(survey: Survey) -> Iterator[str]:
    for name in map(survey.resolve_topic_name, (*NAV2_SERVERS, "amcl", "map_server", "behavior_server")):
        if name in survey.node_names and (state := survey.states.get(name, "not answering")) != "active":
            yield f"{name} is {state}; give the robot its pose, and read the lifecycle manager's log"
        elif name not in survey.node_names and name.endswith(NAV2_SERVERS):
            yield f"{name} is not running; start Nav2"


def _sections(survey: Survey, patterns: list[str]) -> Iterator[str]:
    names = survey.node_names
    for pattern in patterns:
        if not any(fnmatch(name, pattern.replace("/**/", "*/")) for name in names):
            short = pattern.removeprefix("/**/")
            advice = suggestion(short, [name.rpartition("/")[2] for name in names]) if names else "start the robot"
            yield f"the section '{short}' matches no running node; {advice}"
