"""Skips the tests whose tools are missing, and under CI=true counts such a skip as a failure."""

import os
import shutil
import sys
from importlib.util import find_spec

import pytest

from sweeper_cli.main import main

# marker: (what it needs, whether that is here)
REQUIREMENTS = {
    "ros": ("rclpy", find_spec("rclpy") is not None),
    "gazebo": ("Gazebo", shutil.which("gz") is not None),
    "browser": ("Chromium", shutil.which("chromium") is not None),
    "full_ros": (
        "launch_ros and Nav2's servers",
        all(find_spec(name) for name in ("launch_ros", "nav2_simple_commander")),
    ),
}
IN_CI = os.environ.get("CI", "").lower() == "true"

# Even under a bare `pytest`, test nodes must not find a robot on the network.
os.environ.setdefault("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")


@pytest.fixture
def probe():
    """A ROS node for the test to speak through; see support/probe.py."""
    with pytest.importorskip("support.probe").Probe() as node:
        yield node


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs `sweeper` with these arguments in a scratch folder. Returns (exit code, output, errors)."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["sweeper", *arguments])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def pytest_runtest_setup(item):
    for marker, (needs, present) in REQUIREMENTS.items():
        if item.get_closest_marker(marker) and not present:
            pytest.skip(f"needs {needs}")


def fail_if_skipped(report):
    if IN_CI and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skips outside full_ros. {report.longrepr[-1]}"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if not item.get_closest_marker("full_ros"):
        fail_if_skipped(report)
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """A module that skips itself on import has no markers yet, so its folder decides."""
    report = yield
    if "full_ros" not in collector.path.parts:
        fail_if_skipped(report)
    return report
