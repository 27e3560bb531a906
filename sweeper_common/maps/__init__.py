"""Occupancy maps, from map_server files or from topics."""

from sweeper_common.maps.grid import Grid
from sweeper_common.maps.map_file import load_map
from sweeper_common.maps.occupancy import OccupancyMap

__all__ = ["Grid", "OccupancyMap", "load_map"]
