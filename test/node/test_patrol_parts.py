"""The node's settings, files and geometry, which need no ROS."""

import math
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import parameter_reference
from support.buildings import costmap_of, two_rooms
from support.offline_patrol import OfflinePatrol

from sweeper_common.assets import asset
from sweeper_common.errors import InputError
from sweeper_common.maps import Grid, OccupancyMap, load_map
from sweeper_common.settings import read_parameters, validate
from sweeper_node.patrol import shift_log, store
from sweeper_node.patrol.perception.building import Building
from sweeper_node.patrol.perception.landmarks import SAME_BUILDING, landmarks, likeness
from sweeper_node.patrol.settings import LIVE, NodeSettings

quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)


def test_the_shipped_file_states_the_defaults():
    path = asset("config/sweeper.yaml")
    assert validate(NodeSettings, read_parameters(path, "sweeper_node"), path) == NodeSettings()
    assert NodeSettings.model_fields.keys() >= LIVE


def test_the_parameter_reference_is_current():
    is_current = parameter_reference.PAGE.read_text() == parameter_reference.reference()
    assert is_current, "run: ./run python test/support/parameter_reference.py"


@pytest.mark.parametrize(
    ("hours", "working", "resting"),
    [("8:00-18:30", ["08:00", "18:29"], ["07:59", "18:30"]), ("22:00 - 06:00", ["23:00", "05:59"], ["12:00"])],
)
def test_working_hours(hours, working, resting):
    is_working = NodeSettings(working_hours=hours).is_working_time
    for hour in working + resting:
        assert is_working(3600 * int(hour[:2]) + 60 * int(hour[3:])) == (hour in working)


def test_the_sweeper_is_told_the_local_time_of_day(monkeypatch):
    run = OfflinePatrol(two_rooms(), NodeSettings(policy="planner"), (2.05, 3.05), lambda *_: [])
    run.time = 20_000 * 86_400 + 22 * 3600  # 22:00 UTC
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EAST-5")
        time.tzset()
        run.run(2)
    time.tzset()
    assert run.patrol.planner.plan.sweeper.belief.places.rates.rhythms.slot == 2 * 3  # half hours


@quick
@given(st.floats(0.03, 0.6), st.floats(-2, 8), st.floats(-2, 4), st.floats(-math.pi, math.pi))
def test_a_mask_on_any_grid_forbids_the_same_places(resolution, x, y, yaw):
    cells = 100 * np.random.default_rng(0).integers(0, 2, (20, 30), np.int8)
    building = Building(keepout_topic=OccupancyMap(Grid(cells.shape, resolution, (x + 1e-4, y + 1e-4, yaw)), cells))
    grid = two_rooms().grid
    mask = building.keepout(grid).occupancy
    for cell in np.ndindex(15, 30):
        cell = 4 * cell[0], 4 * cell[1]
        assert (mask[cell] == 100) == building.in_keepout(grid.to_world(*cell))


@quick
@given(st.floats(1, 11), st.floats(1, 5), st.floats(0.5, 8), st.floats(0, math.tau))
def test_no_cell_outside_the_patrol_area_is_allowed(x, y, size, turn):
    angles = turn + np.arange(3) * math.tau / 3
    outward = np.column_stack([np.cos(angles), np.sin(angles)])
    grid = two_rooms().grid
    mask = Building(patrol_area=tuple(map(tuple, (x, y) + size * outward))).keepout(grid).occupancy
    allowed = grid.to_points(np.argwhere(mask == 0))
    assert ((allowed - (x, y)) @ outward.T >= -size / 2).all()
    assert len(allowed) or size < 1


def test_a_building_is_known_by_its_costmap_and_with_a_door_shut_but_not_mirrored():
    apartment = load_map(asset("worlds/apartment.yaml"))
    assert likeness(landmarks(two_rooms()), costmap_of(two_rooms(door_open=False))) > SAME_BUILDING
    assert likeness(landmarks(apartment), OccupancyMap(apartment.grid, apartment.occupancy[::-1])) < SAME_BUILDING


def saved_twice(directory):
    for saved_at in (1.0, 2.0):
        store.save(directory / "building-1", {"landmarks": landmarks(two_rooms()), "saved_at": np.array(saved_at)})
    return directory / "building-1" / store.LATEST


@quick
@given(st.floats(0, 0.999), st.booleans())
def test_damage_anywhere_in_the_file_never_gives_a_wrong_state(tmp_path_factory, place, is_cut):
    latest = saved_twice(tmp_path_factory.mktemp("state"))
    data = bytearray(latest.read_bytes())
    data[int(place * len(data))] ^= 0xFF
    latest.write_bytes(data[: int(place * len(data))] if is_cut else data)
    reader = store.Store(latest.parents[1])
    _, state = reader.recall(two_rooms(), lambda _: None)
    assert np.array_equal(state["landmarks"], landmarks(two_rooms()))
    assert state["saved_at"] == (1 if reader.set_aside else 2)


def test_a_state_that_the_sweeper_refuses_is_set_aside_whole(tmp_path):
    def refuse_the_latest(state):
        if state["saved_at"] == 2:
            raise InputError("from a newer release")

    content = saved_twice(tmp_path).read_bytes()
    reader = store.Store(tmp_path)
    assert reader.recall(two_rooms(), refuse_the_latest)[1]["saved_at"] == 1
    assert [path.read_bytes() for path in reader.set_aside] == [content]


def test_robots_and_simulations_never_share_a_directory():
    cases = [("/sweeper_node", True), ("/sweeper_node", False), ("/other/sweeper_node", False)]
    assert len({store.robot_directory("/same", name, simulated=simulated) for name, simulated in cases}) == 3


def test_the_shift_log_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(shift_log, "FILE_BYTES", 1000)
    log = shift_log.ShiftLog()
    log.open(tmp_path)
    for second in range(1000):
        log.write(second, "pose", x=1.0, y=2.0)
    assert 9000 < sum(path.stat().st_size for path in tmp_path.iterdir()) <= 10_000
    assert '"time": 999' in (tmp_path / "shifts.jsonl").read_text()
