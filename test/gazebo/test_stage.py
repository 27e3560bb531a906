"""What apartment.launch.py makes of its arguments, checked without ROS."""

import json
import math
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from sweeper_common.assets import asset
from sweeper_common.errors import InputError
from sweeper_common.maps import load_map
from sweeper_common.settings import validate
from sweeper_sim.gazebo.stage import Request, stage

BARE_MAP = asset("worlds/l_room.yaml")


@pytest.fixture
def staged(tmp_path):
    return lambda **arguments: stage(validate(Request, {"folder": tmp_path, **arguments}, "launch arguments"))


def nav2(result):
    return yaml.safe_load(Path(result["nav2"]).read_text())


@pytest.mark.parametrize("seed", range(5))
def test_robots_start_apart_on_open_floor(staged, seed):
    result = staged(seed=str(seed))
    occupancy, keepout = load_map(result["map"]), load_map(result["keepout"])
    sweeper, roomba = (result["robots"][name][:2] for name in ("sweeper", "roomba"))
    assert math.dist(sweeper, roomba) > 1
    for start in (sweeper, roomba):
        assert occupancy.clearance[occupancy.grid.to_cell(*start)] > 0.3
        assert keepout.free[keepout.grid.to_cell(*start)]
    assert staged(seed=seed, robots="Roomba")["robots"] == {"roomba": result["robots"]["roomba"]}


@pytest.mark.parametrize(("simulator", "prefix"), [("gz", "gz-sim-"), ("classic", "libgazebo_ros_")])
def test_a_world_holds_only_its_own_simulators_plugins(staged, simulator, prefix):
    world = ElementTree.parse(staged(simulator=simulator, namespace="/lab")["world"]).find("world")
    world.remove(world.find("gui"))
    assert all(plugin.get("filename").startswith(prefix) for plugin in world.iter("plugin"))
    assert len(world.findall("model/plugin")) == 4
    namespaces = {element.text for element in world.iter("namespace")}
    assert namespaces == ({"/lab", "/lab/sweeper", "/lab/roomba"} if simulator == "classic" else set())


def test_a_bare_map_is_extruded_and_needs_a_goal_for_the_roomba(staged):
    assert list(staged(map=BARE_MAP)["robots"]) == ["sweeper"]
    result = staged(map=BARE_MAP, goal="14, 0")
    assert (list(result["robots"]), result["goal"], result["stairs"]) == (["sweeper", "roomba"], (14, 0), [])


def test_nav2_takes_its_own_sections_of_the_users_file(staged, tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "sweeper_node: {ros__parameters: {speed: 0.5}}\n"
        "/**/controller_server: {ros__parameters: {FollowPath: {desired_linear_vel: 1}}}\n"
    )
    result = staged(params_file=tmp_path / "mine.yaml", namespace="/lab")
    follow = nav2(result)["/lab/sweeper/controller_server"]["ros__parameters"]["FollowPath"]
    assert repr(follow["desired_linear_vel"]) == "1.0"
    assert "plugin" in follow
    text = Path(result["nav2"]).read_text()
    assert "topic: /lab/sweeper/scan" in text
    assert not any(word in text for word in ("sweeper_node", "<robot_namespace>", "&id"))  # ROS reads no YAML anchors


def test_both_costmaps_inflate_the_keepout_zones(staged):
    tree = nav2(staged())
    for name in ("global_costmap", "local_costmap"):
        assert tree[f"/sweeper/{name}"][name]["ros__parameters"]["filters"] == ["keepout_filter", "inflation_layer"]


def test_humble_gets_its_own_plugin_names(staged):
    planner = nav2(staged(distribution="humble"))["/sweeper/planner_server"]["ros__parameters"]["GridBased"]
    assert (planner["plugin"], planner["allow_unknown"]) == ("nav2_navfn_planner/NavfnPlanner", False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"world": "appartment"}, "did you mean 'apartment'"),
        ({"world": "mine.sdf"}, "needs its map"),
        ({"world": "missing.sdf", "map": BARE_MAP}, "cannot read missing.sdf"),
        ({"map": BARE_MAP, "robots": "both"}, "add goal:=X,Y"),
        ({"simulator": "loopback", "robots": "roomba"}, "no bumper"),
        ({"simulator": "webots"}, "'gz', 'classic' or 'loopback'"),
        ({"namespace": "/my-lab"}, "namespace"),
        ({"params_file": "missing.yaml"}, "cannot read missing.yaml"),
    ],
)
def test_bad_arguments_are_refused_with_their_cause(staged, arguments, message):
    with pytest.raises(InputError, match=message):
        staged(**arguments)


def test_the_process_speaks_json(tmp_path):
    command = [sys.executable, "-c", "from sweeper_sim.gazebo.stage import main; main()"]
    request = json.dumps({"folder": str(tmp_path), "world": "L_Room"})
    done = subprocess.run(command, input=request, capture_output=True, text=True, timeout=120, check=True)
    assert json.loads(done.stdout)["stairs"] == [[10, -7, 15, -5]]
