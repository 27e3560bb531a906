"""Memory across restarts, on the real node."""

import fcntl
import json
import os
import resource
import select
import signal

import numpy as np
import pytest

pytest.importorskip("rclpy")

from geometry_msgs.msg import PoseArray
from support.messages import pose_array

from sweeper_common.maps import Grid, OccupancyMap
from sweeper_node.patrol import store

pytestmark = pytest.mark.ros

HOT_SPOT = 9.5, 1.5


def teach(rig):
    rig.connect(PoseArray, "detections")
    for _ in range(10):
        rig.probe.publish("detections", pose_array(rig.clock, [HOT_SPOT]))
        rig.run(10)


def restart(rig, signal_number, building=None):
    rig.node.send(signal_number)
    rig.probe.spin_until(lambda: not rig.node.running, "the exit")
    rig.send_maps(building or rig.building)
    rig.start_node()
    rig.await_driving()


def kill_during_a_save(rig):
    """A small pipe in the place of the new file holds the save half-way. The kill leaves what had been written."""
    rig.run_until(lambda: not rig.is_busy, "end of the last save", 1)
    partial = folder_of(rig) / store.PARTIAL
    os.mkfifo(partial)
    with open(os.open(partial, os.O_RDWR), "rb", buffering=0) as pipe:
        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 4096)
        rig.run_until(lambda: select.select([pipe], [], [], 0)[0], "save", 60)
        rig.node.stop(signal.SIGKILL)
        partial.unlink()
        partial.write_bytes(pipe.read(4096))


def folder_of(rig):
    return rig.probe.folder / "continual_sweeper/simulation/sweeper_node/building-1"


def test_it_remembers_through_a_kill_during_a_save_and_through_a_damaged_file(make_rig):
    rig = make_rig(merge_radius=0).start()
    teach(rig)
    kill_during_a_save(rig)
    restart(rig, signal.SIGKILL)
    rig.expect_sweeping()
    assert rig.hottest_place() == pytest.approx(HOT_SPOT, abs=0.8)

    rig.node.stop(signal.SIGKILL)
    latest = folder_of(rig) / store.LATEST
    damaged = latest.read_bytes()[:-100]
    latest.write_bytes(damaged)
    restart(rig, signal.SIGKILL)
    assert any("damaged state was set aside" in status for status in rig.statuses)
    assert rig.hottest_place() == pytest.approx(HOT_SPOT, abs=0.8)
    rig.run(100)
    assert (folder_of(rig) / "state.npz.damaged-1").read_bytes() == damaged

    lines = [json.loads(line) for line in (folder_of(rig) / "shifts.jsonl").read_text().splitlines()]
    assert sum(line["kind"] == "start" for line in lines) == 3
    assert [(line["x"], line["y"]) for line in lines if line["kind"] == "event"] == [HOT_SPOT] * 10


def test_it_saves_on_shutdown_and_keeps_each_building_apart(make_rig):
    rig = make_rig(merge_radius=0, save_period=10_000).start()
    teach(rig)
    elsewhere = np.pad(np.zeros((38, 108), np.int8), 1, constant_values=100)
    restart(rig, signal.SIGINT, OccupancyMap(Grid(elsewhere.shape, 0.1), elsewhere))
    rates = rig.event_rate()
    assert rates.occupancy[rates.grid.to_cell(*HOT_SPOT)] < 1.5 * rates.occupancy[rates.grid.to_cell(8, 3)]

    rig.send_maps(rig.building)  # as when map_server loads another floor
    rig.run(10)
    assert rig.hottest_place() == pytest.approx(HOT_SPOT, abs=0.8)


def test_a_full_disk_is_reported_and_spoils_nothing(rig):
    rig.run(50)
    saved = (folder_of(rig) / store.LATEST).read_bytes()
    # A limit on the size of the node's files makes its writes fail part of the way, as a full disk does.
    resource.prlimit(rig.node.pid, resource.RLIMIT_FSIZE, (1000, resource.RLIM_INFINITY))
    metres = rig.robot.metres
    rig.expect_status("cannot save what was learned", within=60)
    rig.run(30)
    assert rig.robot.metres > metres + 5
    assert (folder_of(rig) / store.LATEST).read_bytes() == saved
    resource.prlimit(rig.node.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    rig.run_until(lambda: rig.status == "sweeping", "recovery", 10)
    assert store.load(folder_of(rig) / store.LATEST)["saved_at"] > rig.clock - 10
