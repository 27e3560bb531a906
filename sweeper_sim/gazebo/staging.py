"""What every launch's staging shares, whether the robot is simulated or real.

`ros2 launch` runs in the system's Python, which lacks this package's dependencies, so a launch
has its files written by a process: arguments in and description out, as JSON.
"""

import json
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import yaml
from pydantic import Field

from sweeper_common.errors import InputError
from sweeper_common.maps import OccupancyMap, load_map
from sweeper_common.settings import Settings, validate
from sweeper_sim.gazebo.export import map_files, write


class LaunchRequest(Settings):
    """The arguments that all launches have."""

    folder: Path
    map: Path | None = None
    keepout: Path | None = None
    params_file: Path | None = None
    namespace: str = Field("", pattern=r"^(/[A-Za-z_][A-Za-z0-9_]*)*$")
    distribution: str = "jazzy"

    def keepout_mask(self, building: OccupancyMap) -> OccupancyMap:
        """The user's, or else one without zones."""
        if self.keepout:
            return load_map(self.keepout)
        return OccupancyMap(building.grid, np.zeros_like(building.occupancy))

    def write(self, files: dict[str, bytes]) -> dict[str, str]:
        """Returns each file's path by its stem. A map is known by its YAML file."""
        return {path.stem: str(path) for path in write(files, self.folder) if path.suffix != ".pgm"}


R = TypeVar("R", bound=LaunchRequest)


def unrotated(path: Path) -> OccupancyMap:
    occupancy = load_map(path)
    if occupancy.grid.origin[2]:
        raise InputError(f"{path}: AMCL and Nav2's costmaps ignore the yaw in 'origin'; set it to 0")
    return occupancy


def nav2_files(building: OccupancyMap, keepout: OccupancyMap, parameters: Mapping[str, Any]) -> dict[str, bytes]:
    """The maps are written afresh, so that Nav2 too leaves unmapped space unknown."""
    maps = map_files(building, "map") | map_files(keepout, "keepout")
    return {**maps, "nav2.yaml": yaml.safe_dump(parameters).encode()}


def serve(model: type[R], stage: Callable[[R], dict[str, Any]]) -> None:
    try:
        json.dump(stage(validate(model, json.load(sys.stdin), "launch arguments")), sys.stdout)
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
