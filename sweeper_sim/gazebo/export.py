"""Turns a floor plan or a map into the files that Gazebo and Nav2 read."""

import io
import re
from pathlib import Path

import numpy as np
import yaml
from PIL import Image

from sweeper_common.errors import InputError
from sweeper_common.maps import OccupancyMap, load_map
from sweeper_common.maps.map_file import UNMAPPED_GREY
from sweeper_common.settings import read_yaml
from sweeper_sim.gazebo.plan import load_plan
from sweeper_sim.gazebo.sdf import to_text
from sweeper_sim.gazebo.world import extrude, furnish

Files = dict[str, bytes]  # contents by file name


def export(source: Path, folder: Path, *, overwrite: bool = False) -> list[Path]:
    """Write NAME.sdf for a map; for a floor plan, also its map NAME.yaml and NAME_keepout.yaml."""
    name = source.stem.removesuffix(".plan")
    world_name = re.sub(r"\W", "_", name, flags=re.ASCII)  # it becomes part of topic names
    if "rooms" in map(str.lower, map(str, read_yaml(source))):
        plan = load_plan(source)
        world = furnish(plan, world_name)
        files = map_files(plan.map(), name) | map_files(plan.keepout(), f"{name}_keepout")
    else:
        world, files = extrude(load_map(source), world_name), {}
    files[f"{name}.sdf"] = to_text(world).encode()
    for path in (folder / file for file in files):
        if path.exists() and path.samefile(source):
            raise InputError(f"the map would replace the plan {source}; rename the plan to {name}.plan.yaml")
        if path.exists() and not overwrite:
            raise InputError(f"{path} exists; pass --force to replace it, or choose another --output")
    return write(files, folder)


def map_files(occupancy: OccupancyMap, name: str) -> Files:
    """NAME.yaml and NAME.pgm, as map_server reads them."""
    grey = np.select([occupancy.free, occupancy.occupancy < 0], [254, UNMAPPED_GREY], 0).astype(np.uint8)
    image = io.BytesIO()
    Image.fromarray(grey[::-1]).save(image, "PPM")
    description = {
        "image": f"{name}.pgm",
        "resolution": occupancy.grid.resolution,
        "origin": list(occupancy.grid.origin),
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,
    }
    text = yaml.safe_dump(description, sort_keys=False, default_flow_style=None)
    return {f"{name}.yaml": text.encode(), f"{name}.pgm": image.getvalue()}


def write(files: Files, folder: Path) -> list[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write {error.filename}: {error.strerror}; choose another folder") from None
    return [folder / name for name in files]
