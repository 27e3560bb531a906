"""Readies a world for one simulator: physics, plugins, the robots, and the props that show events."""

import copy
import math
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sweeper_common.assets import asset
from sweeper_common.errors import InputError
from sweeper_common.maps import Grid
from sweeper_sim.gazebo.sdf import Block, add, add_static_model

Pose = tuple[float, float, float]  # x, y, heading

WORLD_NAME = "home"
PEOPLE = [f"person_{number}" for number in range(5)]
LITTER = [f"litter_{number}" for number in range(100)]
BACKSTAGE = -50.0  # the height at which a prop waits, out of sight
CAMERA_PITCH = 1.25

STEP_SECONDS = {"gz": 0.02, "classic": 0.005}  # each step costs every node a clock message
GZ_SYSTEMS = {
    "physics": "Physics",
    "user-commands": "UserCommands",
    "scene-broadcaster": "SceneBroadcaster",
    "contact": "Contact",
    "sensors": "Sensors",
}

# Props have no collision, and nothing at the lidar's height: the scripted person walks through robots.
LITTER_LOOK = [Block((-0.12, -0.12, 0.12, 0.12), 0.0, 0.05, (1.0, 0.05, 0.05), solid=False)]
PERSON_LOOK = [
    Block((-0.1, -0.18, 0.1, 0.18), 0.3, 0.9, (0.1, 0.1, 0.3), solid=False),
    Block((-0.15, -0.27, 0.15, 0.27), 0.9, 1.5, (1.0, 0.75, 0.0), solid=False),
    Block((-0.1, -0.1, 0.1, 0.1), 1.5, 1.75, (0.6, 0.4, 0.3), solid=False),
]


def read_world(path: Path) -> Element:
    try:
        world = ElementTree.parse(path).find("world")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
    except ElementTree.ParseError as error:
        raise InputError(f"{path} is not valid SDF: {error}") from None
    if world is None:
        raise InputError(f"{path} holds no <world>; make one with `sweeper world`")
    return world


def populate(
    world: Element, simulator: str, robots: Mapping[str, Pose], namespace: str = "", real_time_factor: float = 1.0
) -> Element:
    """A copy of `world` for "gz" or "classic", with a robot from models/ at each pose."""
    world = copy.deepcopy(world)
    world.set("name", WORLD_NAME)
    _set_physics(world, STEP_SECONDS[simulator], real_time_factor)
    if simulator == "gz":
        present = {plugin.get("name") for plugin in world.findall("plugin")}
        for file, system in GZ_SYSTEMS.items():
            if (name := f"gz::sim::systems::{system}") not in present:
                add(world, "plugin", name=name, filename=f"gz-sim-{file}-system")
    else:
        state = add(world, "plugin", name="gazebo_state", filename="libgazebo_ros_state.so")
        add(state, "ros/namespace", namespace or "/")
        add(state, "update_rate", 1)
    for name, pose in robots.items():
        world.append(_robot(name, pose, simulator, namespace))
    if "sweeper" in robots:
        for name in (*PEOPLE, *LITTER):
            add_static_model(world, name, PERSON_LOOK if name in PEOPLE else LITTER_LOOK, (0, 0, BACKSTAGE, 0, 0, 0))
    return world


def add_window(world: Element, simulator: str, grid: Grid) -> None:
    """Lay out Gazebo's window, with the whole floor in view, unless the world does so itself."""
    if world.find("gui") is not None:
        return
    window = ElementTree.parse(asset("config/gazebo_gui.xml")).getroot()
    for other in window.findall("camera" if simulator == "gz" else "plugin"):
        window.remove(other)
    x, y = grid.to_world(grid.shape[0] / 2, grid.shape[1] / 2)
    distance = 0.9 * max(grid.shape) * grid.resolution
    for pose in (*window.iter("pose"), *window.iter("camera_pose")):
        pose.text = f"{x} {y - distance * math.cos(CAMERA_PITCH)} {distance} 0 {CAMERA_PITCH} {math.pi / 2}"
    world.append(window)


def _set_physics(world: Element, step: float, real_time_factor: float) -> None:
    for other in world.findall("physics"):
        world.remove(other)
    physics = add(world, "physics", name="light", type="ode")
    add(physics, "max_step_size", step)
    add(physics, "real_time_factor", real_time_factor)
    add(physics, "real_time_update_rate", real_time_factor / step)  # Classic paces itself by this one
    # Classic's quick solver lets the wheels slip in every turn, and its exact one needs a little give.
    ode = add(physics, "ode")
    add(ode, "solver/type", "world")
    add(ode, "constraints/cfm", "1e-5")


def _robot(name: str, pose: Pose, simulator: str, namespace: str) -> Element:
    [model] = ElementTree.parse(asset(f"models/{name}/model.sdf")).getroot()
    x, y, heading = pose
    add(model, "pose", x, y, 0, 0, 0, heading)
    for parent in (model, *model.iter("sensor")):
        for plugin in parent.findall("plugin"):
            ros = plugin.find("ros")  # only gazebo_ros plugins have one
            if (ros is None) != (simulator == "gz"):
                parent.remove(plugin)
            elif ros is not None:
                add(ros, "namespace", f"{namespace}/{name}")
    if simulator == "classic":
        for sensor in model.iter("sensor"):
            _to_classic(sensor)
    return model


def _to_classic(sensor: Element) -> None:
    """Classic's ray sensor needs no renderer, and its plugins name topics and frames themselves."""
    for lidar in sensor.findall("lidar"):
        sensor.set("type", "ray")
        lidar.tag = "ray"
    for frame in sensor.findall("gz_frame_id"):
        sensor.remove(frame)
