"""Writes the files of one simulation, for apartment.launch.py, and describes it."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from xml.etree.ElementTree import Element

import numpy as np
from pydantic import Field, FiniteFloat, field_validator
from scipy import ndimage

from sweeper_common.assets import asset
from sweeper_common.errors import InputError
from sweeper_common.maps import OccupancyMap
from sweeper_common.settings import suggestion
from sweeper_sim.gazebo.nav2_parameters import nav2_parameters
from sweeper_sim.gazebo.plan import FloorPlan, load_plan
from sweeper_sim.gazebo.scene import WORLD_NAME, Pose, add_window, populate, read_world
from sweeper_sim.gazebo.sdf import to_text
from sweeper_sim.gazebo.staging import LaunchRequest, nav2_files, serve, unrotated
from sweeper_sim.gazebo.world import extrude, furnish

START_CLEARANCE = 0.35  # metres from a wall
START_SEPARATION = 1.0  # metres from the other robot, the exit and the keepout zones


class Request(LaunchRequest):
    """The launch arguments that shape a simulation."""

    simulator: Literal["gz", "classic", "loopback"] = "gz"
    robots: Literal["auto", "both", "sweeper", "roomba"] = "auto"
    world: str | None = None
    goal: tuple[FiniteFloat, FiniteFloat] | None = None
    seed: int = Field(0, ge=0)
    real_time_factor: float = Field(1.0, gt=0, le=100)

    @field_validator("goal", mode="before")
    @classmethod
    def _split(cls, goal: Any) -> Any:
        return goal.strip("[]() ").replace(",", " ").split() if isinstance(goal, str) else goal


@dataclass(frozen=True)
class Site:
    world: Element
    occupancy: OccupancyMap
    plan: FloorPlan | None = None


def stage(request: Request) -> dict[str, Any]:
    """Fill `request.folder`. Returns its files' paths, each robot's start, the exit and the stairs."""
    site = _site(request)
    keepout = site.plan.keepout() if site.plan and not request.keepout else request.keepout_mask(site.occupancy)
    goal = request.goal or (site.plan.exit if site.plan else None)
    starts = _starts(site.occupancy, keepout, goal, request.seed)
    robots = {name: starts[name] for name in _robots(request, has_goal=goal is not None)}
    nav2 = nav2_parameters(f"{request.namespace}/sweeper", request.distribution, request.params_file)
    files = nav2_files(site.occupancy, keepout, nav2)
    if request.simulator != "loopback":
        world = populate(site.world, request.simulator, robots, request.namespace, request.real_time_factor)
        add_window(world, request.simulator, site.occupancy.grid)
        files["world.sdf"] = to_text(world).encode()
    return {
        **request.write(files),
        "world_name": WORLD_NAME,
        "robots": robots,
        "goal": goal,
        "stairs": [flight.box for flight in site.plan.stairs] if site.plan else [],
    }


def _site(request: Request) -> Site:
    if request.world and request.world.lower().endswith((".sdf", ".world")):
        if not request.map:
            raise InputError("an SDF world needs its map; add map:=MAP.yaml")
        return Site(read_world(Path(request.world)), unrotated(request.map))
    if request.map and not request.world:
        occupancy = unrotated(request.map)
        return Site(extrude(occupancy, WORLD_NAME), occupancy)
    plan = load_plan(_plan_file(request.world or "apartment"))
    return Site(furnish(plan, WORLD_NAME), unrotated(request.map) if request.map else plan.map(), plan)


def _plan_file(world: str) -> Path:
    shipped = {path.name.removesuffix(".plan.yaml"): path for path in asset("worlds").glob("*.plan.yaml")}
    if world.lower() not in shipped and not Path(world).suffix:
        raise InputError(f"unknown world '{world}'; {suggestion(world, shipped)}")
    return shipped.get(world.lower(), Path(world))


def _robots(request: Request, has_goal: bool) -> list[str]:
    choice = request.robots
    if choice == "auto":
        choice = "both" if has_goal and request.simulator != "loopback" else "sweeper"
    if choice != "sweeper" and request.simulator == "loopback":
        raise InputError("the loopback simulator has no bumper; use robots:=sweeper")
    if choice != "sweeper" and not has_goal:
        raise InputError("this world has no exit for the roomba; add goal:=X,Y")
    return ["sweeper", "roomba"] if choice == "both" else [choice]


def _starts(
    occupancy: OccupancyMap, keepout: OccupancyMap, goal: tuple[float, float] | None, seed: int
) -> dict[str, Pose]:
    """Random poses in the largest stretch of open floor."""
    regions, count = ndimage.label(occupancy.clearance >= START_CLEARANCE)
    largest = 1 + np.bincount(regions.ravel())[1:].argmax() if count else -1
    barred = ndimage.maximum_filter(~keepout.free, size=2 * round(START_SEPARATION / keepout.grid.resolution) + 1)
    rng, taken = np.random.default_rng(seed), [goal] if goal else []
    starts: list[Pose] = []
    for index in rng.permutation(np.flatnonzero(regions == largest)):
        x, y = occupancy.grid.to_world(*divmod(int(index), regions.shape[1]))
        is_barred = keepout.grid.contains(x, y) and barred[keepout.grid.to_cell(x, y)]
        if not is_barred and all(math.dist((x, y), other) > START_SEPARATION for other in taken):
            taken.append((x, y))
            starts.append((x, y, rng.uniform(-math.pi, math.pi)))
        if len(starts) == 2:
            return dict(zip(("sweeper", "roomba"), starts, strict=True))
    raise InputError("the map has too little open floor to start the robots on; check its resolution and 'negate'")


def main() -> None:
    serve(Request, stage)
