"""The servers of Nav2 that a patrol needs. nav2_bringup starts several more, and no keepout filter."""

from typing import Any

from launch_ros.actions import Node

from sweeper_sim.ros.launching.arguments import require
from sweeper_sim.ros.launching.nodes import node

PLUGINS = ["nav2_navfn_planner", "nav2_regulated_pure_pursuit_controller"]
QUIET = ["--ros-args", "--log-level", "warn"]  # or each new path is announced
SERVERS = {  # by node name, in the order in which they start
    "map_server": ("nav2_map_server", "map_server"),
    "keepout_filter_mask_server": ("nav2_map_server", "map_server"),
    "keepout_costmap_filter_info_server": ("nav2_map_server", "costmap_filter_info_server"),
    "amcl": ("nav2_amcl", "amcl"),
    "controller_server": ("nav2_controller", "controller_server"),
    "planner_server": ("nav2_planner", "planner_server"),
    "behavior_server": ("nav2_behaviors", "behavior_server"),
    "bt_navigator": ("nav2_bt_navigator", "bt_navigator"),
}


def servers(names: list[str], namespace: str, stage: dict[str, Any]) -> list[Node]:
    """These servers and their lifecycle manager."""
    require(dict.fromkeys([*(SERVERS[name][0] for name in names), "nav2_lifecycle_manager"]))
    maps = {"map_server": stage["map"], "keepout_filter_mask_server": stage["keepout"]}
    nodes = []
    for name in names:
        package, executable = SERVERS[name]
        # The launch itself notices a dead server. Heartbeats would only add false alarms on a busy computer.
        values: dict[str, Any] = {"use_sim_time": stage.get("use_sim_time", True), "bond_heartbeat_period": 0.0}
        values |= {"yaml_filename": maps[name]} if name in maps else {}
        # A name given here would also rename the costmap nodes inside the controller and the planner.
        renamed = name if name != executable else None
        nodes.append(node(package, executable, namespace, values, [stage["nav2"]], name=renamed, arguments=QUIET))
    manager = {"autostart": True, "node_names": names, "bond_timeout": 0.0}
    return [*nodes, node("nav2_lifecycle_manager", "lifecycle_manager", namespace, manager)]


def navigation(namespace: str, stage: dict[str, Any], *, amcl: bool) -> list[Node]:
    require(PLUGINS)
    return servers([name for name in SERVERS if amcl or name != "amcl"], namespace, stage)
