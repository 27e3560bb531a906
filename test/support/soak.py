"""Days of sweeping on the real node, with a battery, a keepout zone and a fault every few minutes."""

import contextlib
from collections import Counter

import numpy as np

from support import nav2_stand_in as fates
from support.base_stand_ins import Create3
from support.buildings import costmap_of, two_rooms
from support.messages import pose_array
from support.rig import Rig
from sweeper_common.floor import Floor
from sweeper_common.maps import Grid, OccupancyMap
from sweeper_common.ros.polling import gate_qos_warnings
from sweeper_node.patrol import store
from sweeper_node.ros.node import SweeperNode
from sweeper_sim.sweep import load_scenario

ZONE = OccupancyMap(Grid((2, 3), 1.0, (9.0, 0.0, 0.0)), np.full((2, 3), 100, np.int8))
STEP, STEP_WHILE_CHARGING = 1.0, 5.0  # seconds


@contextlib.contextmanager
def changed(owner, name, value):
    before = getattr(owner, name)
    setattr(owner, name, value)
    yield
    setattr(owner, name, before)


class HostedRig(Rig):
    """With the node in this process, which costs half as much. If the node raises, so does `step`."""

    def start_node(self):
        folder = str(self.probe.folder)
        self.probe.host_node(SweeperNode, {**self.parameters, "use_sim_time": True, "state_directory": folder})
        self.synchronise()


class Soak:
    """Off the dock and with no fault present, a robot that stands is watching a goal that it reached, or stalled."""

    def __init__(self, probe, seed, scenario="dust", runtime=5400.0, **parameters):
        self.rng = np.random.default_rng(seed)
        self.rig = rig = HostedRig(
            probe, step=STEP, dock="create3", battery_runtime=runtime, merge_radius=0, **parameters
        )
        self.base = Create3(rig, runtime, charging_speed=1.5)
        self.base.put_on_dock()
        rig.send_grid("keepout_filter_mask", ZONE)
        # Most of a run's time goes into messages, so those that tell the node nothing new are few.
        rig.nav2.feedback_period, rig.nav2.result_timeout = 2.0, 0.1
        rig.start()
        self.world = rig.play(load_scenario(scenario), seed)
        self._detector = rig.devices[-1]
        gate_qos_warnings(probe)
        self.faults, self.stalls = Counter(), Counter()  # by fault: how many, and the longest stall after one
        self.longest_watch = self.goals_in_zone = 0

    def run(self, seconds, calm=600):
        rig, faults, end = self.rig, self._faults(), self.rig.time + seconds
        while rig.time < end:
            name = str(self.rng.choice(list(faults)))
            with faults[name]():
                rig.run(self.rng.integers(5, 90))
            self.faults[name] += 1
            self.stalls[name] = max(self.stalls[name], self._watch(self.rng.uniform(0.5, 1.5) * calm))
            self.goals_in_zone += sum(ZONE.grid.contains(*goal.point) for goal in rig.nav2.goals)
            del rig.nav2.goals[:-5]

    def _watch(self, seconds):
        """Returns the longest stall. Time on the dock comes on top of `seconds`, so that faults meet a busy robot."""
        rig, stood, watched, longest = self.rig, 0, 0, 0
        for _ in range(int(seconds)):
            pose = rig.robot.pose
            rig.step()
            if rig.status == "charging" and rig.time % STEP_WHILE_CHARGING == 0:
                self._charge()
            is_content = rig.status.startswith(("charging", "docking", "undocking")) or rig.is_busy
            is_watching = rig.status == "sweeping" and rig.nav2.goals[-1].ending == "succeed"
            stood = 0 if rig.robot.pose != pose or is_content or is_watching else stood + 1
            watched = watched + 1 if is_watching else 0
            longest, self.longest_watch = max(longest, stood), max(self.longest_watch, watched)
        return longest

    def _charge(self):
        rig, began = self.rig, self.rig.time
        with changed(rig, "step_seconds", STEP_WHILE_CHARGING):
            while rig.status == "charging" and self.base.charge < 0.89:
                assert rig.time - began < self.base.runtime, "the battery does not charge"
                rig.step()

    def _faults(self):
        rig = self.rig
        return {
            "Nav2 rejects goals": lambda: changed(rig.nav2, "is_active", False),
            "Nav2 never answers": lambda: changed(rig.nav2, "always", fates.LOST),
            "Nav2 reaches nothing": lambda: changed(rig.nav2, "always", fates.Fate(1, 208)),
            "Nav2 aborts at once": lambda: changed(rig.nav2, "always", fates.WRONG_FRAME),
            "Nav2 restarts": self._nav2_down,
            "docking fails": lambda: changed(self.base, "failures", 100),
            "stale pose": lambda: self._without(rig.send_pose),
            "pose jump": self._carried,
            "silent detector": lambda: self._without(self._detector),
            "flood": self._flood,
            "full disk": lambda: changed(rig, "devices", [*rig.devices, self._fill_disk]),
            "closed door": self._closed_door,
            "clock set": self._clock_set,
        }

    def _without(self, device):
        return changed(self.rig, "devices", [other for other in self.rig.devices if other != device])

    def _fill_disk(self):
        for folder in self.rig.probe.folder.glob("simulation/*/building-*"):
            with contextlib.suppress(FileExistsError):
                (folder / store.PARTIAL).symlink_to("/dev/full")

    @contextlib.contextmanager
    def _nav2_down(self):
        self.rig.nav2.crash()
        yield
        self.rig.nav2.start()
        self.rig.step(pace=0.5)  # discovery takes real time, in which the run would cover minutes

    @contextlib.contextmanager
    def _carried(self):
        if not self.base.is_docked:
            self.rig.place((self.rng.choice([2.05, 8.05]), self.rng.uniform(1, 5)))
        yield

    @contextlib.contextmanager
    def _flood(self):
        for points in self.rng.uniform(1, 5, (10, 100, 2)):
            self.rig.probe.publish("detections", pose_array(self.rig.clock, points))
        yield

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
        """By whole days, so that there are still daily rhythms to learn."""
        self.rig.clock = self.rig.clock % 86_400 + 86_400 * float(self.rng.integers(1, 10_000))
        self.rig.send_pose()
        self.rig.synchronise()
        yield
