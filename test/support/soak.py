"""Days of sweeping on the real node, with a battery, a keepout zone and a fault every few minutes."""

import contextlib
import re
from pathlib import Path

import numpy as np

from support import nav2_stand_in as fates
from support.base_stand_ins import Create3
from support.buildings import costmap_of, two_rooms
from support.rig import Rig
from sweeper_common.floor import Floor
from sweeper_common.maps import Grid, OccupancyMap
from sweeper_sim.sweep import load_scenario

ZONE = OccupancyMap(Grid((2, 3), 1.0, (9.0, 0.0, 0.0)), np.full((2, 3), 100, np.int8))


@contextlib.contextmanager
def changed(owner, name, value):
    before = getattr(owner, name)
    setattr(owner, name, value)
    yield
    setattr(owner, name, before)


class Soak:
    """Off the dock and with no fault present, a robot that stands is watching a goal that it reached, or stalled."""

    def __init__(self, probe, seed, runtime=5400.0, **parameters):
        self.rng = np.random.default_rng(seed)
        self.rig = rig = Rig(probe, step=1.0, dock="create3", battery_runtime=runtime, merge_radius=0, **parameters)
        self.base = Create3(rig, runtime)
        self.base.put_on_dock()
        rig.send_grid("keepout_filter_mask", ZONE)
        rig.start()
        self.world = rig.play(load_scenario("dust"), seed)
        self.faults = self.longest_stall = self.longest_watch = self.goals_in_zone = 0

    def run(self, seconds, calm=600):
        rig, end = self.rig, self.rig.time + seconds
        while rig.time < end:
            with self._fault():
                rig.run(self.rng.integers(5, 90))
            self.faults += 1
            self._watch(int(self.rng.uniform(0.5, 1.5) * calm))
            self.goals_in_zone += sum(ZONE.grid.contains(*goal.point) for goal in rig.nav2.goals)
            del rig.nav2.goals[:-5]

    def memory(self):
        """The node's resident memory, in MB."""
        return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.rig.node.pid}/status").read_text())[1]) / 1024

    def _watch(self, seconds):
        rig, stood, watched = self.rig, 0, 0
        for _ in range(seconds):
            pose = rig.robot.pose
            rig.step()
            is_content = rig.status.startswith(("charging", "docking", "undocking")) or rig.is_busy
            is_watching = rig.status == "sweeping" and rig.nav2.goals[-1].ending == "succeed"
            stood = 0 if rig.robot.pose != pose or is_content or is_watching else stood + 1
            watched = watched + 1 if is_watching else 0
            self.longest_stall, self.longest_watch = max(self.longest_stall, stood), max(self.longest_watch, watched)

    def _fault(self):
        rig = self.rig
        choices = [
            lambda: changed(rig.nav2, "is_active", False),
            lambda: changed(rig.nav2, "always", fates.LOST),
            lambda: changed(rig.nav2, "always", fates.Fate(1, 208)),
            lambda: changed(rig.nav2, "always", fates.WRONG_FRAME),
            lambda: changed(self.base, "failures", 100),
            lambda: self._without(rig.send_pose),
            lambda: self._without(rig.devices[-1]),  # the detector
            self._closed_door,
            self._clock_set,
        ]
        return choices[self.rng.integers(len(choices))]()

    def _without(self, device):
        return changed(self.rig, "devices", [other for other in self.rig.devices if other != device])

    @contextlib.contextmanager
    def _closed_door(self):
        rig = self.rig
        if abs(rig.robot.position[0] - 6) < 1:  # not on the robot
            yield
            return
        rig.send_grid("global_costmap/costmap", costmap_of(two_rooms(door_open=False)))
        closed = Floor(two_rooms(door_open=False), rig.robot.floor.robot, position=rig.robot.position)
        with changed(rig.robot, "floor", closed), changed(fates, "UNREACHABLE", fates.Fate(1, 208)):
            yield
        rig.send_grid("global_costmap/costmap", costmap_of(two_rooms()))

    @contextlib.contextmanager
    def _clock_set(self):
        self.rig.clock = float(self.rng.integers(1000, 10**6))
        self.rig.send_pose()
        self.rig.synchronise()
        yield
