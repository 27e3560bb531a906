"""Options that the escape commands share, and how they become a course."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sweeper_common.errors import InputError

if TYPE_CHECKING:
    from sweeper_sim.escape.trips import Course

MapFile = Annotated[Path | None, typer.Option("--map", metavar="MAP.yaml", help="A map_server map.")]
Goal = Annotated[tuple[float, float] | None, typer.Option(metavar="X Y", help="Where to go, in metres.")]
Params = Annotated[Path | None, typer.Option(metavar="FILE", help="The YAML that roomba_pomdp_node takes.")]
Config = Annotated[int | None, typer.Option(metavar="1|2|3", help="The report's room, in this configuration.")]
Noisy = Annotated[bool, typer.Option("--noisy", help="In the room, disturb each command.")]
GuideFile = Annotated[Path | None, typer.Option("--guide", metavar="FILE", help="A guide from `sweeper guide`.")]
BuildName = Annotated[str, typer.Option("--build", help="The simulated base: typical, slippery, grippy or worn.")]
Furniture = Annotated[int, typer.Option(min=0, max=500, help="Obstacles that are not on the map.")]
CarriedAt = Annotated[float | None, typer.Option(min=0, metavar="SECONDS", help="Move the robot then, unawares.")]


def course_of(
    map_file: Path | None,
    goal: tuple[float, float] | None,
    params: Path | None,
    build: str = "typical",
    furniture: int = 0,
    carried_at: float | None = None,
) -> Course:
    """Options win over the parameter file. With no map in either, it is the apartment, with its exit and stairs."""
    from roomba_pomdp_node import HomingSettings
    from roomba_pomdp_node.pilot.settings import NODE_NAME, NodeSettings
    from sweeper_common.assets import asset
    from sweeper_common.maps import load_map
    from sweeper_common.settings import read_parameters, suggestion, validate
    from sweeper_sim.escape import trips
    from sweeper_sim.escape.base import BUILDS

    if build.lower() not in BUILDS:
        raise InputError(f"unknown build '{build}'; {suggestion(build.lower(), BUILDS)}")
    node = validate(NodeSettings, read_parameters(params, NODE_NAME), params) if params else NodeSettings()
    values, goal, source = node.for_homing(), goal or node.goal, map_file or node.map
    if not source:
        source, goal = asset(trips.APARTMENT), goal or trips.APARTMENT_GOAL
        values["stairs"] = node.stairs or trips.APARTMENT_STAIRS
    return trips.Course(
        load_map(source), goal, HomingSettings(**values), BUILDS[build.lower()], furniture, carried_at, node.time_limit
    )
