"""The slow work: preparing a map, and each decision. The pilot runs all of it on one worker thread."""

from __future__ import annotations

from dataclasses import dataclass

from roomba_pomdp_node.core.clusters import Cluster
from roomba_pomdp_node.core.controller import Command
from roomba_pomdp_node.core.policy import Mode, Reading
from roomba_pomdp_node.homing.localiser import Odometry
from roomba_pomdp_node.homing.policy import Homing
from roomba_pomdp_node.homing.site import site_of
from roomba_pomdp_node.pilot.settings import NodeSettings
from sweeper_common.arrays import Floats, Point
from sweeper_common.maps import OccupancyMap

SHOWN_PARTICLES = 300


@dataclass(frozen=True)
class Decision:
    """All that other threads may see of the belief."""

    command: Command
    mode: Mode
    odometry: Odometry  # at which the estimate holds
    estimate: Cluster
    confidence: float  # that the robot is in the estimate's cluster
    particles: Floats  # [n, (x, y, heading)]
    path: list[Point]
    recoveries: int


class Decider:
    def __init__(self, settings: NodeSettings) -> None:
        self.settings = settings
        self._homing: Homing | None = None

    def prepare(self, floor_map: OccupancyMap, goal: Point) -> None:
        """Raises InputError, and then nothing has changed. On the same map, what is known of the pose is kept."""
        site = site_of(floor_map, self.settings.stairs, self.settings.robot_radius)
        if self._homing and self._homing.site is site:
            self._homing.set_goal(goal)
        else:
            Homing(site, goal, self.settings).rehearse()
            self._homing = Homing(site, goal, self.settings)

    def decide(self, reading: Reading, displaced: bool, resumed: bool) -> Decision:
        homing = self._homing
        if homing is None or reading.odom is None:
            raise RuntimeError("a decision needs a prepared map and odometry")
        if displaced:
            homing.carried()
        elif resumed:
            homing.resume()
        homing.observe(reading)
        command, localiser = homing.act(), homing.localiser
        estimate = localiser.estimate
        return Decision(
            command,
            homing.mode,
            reading.odom,
            estimate,
            localiser.confidence,
            homing.belief.snapshot(SHOWN_PARTICLES),
            homing.routes.path(estimate.x, estimate.y, 10.0) if homing.mode is Mode.CONTROLLER else [],
            localiser.recoveries,
        )
