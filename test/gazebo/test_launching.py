"""What can be checked of the launch files where launch_ros is absent."""

import subprocess
import sys
from pathlib import Path

LAUNCH_FILES = sorted((Path(__file__).parents[2] / "launch").glob("*.launch.py"))

LOAD_WITH_ROS_MOCKED = """
import runpy, sys
from unittest.mock import MagicMock

for package, modules in {
    "launch": ["actions", "event_handlers", "events", "events.process"],
    "launch_ros": ["actions", "parameter_descriptions"],
    "ament_index_python": ["packages"],
}.items():
    sys.modules.update({name: MagicMock() for name in [package, *(f"{package}.{module}" for module in modules)]})
for file in sys.argv[1:]:
    runpy.run_path(file)["generate_launch_description"]()
"""


def test_launch_files_load_without_any_pip_package():
    """`ros2 launch` runs in the system's Python. Here, -S hides site-packages."""
    assert len(LAUNCH_FILES) >= 3
    command = [sys.executable, "-S", "-c", LOAD_WITH_ROS_MOCKED, *LAUNCH_FILES]
    done = subprocess.run(command, cwd=LAUNCH_FILES[0].parents[1], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
