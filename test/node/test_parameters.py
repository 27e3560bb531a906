"""Parameters and shutdown, as every node gets them from SettingsNode."""

import signal
from pathlib import Path

import pytest

pytest.importorskip("rclpy")

from rcl_interfaces.srv import DescribeParameters
from support.probe import Probe
from support.processes import wait_for

pytestmark = pytest.mark.ros


def start(probe, text):
    path = probe.folder / "example.yaml"
    path.write_bytes(text.encode())
    return probe.start_node("example_node", path, env={"PYTHONPATH": str(Path(__file__).parent)})


def started(probe, text="/**: {ros__parameters: {speed: 0.5}}"):
    node = start(probe, text)
    wait_for(lambda: "settings:" in node.output or not node.running, "the node to start")
    return node


@pytest.mark.parametrize("section", ["example_node", "/**", "/robot/example_node"])
def test_yaml_as_people_write_it_reaches_a_node_in_a_namespace(section):
    lines = ["Speed: 1", "limit: .inf", "goal: [1, 2.5]", "area: [[0, 0], [1.5, 2]]", "wheels: {count: 4}"]
    text = "\r\n    ".join([f"\ufeff{section}:\r\n  ros__parameters:", *lines])
    with Probe(namespace="robot") as probe:
        expected = "speed=1.0 limit=inf goal=(1.0, 2.5) area=((0.0, 0.0), (1.5, 2.0)) wheels=Wheels(count=4)"
        assert expected in started(probe, text).output


def test_a_section_for_another_robot_does_not_apply():
    with Probe(namespace="robot") as probe:
        assert "speed=0.3" in started(probe, "/other/example_node: {ros__parameters: {speed: 1}}").output


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("example_node: {ros__parameters: {sped: 1}}", "did you mean 'speed'?"),
        ("example_node: {ros__parameters: {speed: 7}}", "'speed' is 7"),
        ("exmple_node: {ros__parameters: {speed: 1}}", "did you mean 'example_node'?"),
        ("speed: 1", "example.yaml"),
        ("example_node: {ros__parameters: {speed: [}", "example.yaml is not valid YAML"),
    ],
)
def test_bad_parameters_get_one_line_and_exit_code_2(probe, text, complaint):
    node = start(probe, text)
    assert node.wait() == 2
    assert complaint in node.output
    assert len(node.output.splitlines()) == 1


def test_parameters_carry_their_description_and_range(probe):
    started(probe)
    (speed,) = probe.call(DescribeParameters, "example_node/describe_parameters", names=["speed"]).descriptors
    assert speed.description == "Metres per second."
    assert (speed.floating_point_range[0].from_value, speed.floating_point_range[0].to_value) == (0, 2)


def test_only_live_settings_change_and_only_to_valid_values(probe):
    node = started(probe)
    assert probe.set_parameter("example_node", "speed", 1).successful
    assert "speed=1.0" in node.output
    assert "greater than 0" in probe.set_parameter("example_node", "speed", 0).reason
    assert "restart" in probe.set_parameter("example_node", "wheels.count", 3).reason
    assert node.output.count("settings:") == 2


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT])
def test_each_signal_stops_the_node_safely(probe, signal_number):
    node = started(probe)
    assert node.stop(signal_number) == 0
    assert "stopped safely" in node.output
