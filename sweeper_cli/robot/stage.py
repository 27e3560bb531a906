"""Writes the files for one launch of a real robot. As for a simulation, arguments come in and paths go out as JSON."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from pydantic import FilePath, FiniteFloat

from sweeper_cli.robot.base import Base, load_base
from sweeper_common.errors import InputError
from sweeper_common.maps import OccupancyMap, load_map
from sweeper_common.settings import Settings, validate
from sweeper_sim.gazebo.export import map_files, write
from sweeper_sim.gazebo.nav2_parameters import nav2_parameters
from sweeper_sim.gazebo.stage import unrotated

FOREVER = 1e8  # seconds
SAFETY_MARGIN = 0.02  # metres added to the radius for planning


class Request(Settings):
    """The launch arguments that shape these files."""

    folder: Path
    base: str = ""
    map: Path | None = None
    keepout: Path | None = None
    params_file: FilePath | None = None
    nav2: bool = True
    escape: bool = False
    initial_pose: tuple[FiniteFloat, FiniteFloat, FiniteFloat] | None = None
    namespace: str = ""
    distribution: str = "jazzy"


def stage(request: Request) -> dict[str, Any]:
    """Fill `request.folder`. Returns its files' paths, the topics to remap, and the escape node's parameters."""
    base = load_base(request.base)
    _check(request, base)
    sweeper = base.sweeper_parameters()
    sweeper |= {f"{name}_file": str(path) for name in ("map", "keepout") if (path := getattr(request, name))}
    files = {"sweeper.yaml": yaml.safe_dump({"sweeper_node": {"ros__parameters": sweeper}}).encode()}
    if request.nav2 and request.map:
        # Written afresh, so that Nav2 too leaves unmapped space unknown.
        building = unrotated(request.map)
        no_zones = OccupancyMap(building.grid, np.zeros_like(building.occupancy))
        files |= map_files(building, "map") | map_files(
            load_map(request.keepout) if request.keepout else no_zones, "keepout"
        )
        nav2 = nav2_parameters(request.namespace, request.distribution, request.params_file, _nav2_for(base, request))
        files["nav2.yaml"] = yaml.safe_dump(nav2).encode()
    return {
        **{path.stem: str(path) for path in write(files, request.folder) if path.suffix == ".yaml"},
        "remappings": [pair for pair in base.topics.model_dump().items() if pair[0] != pair[1]],
        "escape": {
            "base": base.bumper,
            "map": str(request.map),
            "enable_stamped_cmd_vel": base.is_stamped(request.distribution),
            "autostart": True,
            "publish_initial_pose": True,
        },
    }


def _check(request: Request, base: Base) -> None:
    if request.escape and not base.bumper:
        raise InputError(f"a {base.description} has no bumper, so it cannot run the escape node; drop escape:=true")
    if (request.nav2 or request.escape) and not request.map:
        raise InputError("add map:=MAP.yaml; only nav2:=false without escape:=true can do without one")
    if request.initial_pose and not request.nav2:
        raise InputError("initial_pose would overwrite the pose of an AMCL that is already running; drop it")


def _nav2_for(base: Base, request: Request) -> dict[str, Any]:
    """What this base changes in config/nav2.yaml."""
    velocity = {"enable_stamped_cmd_vel": base.is_stamped(request.distribution)}
    follower = {"desired_linear_vel": base.max_speed, "rotate_to_heading_angular_vel": base.turn_rate}
    # The pose may come hours after the start, from RViz or from the escape node.
    costmap = {"initial_transform_timeout": FOREVER}
    amcl: dict[str, Any] = {}
    if request.initial_pose:
        amcl = {
            "set_initial_pose": True,
            "initial_pose": dict(zip(("x", "y", "yaw"), request.initial_pose, strict=True)),
        }
    radii = {"global_costmap": base.robot_radius + SAFETY_MARGIN, "local_costmap": base.robot_radius}
    return {
        "amcl": {"ros__parameters": amcl},
        "controller_server": {"ros__parameters": {**velocity, "FollowPath": follower}},
        "behavior_server": {"ros__parameters": {**velocity, "max_rotational_vel": min(base.turn_rate, 1.0)}},
        **{name: {name: {"ros__parameters": {**costmap, "robot_radius": radius}}} for name, radius in radii.items()},
    }


def main() -> None:
    try:
        json.dump(stage(validate(Request, json.load(sys.stdin), "launch arguments")), sys.stdout)
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
