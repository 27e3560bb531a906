"""Writes a map as Nav2's saver does on Humble, whose `free_thresh` turns unmapped space into floor."""

import numpy as np
import yaml
from PIL import Image


def save_map(building, folder):
    grey = np.select([building.occupancy < 0, building.occupancy == 100], [205, 0], 254).astype(np.uint8)
    Image.fromarray(grey[::-1]).save(folder / "map.pgm")
    place = {"resolution": building.grid.resolution, "origin": list(building.grid.origin)}
    path = folder / "map.yaml"
    path.write_text(
        yaml.safe_dump({"image": "map.pgm", **place, "negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.25})
    )
    return path
