"""Map files, as map_server reads them and as people save them."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from sweeper_common.errors import InputError
from sweeper_common.maps import Grid, OccupancyMap, load_map

KEYS = {
    "image": "map.pgm",
    "resolution": 0.1,
    "origin": [1, 2, 0],
    "negate": 0,
    "occupied_thresh": 0.65,
    "free_thresh": 0.25,
}
GREYS = np.array([[0, 50, 128, 205, 254]], np.uint8)


def write(folder, pixels=GREYS, **changes):
    keys = {key: value for key, value in (KEYS | changes).items() if value is not None}
    Image.fromarray(pixels).save(folder / keys.get("image", "map.pgm"))
    (folder / "map.yaml").write_text("".join(f"{key}: {value}\n" for key, value in keys.items()))
    return folder / "map.yaml"


@pytest.mark.parametrize("image", ["map.pgm", "map.png"])
@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, [100, 100, -1, -1, 0]),  # grey 205 is under free_thresh, and still unknown
        ({"negate": 1}, [0, 0, -1, -1, 100]),
        ({"mode": "scale"}, [100, 100, 62, 0, 0]),
        ({"mode": "raw", "negate": 1}, [0, 50, -1, -1, -1]),
        ({"mode": "Trinary", "negate": "False", "resolution": "1e-1"}, [100, 100, -1, -1, 0]),
    ],
)
def test_modes(tmp_path, image, keys, expected):
    assert load_map(write(tmp_path, image=image, **keys)).occupancy.tolist() == [expected]


def test_colour_alpha_and_sixteen_bits(tmp_path):
    rgba = np.array([[[254, 254, 254, 255], [254, 254, 254, 100], [0, 0, 0, 255]]], np.uint8)
    assert load_map(write(tmp_path, rgba, image="map.png")).occupancy.tolist() == [[0, -1, 100]]
    deep = GREYS.astype(np.uint16) * 257
    assert load_map(write(tmp_path, deep, image="map.png")).occupancy.tolist() == [[100, 100, -1, -1, 0]]


def test_the_top_row_is_the_largest_y_and_the_origin_turns_the_map(tmp_path):
    loaded = load_map(write(tmp_path, np.array([[0, 254], [254, 254]], np.uint8), origin=[1, 2, math.pi / 2]))
    assert loaded.grid.to_world(*np.argwhere(loaded.occupancy == 100)[0]) == pytest.approx((0.85, 2.05))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_map(tmp_path, encoding):
    path = write(tmp_path)
    clean = load_map(path)
    path.write_bytes(path.read_text().replace("\n", "\r\n").replace("negate", "Negate").encode(encoding))
    assert load_map(path) == clean


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"resolution": None}, "'resolution' is missing"),
        ({"resolution": 0}, "'resolution' is 0"),
        ({"resolution": "0,05"}, "'resolution' is '0,05'"),
        ({"resolution": ".nan"}, "'resolution'"),
        ({"origin": [0, 0]}, "origin"),
        ({"mode": "binary"}, "'trinary', 'scale' or 'raw'"),
        ({"free_thresh": 0.9}, "swap them"),
        ({"negate": "0\nnegate: 1"}, "'negate' is given again"),
    ],
)
def test_bad_keys_are_named(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        load_map(write(tmp_path, **keys))


@pytest.mark.parametrize("side", [9300, 20_000])
def test_a_map_over_the_limit_is_refused_from_its_header(tmp_path, side):
    path = write(tmp_path)
    (tmp_path / "map.pgm").write_bytes(f"P5 {side} {side} 255\n".encode())
    with pytest.raises(InputError, match="85,000,000 cells"):
        load_map(path)


def test_a_patch_changes_a_copy():
    costmap = OccupancyMap(Grid((3, 3), 1.0), np.zeros((3, 3), np.int8), inflated=True)
    patched = costmap.patched(1, 2, np.array([[99], [100]], np.int8))
    assert patched.occupancy[:, 2].tolist() == [0, 99, 100]
    assert patched.free[:, 2].tolist() == [True, True, False]
    assert not costmap.occupancy.any()
    with pytest.raises(InputError, match="does not fit"):
        costmap.patched(2, 2, np.zeros((2, 1), np.int8))


@settings(derandomize=True, deadline=None, database=None)
@given(st.tuples(st.floats(-100, 100), st.floats(-100, 100), st.floats(-7, 7)), st.integers(0, 49), st.integers(0, 79))
def test_cells_and_points_round_trip(origin, row, column):
    grid = Grid((50, 80), 0.05, origin)
    point = grid.to_world(row, column)
    assert grid.contains(*point)
    assert grid.to_cell(*point) == (row, column)
    assert grid.to_points([(row, column)])[0] == pytest.approx(point)
    assert grid.to_cells([point]).tolist() == [[row, column]]
