"""Builds a Gazebo world from a floor plan, or from any occupancy map. Its frame is the map frame."""

from collections.abc import Iterator
from itertools import cycle, islice, pairwise
from xml.etree.ElementTree import Element

import numpy as np
from scipy import ndimage

from sweeper_common.errors import InputError
from sweeper_common.maps import Grid, OccupancyMap
from sweeper_sim.gazebo.plan import FloorPlan, Stairs
from sweeper_sim.gazebo.sdf import Block, Box, Colour, add, add_static_model, rectangles

WALL_HEIGHT = 1.2  # low enough to watch the robots over
SLAB = 0.1
RISE, TREAD = 0.18, 0.28
MAX_WALL_BOXES = 50_000

WALL, DOOR, STEP, BOARDS = (0.86, 0.85, 0.82), (0.5, 0.26, 0.1), (0.22, 0.22, 0.25), (0.62, 0.52, 0.4)
CARPETS = [(0.66, 0.58, 0.46), (0.52, 0.6, 0.62), (0.58, 0.62, 0.5), (0.66, 0.54, 0.5), (0.56, 0.55, 0.62)]
FURNITURE: dict[str, tuple[float, Colour, Colour]] = {  # height, body, top
    "bed": (0.5, (0.4, 0.27, 0.16), (0.9, 0.9, 0.95)),
    "counter": (0.8, (0.35, 0.24, 0.15), (0.72, 0.55, 0.33)),
    "cupboard": (1.1, (0.45, 0.3, 0.18), (0.38, 0.25, 0.15)),
    "machine": (0.85, (0.8, 0.82, 0.85), (0.4, 0.43, 0.47)),
    "sofa": (0.45, (0.13, 0.25, 0.4), (0.22, 0.4, 0.6)),
}


def furnish(plan: FloorPlan, name: str) -> Element:
    """The plan's world. The stairwell is a real hole in the floor."""
    world, grid, floored = _empty_world(name), plan.grid, ~plan.stairwell()
    floor = [Block(box, -SLAB, 0.0, BOARDS) for box in _slabs(plan)]
    for room, colour in zip(plan.rooms.values(), cycle(CARPETS)):
        floor += [Block(box, 0.0, 0.002, colour, solid=False) for box in rectangles(plan.cells([room]) & floored, grid)]
    add_static_model(world, "floor", floor, _pose(grid))
    walls = [Block(box, 0.0, WALL_HEIGHT, WALL) for box in rectangles(plan.walls(), grid)]
    add_static_model(world, "walls", walls, _pose(grid))
    for number, flight in enumerate(plan.stairs):
        add_static_model(world, f"stairs_{number}", _steps(flight))
    for number, (door, box) in enumerate(plan.closed_doors.items()):
        plain_name = "".join(letter if letter.isalnum() else "_" for letter in door)
        add_static_model(world, f"door_{number}_{plain_name}", [Block(box, 0.0, WALL_HEIGHT, DOOR)])
    if plan.furniture:
        add_static_model(world, "furniture", _furniture(plan))
    return world


def extrude(occupancy: OccupancyMap, name: str) -> Element:
    """A world in which every cell that is not known to be free is a wall."""
    grid = occupancy.grid
    boxes = list(islice(rectangles(~occupancy.free, grid), MAX_WALL_BOXES + 1))
    if len(boxes) > MAX_WALL_BOXES:
        raise InputError(
            f"the map's walls need over {MAX_WALL_BOXES:,} boxes; crop it, despeckle it or save it coarser"
        )
    depth, width = np.multiply(grid.shape, grid.resolution).tolist()
    rim = [(-SLAB, 0.0, 0.0, depth), (width, 0.0, width + SLAB, depth)]
    rim += [(-SLAB, y, width + SLAB, y + SLAB) for y in (-SLAB, depth)]
    world = _empty_world(name)
    add_static_model(world, "floor", [Block((0.0, 0.0, width, depth), -SLAB, 0.0, BOARDS)], _pose(grid))
    add_static_model(world, "walls", [Block(box, 0.0, WALL_HEIGHT, WALL) for box in boxes + rim], _pose(grid))
    return world


def _empty_world(name: str) -> Element:
    world = Element("world", name=name)
    scene = add(world, "scene")
    add(scene, "ambient", 0.6, 0.6, 0.6, 1)
    add(scene, "shadows", "false")
    add(scene, "grid", "false")
    sun = add(world, "light", name="sun", type="directional")
    add(sun, "diffuse", 0.7, 0.7, 0.7, 1)
    add(sun, "direction", 0.3, 0.4, -0.9)
    return world


def _pose(grid: Grid) -> tuple[float, ...]:
    x, y, yaw = grid.origin
    return x, y, 0, 0, 0, yaw


def _slabs(plan: FloorPlan) -> Iterator[Box]:
    """The floor round the stairwells, with its joints under walls where they can be.

    A wheel that runs along a joint loses its grip. So a room with stairs in it gets slabs of its own, cut across it.
    """
    hole = plan.stairwell()
    left_over = ~hole
    for left, near, right, far in plan.rooms.values():
        room = plan.cells([(left, near, right, far)])
        if (room & hole).any():
            landing = ndimage.maximum_filter(room, size=3) & left_over
            left_over = left_over & ~landing
            if right - left > far - near:
                yield from ((x0, y0, x1, y1) for y0, x0, y1, x1 in rectangles(landing.T, plan.grid))
            else:
                yield from rectangles(landing, plan.grid)
    yield from rectangles(left_over, plan.grid)


def _steps(flight: Stairs) -> Iterator[Block]:
    along_x = flight.down in ("east", "west")
    left, near, right, far = flight.box
    low, high = (left, right) if along_x else (near, far)
    count = max(1, round((high - low) / TREAD))
    treads = list(pairwise(np.linspace(low, high, count + 1).tolist()))
    for number, (start, end) in enumerate(treads if flight.down in ("east", "north") else treads[::-1], 1):
        footprint = (start, near, end, far) if along_x else (left, start, right, end)
        yield Block(footprint, -RISE * (number + 1), -RISE * number, STEP)


def _furniture(plan: FloorPlan) -> Iterator[Block]:
    for piece in plan.furniture:
        height, body, top = FURNITURE[piece.kind]
        left, near, right, far = piece.box
        inset = min(right - left, far - near) / 10
        yield Block(piece.box, 0.0, height, body)
        yield Block((left + inset, near + inset, right - inset, far - inset), height, height + 0.06, top, solid=False)
