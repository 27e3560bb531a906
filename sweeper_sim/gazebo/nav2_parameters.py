"""Nav2's parameters for one launch: the shipped ones, with the distribution's and the user's laid over them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sweeper_common.assets import asset
from sweeper_common.settings import read_yaml


def nav2_parameters(
    namespace: str, distribution: str, user_file: Path | None, robot: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """A ROS parameter tree for a Nav2 that runs in `namespace`. `robot` adapts it to another base."""
    tree = read_yaml(asset("config/nav2.yaml"))
    if distribution == "humble":
        tree = _overlay(tree, read_yaml(asset("config/nav2_humble.yaml")))
    else:  # Humble's behaviour trees are of an older format, so it keeps Nav2's default
        tree["bt_navigator"]["ros__parameters"]["default_nav_to_pose_bt_xml"] = str(
            asset("config/navigate_to_pose.xml")
        )
    tree = _overlay(tree, robot or {})
    if user_file:
        sections = {str(name).rpartition("/")[2]: section for name, section in read_yaml(user_file).items()}
        tree = _overlay(tree, {name: section for name, section in sections.items() if name in tree})
    return {f"{namespace}/{name}": _fill_in(section, namespace) for name, section in tree.items()}


def _overlay(base: Any, change: Any) -> Any:
    if isinstance(base, Mapping) and isinstance(change, Mapping):
        return {**base, **{key: _overlay(base.get(key), value) for key, value in change.items()}}
    # Nav2 refuses 1 where it has declared 1.0.
    return float(change) if isinstance(base, float) and type(change) is int else change


def _fill_in(value: Any, namespace: str) -> Any:
    """Also undoes YAML's aliases, which ROS cannot read."""
    if isinstance(value, Mapping):
        return {key: _fill_in(item, namespace) for key, item in value.items()}
    if isinstance(value, list):
        return list(value)
    return value.replace("<robot_namespace>", namespace) if isinstance(value, str) else value
