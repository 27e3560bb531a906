"""A whole simulation: the simulator, each robot's stack, and RViz."""

import atexit
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_prefix

from sweeper_common.errors import InputError
from sweeper_sim.ros.launching import nav2, nodes
from sweeper_sim.ros.launching.arguments import Arguments, distribution, require
from sweeper_sim.ros.launching.nodes import PACKAGE, node
from sweeper_sim.ros.launching.simulators import SIMULATORS

STAGE_SECONDS = 120
STAGE_ARGUMENTS = ("simulator", "robots", "world", "map", "keepout", "goal", "params_file", "seed", "real_time_factor")
SENSOR_FRAMES = {  # as in models/
    "sweeper": ["--child-frame-id", "base_scan", "--z", "0.16"],
    "roomba": ["--child-frame-id", "cliff", "--x", "0.175", "--z", "0.17", "--pitch", "1.5708"],
}


def simulation(arguments: Arguments) -> list[Any]:
    if not arguments.flag("use_sim_time"):
        raise InputError("a simulation needs use_sim_time:=true; for a real robot, launch sweeper.launch.py")
    require(["tf2_ros"])
    stage = run_stage("stage_simulation", arguments, arguments.given(*STAGE_ARGUMENTS))
    simulator = arguments["simulator"].lower()
    actions = SIMULATORS[simulator](arguments, stage)
    namespaces = {robot: f"{arguments.namespace}/{robot}" for robot in SENSOR_FRAMES}
    for robot in stage["robots"]:
        frames = ["--frame-id", "base_link", *SENSOR_FRAMES[robot]]
        actions.append(node("tf2_ros", "static_transform_publisher", namespaces[robot], {}, arguments=frames))
    if "sweeper" in stage["robots"]:
        actions += _sweeper(arguments, namespaces["sweeper"], simulator, stage)
    if "roomba" in stage["robots"]:
        actions += _roomba(arguments, namespaces["roomba"], simulator, stage)
    return actions + nodes.rviz(arguments, namespaces[next(iter(stage["robots"]))], namespaces["roomba"])


def run_stage(executable: str, arguments: Arguments, request: dict[str, Any]) -> dict[str, Any]:
    """Have one of this package's programs write the launch's files. See sweeper_sim.gazebo.staging."""
    folder = tempfile.mkdtemp(prefix="sweeper_")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    request = {**request, "folder": folder, "namespace": arguments.namespace, "distribution": distribution()}
    program = Path(get_package_prefix(PACKAGE), "lib", PACKAGE, executable)
    done = subprocess.run([program], input=json.dumps(request), capture_output=True, text=True, timeout=STAGE_SECONDS)
    if "ModuleNotFoundError" in done.stderr:
        remedy = (
            "In the workspace's virtual environment, run `pip install` on this package and `python -m colcon build`"
        )
        raise InputError(f"{done.stderr.splitlines()[-1]}. {remedy}; see docs/install.md")
    if done.returncode:
        raise InputError(done.stderr.strip())
    return dict(json.loads(done.stdout))


def _sweeper(arguments: Arguments, namespace: str, simulator: str, stage: dict[str, Any]) -> list[Any]:
    events = {"simulator": simulator, "map": stage["map"], "keepout": stage["keepout"]}
    # In Gazebo the true pose's stamps tell the time, at a tenth of the cost of following /clock.
    events["use_sim_time"] = simulator == "loopback"
    events |= arguments.given("scenario", "seed", "params_file")
    # Each event is reported once, and each launch is a new world, with nothing to remember.
    sweeper = {"map_file": stage["map"], "keepout_file": stage["keepout"], "merge_radius": 0.0, "remember": False}
    services = [(name, f"{arguments.namespace}/{name}") for name in ("set_pose", "set_entity_state")]
    return [
        *nav2.navigation(namespace, stage, amcl=simulator != "loopback"),
        nodes.start_nav2(namespace, stage["robots"]["sweeper"]),
        node(PACKAGE, "events_node", namespace, events, remappings=services),
        nodes.sweeper(arguments, namespace, **sweeper),
    ]


def _roomba(arguments: Arguments, namespace: str, simulator: str, stage: dict[str, Any]) -> list[Any]:
    base = "gz" if simulator == "gz" else "gazebo_classic"
    site = {"map": stage["map"], "goal": stage["goal"], "stairs": stage["stairs"]}
    escape = nodes.escape(arguments, namespace, base=base, autostart=True, tf_broadcast=True, **site)
    wants_a_map_to_show = arguments.flag("use_rviz") and "sweeper" not in stage["robots"]
    return [escape, *(nav2.servers(["map_server"], namespace, stage) if wants_a_map_to_show else [])]
