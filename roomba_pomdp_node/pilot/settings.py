"""The node's parameters, which `sweeper escape --params` reads too."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import Field, FiniteFloat

from roomba_pomdp_node.settings import HomingSettings

NODE_NAME = "roomba_pomdp_node"
BaseName = Literal["create3", "turtlebot4", "create2", "kobuki", "gz", "gazebo_classic"]


class NodeSettings(HomingSettings):
    base: BaseName = Field(default="create3", description="Which bumper, cliff and velocity topics to use.")
    map: str = Field(default="", description="A map_server YAML file. If empty, the map comes from the `map` topic.")
    goal: tuple[FiniteFloat, FiniteFloat] | None = Field(
        default=None, description="Where to go, as x and y. If not set, the goal comes from `goal_pose`."
    )
    autostart: bool = Field(default=False, description="Drive without waiting for `~/start`. For simulation.")
    time_limit: float = Field(default=1800.0, gt=0.0, description="Seconds after which a trip is given up.")
    sensor_timeout: float = Field(
        default=0.5, ge=0.05, le=5.0, description="Silence from odometry or a periodic sensor that stops the robot."
    )
    enable_stamped_cmd_vel: bool | None = Field(
        default=None, description="Send TwistStamped. If not set: only for a TurtleBot 4 after Humble."
    )
    publish_initial_pose: bool = Field(default=False, description="On arrival, hand the pose to AMCL on `initialpose`.")
    tf_broadcast: bool = Field(
        default=False, description="Publish the transform from the map to odometry. Not beside AMCL."
    )
    global_frame: str = Field(default="map", min_length=1, description="The frame of the map, the goal and the stairs.")

    def for_homing(self) -> dict[str, Any]:
        """The keywords of `Escaper.from_map`."""
        return self.model_dump(include=set(HomingSettings.model_fields))
