"""Scenario files: what happens where, and how well the detector reports it."""

import math
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, FiniteFloat, model_validator

from sweeper_common.assets import asset
from sweeper_common.errors import InputError
from sweeper_common.settings import Settings, read_yaml, suggestion, validate

Hour = Annotated[float, Field(ge=0, le=24)]


class Source(Settings):
    kind: Literal["binomial", "periodic", "litter"] = Field(
        description="binomial: by chance each second. periodic: like clockwork. litter: dropped by people who walk "
        "between the spots."
    )
    rate: float = Field(gt=0, le=100, description="Events per second from the whole source.")
    spots: int = Field(6, ge=1, le=2000, description="How many spots are drawn at random.")
    places: list[tuple[FiniteFloat, FiniteFloat]] = Field(
        [], max_length=2000, description="The spots as [x, y], in place of random ones."
    )
    separation: float = Field(0, ge=0, le=1000, description="Metres kept between random spots, if there is room.")
    sites_per_spot: int = Field(1, ge=1, le=500, description="Cells that make events, at each spot.")
    spread: float = Field(0, ge=0, le=100, description="Sites and resting people lie this near their spot, metres.")
    bound: int = Field(5, ge=1, le=1000, description="Events that can wait in one cell; more are lost.")
    lifetime: float = Field(
        math.inf, gt=0, description="Mean seconds until an event vanishes; each lasts 0.5 to 1.5 times this."
    )
    burst: int = Field(1, ge=1, le=100, description="Events that appear together. The rate stays the same.")
    move_every: float = Field(math.inf, ge=600, description="Seconds after which the random spots are drawn again.")
    hours: tuple[Hour, Hour] = Field(
        (0, 24), description="The source works from the first hour of each day to the second. Time 0 is midnight."
    )
    people: int = Field(1, ge=1, le=50, description="For litter: how many people share the rate.")
    walking_speed: float = Field(0.8, ge=0.05, le=5, description="For litter: m/s.")
    dwell: float = Field(240, ge=1, le=1e6, description="For litter: mean seconds that a person rests at a spot.")

    @model_validator(mode="after")
    def _check_size(self) -> "Source":
        if (len(self.places) or self.spots) * self.sites_per_spot > 20_000:
            raise ValueError("more than 20,000 sites; lower 'spots' or 'sites_per_spot'")
        return self


class Detector(Settings):
    miss_chance: float = Field(0, ge=0, le=1, description="Chance that one look misses an event in sight.")
    false_rate: float = Field(0, ge=0, le=10, description="False detections per second. They do not score.")
    position_noise: float = Field(0, ge=0, le=10, description="Standard deviation of a reported position, metres.")


class Door(Settings):
    box: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] = Field(
        description="The doorway, which the map shows open: [x_min, y_min, x_max, y_max]."
    )
    open_chance: float = Field(0.1, ge=0, le=1, description="The chance of being open, each time that it is drawn.")
    every: float = Field(1800, ge=120, description="Seconds between draws.")


class Scenario(Settings):
    description: str = ""
    sources: list[Source] = Field(min_length=1, max_length=100)
    detector: Detector = Detector()
    doors: list[Door] = Field([], max_length=100)


def scenario_names() -> list[str]:
    return sorted(path.stem for path in asset("config/scenarios").glob("*.yaml"))


def load_scenario(name_or_path: str | Path) -> Scenario:
    """A scenario that ships with the package, or a file."""
    path, name = Path(name_or_path), str(name_or_path).lower()
    if name in scenario_names():
        path = asset(f"config/scenarios/{name}.yaml")
    elif not path.suffix and not path.is_file():
        raise InputError(f"there is no scenario or file called '{path}'; {suggestion(name, scenario_names())}")
    return validate(Scenario, read_yaml(path), path)
