"""Launch arguments: declared in one table, and read as plain values."""

import os
import shutil
from collections.abc import Callable, Iterable
from typing import Any

from ament_index_python.packages import PackageNotFoundError, get_package_prefix
from launch.actions import DeclareLaunchArgument, OpaqueFunction

from launch import LaunchContext, LaunchDescription
from sweeper_common.errors import InputError

DESCRIPTIONS = {
    "namespace": "The namespace to start in.",
    "params_file": "A parameter file, laid over the shipped ones. It need hold only what you change.",
    "use_sim_time": "Follow /clock rather than the computer's clock.",
    "use_rviz": "Open RViz.",
    "headless": "Keep Gazebo's window shut.",
    "simulator": "gz (Harmonic), classic (Gazebo 11) or loopback (Nav2's light simulator, sweeper only).",
    "robots": "both, sweeper, roomba, or auto: all that the world and the simulator allow.",
    "world": "apartment (the default), l_room, a floor plan, or an SDF file together with map.",
    "map": "A map_server YAML file.",
    "keepout": "A keepout mask, in place of the floor plan's.",
    "goal": "Where the roomba should go, as X,Y in the map frame.",
    "scenario": "How events arise: a shipped scenario's name, or a file.",
    "policy": "How the sweeper chooses goals: deep_r, dps_max, adt_greedy, coverage or planner.",
    "seed": "Fixes every random choice.",
    "real_time_factor": "Simulated seconds per real second, if the computer keeps up.",
    "initial_pose": "X,Y,HEADING to give AMCL. By default its estimate is left alone.",
    "base": "The robot: a name from config/bases, or a preset file.",
    "nav2": "Start localisation and Nav2.",
    "escape": "Find the pose by bumper first, then sweep.",
}


class Arguments(dict[str, str]):
    """Each argument's text. An empty one was left to its default."""

    def flag(self, name: str) -> bool:
        text = self[name].lower()
        if text not in ("true", "false", "1", "0"):
            raise InputError(f"{name}:={self[name]} should be true or false")
        return text in ("true", "1")

    def numbers(self, name: str, count: int) -> list[float]:
        try:
            numbers = [float(word) for word in self[name].strip("[]() ").replace(",", " ").split()]
        except ValueError:
            numbers = []
        if len(numbers) != count:
            raise InputError(f"{name}:={self[name]} should be {count} numbers with commas between")
        return numbers

    def given(self, *names: str) -> dict[str, str]:
        return {name: self[name] for name in names if self[name]}

    @property
    def namespace(self) -> str:
        """Empty, or with a leading slash."""
        return f"/{self['namespace'].strip('/')}".rstrip("/")


def describe(make_actions: Callable[[Arguments], list[Any]], **defaults: str) -> LaunchDescription:
    """A launch description that declares these arguments, and runs the actions made from their values."""

    def read(context: LaunchContext) -> list[Any]:
        values = {name: context.launch_configurations[name].strip() for name in defaults}
        for name in values.keys() & {"params_file", "world", "map", "keepout", "scenario"}:
            values[name] = os.path.expanduser(values[name])  # the shell leaves a ~ after := alone
        return make_actions(Arguments(values))

    declared = [
        DeclareLaunchArgument(name, default_value=default, description=DESCRIPTIONS[name])
        for name, default in defaults.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=read)])


def distribution() -> str:
    return os.environ.get("ROS_DISTRO", "jazzy")


def require(packages: Iterable[str], remedy: str = "") -> None:
    """Refuse to launch without these ROS packages, and give the line that installs them, or another remedy."""
    missing = [package for package in packages if not _is_installed(package)]
    if missing:
        names = " ".join(f"ros-{distribution()}-{package.replace('_', '-')}" for package in missing)
        remedy = remedy or f"Install with: sudo apt install {names}"
        raise InputError(f"{', '.join(missing)} not found. {remedy}")


def _is_installed(package: str) -> bool:
    if package == "ros_gz_sim":  # wanted only for the Gazebo that it brings
        return shutil.which("gz") is not None
    try:
        get_package_prefix(package)
    except PackageNotFoundError:
        return False
    return True
