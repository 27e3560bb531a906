"""Small maps, drawn here."""

import numpy as np
import yaml
from PIL import Image

from sweeper_common.maps import Grid, OccupancyMap

RESOLUTION = 0.05
FLAT_GOAL = (6.2, 3.0)
FLAT_STAIRS = ((5.8, 0.1, 6.9, 0.7),)


def floor(width, height, *walls, origin=(0.0, 0.0, 0.0)):
    """A walled rectangle with boxes (x_min, y_min, x_max, y_max) in it, in metres from its corner."""
    cells = np.full((round(height / RESOLUTION), round(width / RESOLUTION)), 100, np.int8)
    cells[2:-2, 2:-2] = 0
    for box in walls:
        x0, y0, x1, y1 = (round(edge / RESOLUTION) for edge in box)
        cells[y0:y1, x0:x1] = 100
    return OccupancyMap(Grid(cells.shape, RESOLUTION, origin), cells)


def flat(origin=(0.0, 0.0, 0.0)):
    """Two unlike rooms with a door between, a sofa, and a sealed cupboard around (0.5, 3.5)."""
    partition = (2.6, 0.0, 2.7, 2.2), (2.6, 3.2, 2.7, 4.0)
    cupboard = (0.0, 2.9, 1.0, 3.0), (1.0, 2.9, 1.1, 4.0)
    return floor(7.0, 4.0, *partition, *cupboard, (3.8, 0.0, 5.0, 0.9), origin=origin)


def save(floor_map, folder):
    Image.fromarray(np.where(floor_map.free, 254, 0).astype(np.uint8)[::-1]).save(folder / "map.pgm")
    meta = {"image": "map.pgm", "resolution": RESOLUTION, "origin": list(floor_map.grid.origin), "negate": 0}
    (folder / "map.yaml").write_text(yaml.safe_dump(meta | {"occupied_thresh": 0.65, "free_thresh": 0.196}))
    return folder / "map.yaml"
