"""Feeds the map, the costmap with its patches, and the keepout mask to the patrol."""

from collections.abc import Callable
from functools import partial

from map_msgs.msg import OccupancyGridUpdate
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node

from sweeper_common.errors import InputError
from sweeper_common.ros import qos
from sweeper_common.ros.messages import from_occupancy_grid, to_cells
from sweeper_node.patrol.patrol import Patrol
from sweeper_node.patrol.perception.building import Building

TOPICS = {"map_topic": "map", "costmap": "global_costmap/costmap", "keepout_topic": "keepout_filter_mask"}


class MapTopics:
    def __init__(self, node: Node, patrol: Patrol) -> None:
        self._node, self._patrol = node, patrol
        for source, topic in TOPICS.items():
            node.create_subscription(OccupancyGrid, topic, partial(self._on_grid, source), qos.latched())
        node.create_subscription(OccupancyGridUpdate, "global_costmap/costmap_updates", self._on_patch, 100)

    def poll(self) -> None:
        """Where someone is about to publish a mask, no goal may go out before it."""
        building, topic = self._patrol.building, self._node.resolve_topic_name(TOPICS["keepout_topic"])
        has_mask = bool(building.keepout_topic or building.keepout_file)
        self._patrol.awaits_keepout = not has_mask and self._node.count_publishers(topic) > 0

    def _on_grid(self, source: str, message: OccupancyGrid) -> None:
        def change(building: Building) -> Building:
            frame, wanted = message.header.frame_id.lstrip("/"), self._patrol.settings.global_frame
            if frame not in ("", wanted):
                raise InputError(f"its frame is '{frame}', but global_frame is '{wanted}'")
            return building.with_map(source, from_occupancy_grid(message, inflated=source == "costmap"))

        self._apply(TOPICS[source], change)

    def _on_patch(self, patch: OccupancyGridUpdate) -> None:
        def change(building: Building) -> Building:
            return building.with_patch(patch.y, patch.x, to_cells(patch.data, patch.height, patch.width))

        if patch.width and patch.height:
            self._apply("global_costmap/costmap_updates", change)

    def _apply(self, topic: str, change: Callable[[Building], Building]) -> None:
        try:
            self._patrol.building = change(self._patrol.building)
        except InputError as problem:
            self._patrol.drop("dropped_maps", f"ignoring {topic}: {problem}")
        self.poll()
