"""Small maps for the node's tests."""

import numpy as np
import yaml
from PIL import Image

from sweeper_common.maps import Grid, OccupancyMap

DOOR = np.s_[25:36, 59:61]  # rows and columns of `two_rooms`


def two_rooms(door_open=True):
    """12 x 6 m at 10 cm, split by a wall at x = 6 with a door at y = 3."""
    cells = np.pad(np.zeros((58, 118), np.int8), 1, constant_values=100)
    cells[:, DOOR[1]] = 100
    cells[DOOR] = 0 if door_open else 100
    return OccupancyMap(Grid(cells.shape, 0.1), cells)


def costmap_of(building, radius=0.25):
    """Inflated as Nav2 does it, with hardly a cell of zero cost."""
    cost = np.clip(98 * np.exp(-3 * (building.clearance - radius)), 1, 98)
    cells = np.where(building.free, np.where(building.clearance < radius - 1e-9, 99, cost), building.occupancy)
    return OccupancyMap(building.grid, cells.astype(np.int8), inflated=True)


def save_map(building, folder):
    """As Nav2's saver writes it on Humble, with a `free_thresh` that turns unmapped space into floor."""
    grey = np.select([building.occupancy < 0, building.occupancy == 100], [205, 0], 254).astype(np.uint8)
    Image.fromarray(grey[::-1]).save(folder / "map.pgm")
    place = {"resolution": building.grid.resolution, "origin": list(building.grid.origin)}
    path = folder / "map.yaml"
    path.write_text(
        yaml.safe_dump({"image": "map.pgm", **place, "negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.25})
    )
    return path
