"""Writes the files for one launch of a real robot, by robot.launch.py."""

import posixpath
from typing import Any

import yaml
from pydantic import FilePath, FiniteFloat

from roomba_pomdp_node.pilot.settings import NODE_NAME
from sweeper_cli.robot.base import Base, load_base
from sweeper_common.errors import InputError
from sweeper_sim.gazebo.nav2_parameters import nav2_parameters
from sweeper_sim.gazebo.staging import LaunchRequest, nav2_files, serve, unrotated

FOREVER = 1e8  # seconds
SAFETY_MARGIN = 0.02  # metres added to the radius for planning


class Request(LaunchRequest):
    """The launch arguments that shape these files."""

    base: str = ""
    params_file: FilePath | None = None
    nav2: bool = True
    escape: bool = False
    initial_pose: tuple[FiniteFloat, FiniteFloat, FiniteFloat] | None = None


def stage(request: Request) -> dict[str, Any]:
    """Fill `request.folder`. Returns its files' paths, the topics to remap, and the escape node's parameters."""
    base = load_base(request.base)
    _check(request, base)
    sweeper = base.sweeper_parameters()
    sweeper |= {f"{name}_file": str(path) for name in ("map", "keepout") if (path := getattr(request, name))}
    files = {
        "sweeper.yaml": _parameter_file("sweeper_node", sweeper),
        "body.yaml": _parameter_file(NODE_NAME, base.escape_parameters()),
    }
    if request.nav2 and request.map:
        building = unrotated(request.map)
        nav2 = nav2_parameters(request.namespace, request.distribution, request.params_file, _nav2_for(base, request))
        files |= nav2_files(building, request.keepout_mask(building), nav2)
    return {
        **request.write(files),
        "remappings": [pair for pair in base.topics.model_dump().items() if pair[0] != pair[1]],
        "escape": {
            "base": base.bumper,
            "map": str(request.map),
            "enable_stamped_cmd_vel": base.is_stamped(request.distribution),
            "autostart": True,
            "publish_initial_pose": True,
        },
    }


def _parameter_file(node: str, values: dict[str, Any]) -> bytes:
    return yaml.safe_dump({node: {"ros__parameters": values}}).encode()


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
    costmap: dict[str, Any] = {"initial_transform_timeout": FOREVER}
    # A costmap has a namespace of its own, where the launch's remapping of `scan` does not reach.
    costmap["obstacle_layer"] = {"scan": {"topic": posixpath.join("<robot_namespace>", base.topics.scan)}}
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
    serve(Request, stage)
