"""Worlds, maps and keepout masks agree, for the shipped plans and for any plan or map."""

import math
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml
from scipy.spatial import KDTree

from sweeper_common.assets import asset
from sweeper_common.errors import InputError
from sweeper_common.maps import Grid, OccupancyMap, load_map
from sweeper_sim.gazebo import world as world_module
from sweeper_sim.gazebo.export import export, map_files, write
from sweeper_sim.gazebo.plan import load_plan

SHIPPED = ["apartment", "l_room"]
ROOM = {"rooms": {"only": [0, 0, 4, 3]}}


def solid_at(sdf, grid, height):
    """Which cell centres lie inside a collision box, worked out from the SDF's text alone."""
    points = grid.to_points(np.indices(grid.shape).reshape(2, -1).T)
    inside = np.zeros(len(points), bool)
    for model in ElementTree.parse(sdf).iter("model"):
        x, y, z, _, _, yaw = map(float, model.findtext("pose").split())
        local = (points - (x, y)) @ [[math.cos(yaw), -math.sin(yaw)], [math.sin(yaw), math.cos(yaw)]]
        for box in model.iter("collision"):
            centre = np.array(box.findtext("pose").split()[:3], float)
            half = np.array(box.findtext("geometry/box/size").split(), float) / 2
            if abs(height - z - centre[2]) < half[2]:
                inside |= (np.abs(local - centre[:2]) < half[:2]).all(axis=1)
    return inside.reshape(grid.shape)


def sweeper_world(*arguments, cwd):
    command = [sys.executable, "-m", "sweeper_cli", "world", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=120)


def save_plan(folder, plan, name="home.plan.yaml"):
    (folder / name).write_text(yaml.safe_dump(plan))
    return folder / name


@pytest.mark.parametrize("name", SHIPPED)
def test_the_shipped_files_are_what_their_plan_gives(name, tmp_path):
    written = export(asset(f"worlds/{name}.plan.yaml"), tmp_path)
    assert len(written) == 5
    for path in written:
        assert path.read_bytes() == asset(f"worlds/{path.name}").read_bytes(), f"{path.name} is out of date"


@pytest.mark.parametrize("name", SHIPPED)
@pytest.mark.parametrize("height", [0.05, 0.16], ids=["bumper", "lidar"])
def test_the_world_is_solid_exactly_where_the_map_is_occupied(name, height):
    occupancy = load_map(asset(f"worlds/{name}.yaml"))
    assert occupancy.grid.resolution == 0.1
    assert np.array_equal(solid_at(asset(f"worlds/{name}.sdf"), occupancy.grid, height), occupancy.occupancy == 100)


@pytest.mark.parametrize("name", SHIPPED)
def test_the_keepout_mask_covers_the_hole_in_the_floor_and_a_robots_radius_more(name):
    occupancy, keepout = (load_map(asset(f"worlds/{name}{suffix}.yaml")) for suffix in ("", "_keepout"))
    grid, [stairs] = occupancy.grid, load_plan(asset(f"worlds/{name}.plan.yaml")).stairs
    hole = ~solid_at(asset(f"worlds/{name}.sdf"), grid, -0.05)
    hole_points = grid.to_points(np.argwhere(hole))
    assert [*hole_points.min(axis=0) - 0.05, *hole_points.max(axis=0) + 0.05] == pytest.approx(stairs.box)
    assert occupancy.free[hole].all()

    gaps = KDTree(hole_points).query
    assert gaps(grid.to_points(np.argwhere(keepout.free)))[0].min() >= 0.25 + 0.1
    assert gaps(grid.to_points(np.argwhere(~keepout.free)))[0].max() < 0.5


def test_the_apartment_has_900_square_metres():
    assert load_map(asset("worlds/apartment.yaml")).occupancy.size * 0.1**2 == pytest.approx(900)


@pytest.mark.parametrize("seed", range(8))
def test_any_map_extrudes_to_a_world_that_agrees_with_it(seed, tmp_path):
    rng = np.random.default_rng(seed)
    grid = Grid(
        tuple(rng.integers(1, 25, 2).tolist()), [0.05, 0.1, 1.0][seed % 3], tuple(rng.uniform(-3, 3, 3).tolist())
    )
    occupancy = OccupancyMap(grid, rng.choice([0, 0, 0, 100, -1], grid.shape).astype(np.int8))
    [sdf] = export(write(map_files(occupancy, "site"), tmp_path)[0], tmp_path)
    assert np.array_equal(solid_at(sdf, grid, 0.1), ~occupancy.free)
    assert solid_at(sdf, grid, -0.05).all()


def test_the_command_writes_a_world_and_replaces_nothing_unasked(tmp_path):
    source = asset("worlds/l_room.yaml")
    assert sweeper_world(source, cwd=tmp_path).stdout.strip() == "l_room.sdf"
    (tmp_path / "l_room.sdf").write_text("edited by hand")
    again = sweeper_world(source, cwd=tmp_path)
    assert (again.returncode, "--force" in again.stderr) == (2, True)
    assert (tmp_path / "l_room.sdf").read_text() == "edited by hand"
    assert sweeper_world(source, "--force", cwd=tmp_path).returncode == 0
    assert ElementTree.parse(tmp_path / "l_room.sdf").find("world").get("name") == "l_room"


def test_a_plan_is_never_replaced_by_its_own_map(tmp_path):
    with pytest.raises(InputError, match=r"rename the plan to home\.plan\.yaml"):
        export(save_plan(tmp_path, ROOM, "home.yaml"), tmp_path, overwrite=True)


def test_names_stay_text(tmp_path):
    plan = ROOM | {"closed_doors": {'"/><include>\x01::': [4.0, 1.0, 4.2, 2.0]}}
    sdf = export(save_plan(tmp_path, plan, 'a "<b>&.plan.yaml'), tmp_path)[-1]
    assert not list(ElementTree.parse(sdf).iter("include"))
    assert load_map(sdf.with_suffix(".yaml")).free.sum() == 40 * 30


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rooms": {"a": [0, 0, 4.05, 3]}}, "multiple of the map's 0.1 m cell"),
        ({"rooms": {"a": [4, 0, 0, 3]}}, "each minimum below its maximum"),
        ({"rooms": {"a": [0, 0, 4000, 3000]}}, "are its lengths in metres"),
        ({"exit": [9, 9]}, "not on free floor"),
        ({"furnitur": []}, "did you mean 'furniture'"),
        ({"version": 2}, "version"),
    ],
)
def test_a_bad_plan_is_refused_with_its_cause(change, message, tmp_path):
    with pytest.raises(InputError, match=message):
        export(save_plan(tmp_path, ROOM | change), tmp_path)
    assert len(list(tmp_path.iterdir())) == 1


def test_a_map_of_noise_is_refused(tmp_path):
    side = math.ceil(math.sqrt(2 * world_module.MAX_WALL_BOXES)) + 1
    chequers = OccupancyMap(Grid((side, side), 0.05), (np.indices((side, side)).sum(axis=0) % 2 * 100).astype(np.int8))
    with pytest.raises(InputError, match="despeckle"):
        export(write(map_files(chequers, "noise"), tmp_path)[0], tmp_path)
