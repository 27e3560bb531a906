"""Options that the sweep commands share, and how they become a trial."""

from __future__ import annotations

import math
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sweeper_common.assets import asset
from sweeper_common.errors import InputError

if TYPE_CHECKING:
    from sweeper_common.settings import Model
    from sweeper_node.patrol.settings import NodeSettings
    from sweeper_sim.sweep import Trial

MOST_HOURS = 2400

MapFile = Annotated[
    Path | None, typer.Option("--map", metavar="MAP.yaml", help="A map_server map. By default, the apartment.")
]
Params = Annotated[Path | None, typer.Option(metavar="FILE", help="The YAML that sweeper_node takes.")]
Device = Annotated[str, typer.Option(help="Where torch learns: cpu, cuda, cuda:1 or mps.")]
TrainingFile = Annotated[Path | None, typer.Option(metavar="FILE", help="YAML with training settings.")]
Hours = Annotated[float, typer.Option(help=f"The length of a shift, up to {MOST_HOURS}.")]


def node_settings(params: Path | None) -> NodeSettings:
    from sweeper_common.settings import read_parameters, validate
    from sweeper_node.patrol.settings import NodeSettings

    return validate(NodeSettings, read_parameters(params, "sweeper_node"), params) if params else NodeSettings()


def need_torch() -> None:
    if not all(map(find_spec, ("torch", "onnx", "safetensors"))):
        raise InputError("training needs torch, onnx and safetensors: run `pip install '.[train]'` in the checkout")


def training_settings(kind: type[Model], file: Path | None, **overrides: object) -> Model:
    """Options that are not None win over the file."""
    from sweeper_common.settings import read_yaml, validate

    given = {key: value for key, value in overrides.items() if value is not None}
    return validate(kind, (read_yaml(file) if file else {}) | given, file or "the command line")


def seconds_of(hours: float) -> int:
    if not 0 < hours <= MOST_HOURS:
        raise InputError(f"--hours is {hours}; it should be above 0 and at most {MOST_HOURS}")
    return math.ceil(hours * 3600)


def trial_of(map_file: Path | None, params: Path | None, scenario: str, hours: float, **overrides: object) -> Trial:
    """The robot is the one that the node would drive. Options that are not None win over the parameter file."""
    from sweeper_common.settings import validate
    from sweeper_node.patrol.perception.building import Building
    from sweeper_node.patrol.settings import NodeSettings
    from sweeper_sim.sweep import Trial, load_scenario

    seconds = seconds_of(hours)
    from_file = node_settings(params)
    values = from_file.model_dump() | {key: value for key, value in overrides.items() if value is not None}
    values["map_file"] = str(map_file or from_file.map_file)
    if not values["map_file"]:
        values["map_file"] = str(asset("worlds/apartment.yaml"))
        values["keepout_file"] = from_file.keepout_file or str(asset("worlds/apartment_keepout.yaml"))
    settings = validate(NodeSettings, values, "the command line")
    building = Building.from_settings(settings)
    occupancy = building.occupancy()
    return Trial(occupancy, building.keepout(occupancy.grid), settings, load_scenario(scenario), seconds)
