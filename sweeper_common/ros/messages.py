"""Conversions between ROS messages and the project's own types."""

import array
import math
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, Quaternion
from nav_msgs.msg import OccupancyGrid
from numpy.typing import NDArray
from std_msgs.msg import Header

from sweeper_common.errors import InputError
from sweeper_common.maps import Grid, OccupancyMap
from sweeper_common.maps.occupancy import MAX_CELLS


def seconds(stamp: Time) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def to_stamp(time: float) -> Time:
    carry, nanoseconds = divmod(round(time % 1 * 1e9), 10**9)
    return Time(sec=math.floor(time) + carry, nanosec=nanoseconds)


def to_header(frame: str, time: float) -> Header:
    return Header(frame_id=frame, stamp=to_stamp(time))


def to_quaternion(yaw: float) -> Quaternion:
    return Quaternion(z=math.sin(yaw / 2), w=math.cos(yaw / 2))


def to_pose(x: float, y: float, yaw: float = 0.0) -> Pose:
    return Pose(position=Point(x=float(x), y=float(y)), orientation=to_quaternion(yaw))


def from_pose(pose: Pose) -> tuple[float, float, float]:
    """x, y and yaw."""
    q = pose.orientation
    return pose.position.x, pose.position.y, math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z))


def to_cells(data: Any, height: int, width: int) -> NDArray[np.int8]:
    """The `data` of an OccupancyGrid or of its update, as [row, column]. Raises InputError."""
    if not 0 < height * width <= MAX_CELLS:
        raise InputError(f"a map of {width} x {height} cells is empty or over the limit of {MAX_CELLS:,}")
    if len(data) != height * width:
        raise InputError(f"a map of {width} x {height} cells came with {len(data)} values")
    return np.asarray(data, np.int8).reshape(height, width)


def from_occupancy_grid(message: OccupancyGrid, *, inflated: bool = False) -> OccupancyMap:
    """`inflated` marks a costmap. Raises InputError."""
    info = message.info
    origin = from_pose(info.origin)
    if not (0.001 <= round(info.resolution, 6) <= 10 and math.isfinite(sum(origin))):
        raise InputError(f"a map came with resolution {info.resolution:g} and origin {origin}")
    cells = to_cells(message.data, info.height, info.width)
    # The resolution travels as float32; rounding makes 0.05 equal to a map file's 0.05 again.
    return OccupancyMap(Grid((info.height, info.width), round(info.resolution, 7), origin), cells, inflated)


def to_occupancy_grid(grid: Grid, cells: NDArray[Any], header: Header) -> OccupancyGrid:
    """`cells` is [row, column], from -1 to 100."""
    message = OccupancyGrid(header=header, data=array.array("b", cells.astype(np.int8).tobytes()))
    message.info.height, message.info.width = grid.shape
    message.info.resolution = float(grid.resolution)
    message.info.origin = to_pose(*grid.origin)
    return message
