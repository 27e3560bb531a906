"""The public face of the escape half: `act`, then `observe`, once a step."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from roomba_pomdp_node.core.controller import Command
from roomba_pomdp_node.core.policy import Mode, Policy, Reading
from roomba_pomdp_node.homing.policy import Homing
from roomba_pomdp_node.homing.site import site_of
from roomba_pomdp_node.report.methods import METHODS
from roomba_pomdp_node.room.guide import Guide, load_guide, shipped_name
from roomba_pomdp_node.room.policy import GuidedSearch
from roomba_pomdp_node.room.world import layout_of
from roomba_pomdp_node.settings import HomingSettings
from sweeper_common.arrays import Floats
from sweeper_common.assets import asset
from sweeper_common.errors import InputError
from sweeper_common.maps import OccupancyMap, load_map
from sweeper_common.settings import suggestion, validate

DEFAULT_POLICY, GUIDE_ALONE = "guided_search", "guide"
POLICIES = (DEFAULT_POLICY, GUIDE_ALONE, *METHODS)


class Escaper:
    """A robot that knows its map but not its pose. Metres, seconds and radians, in the map's frame.

    `steps` counts the commands given in each mode.
    """

    def __init__(self, policy: Policy) -> None:
        self.policy, self.steps = policy, Counter[Mode]()

    @classmethod
    def for_benchmark(
        cls,
        config: int = 1,
        noisy: bool = False,
        seed: int = 0,
        policy: str = DEFAULT_POLICY,
        *,
        on_lattice: bool = False,
        guide: str | Path | None = None,
    ) -> Escaper:
        """In the report's L-shaped room.

        `noisy` says that commands will be disturbed, and `on_lattice` that the robot lives in the report's grid
        world, which only the report's own methods do. `guide` is a file from `sweeper guide`.
        """
        layout, policy = layout_of(config), policy_named(policy)
        if seed < 0:
            raise InputError(f"seed is {seed}: it should be 0 or more")
        rng = np.random.default_rng(seed)
        if policy in METHODS:
            return cls(METHODS[policy](layout, on_lattice, rng))
        if on_lattice:
            raise InputError(f"the policy '{policy}' runs in the continuous room only")
        plan = _shipped_guide(config, noisy) if guide is None else load_guide(Path(guide), layout)
        return cls(GuidedSearch(layout, plan, noisy, rng, guide_only=policy == GUIDE_ALONE))

    @classmethod
    def from_map(cls, floor_map: str | Path | OccupancyMap, goal: Sequence[float], **settings: Any) -> Escaper:
        """On a map_server map. The keywords are those of `HomingSettings`. A bad goal raises `GoalError`."""
        checked = validate(HomingSettings, settings, "Escaper.from_map")
        x, y = _numbers(goal, 2, "goal", "x and y")
        loaded = floor_map if isinstance(floor_map, OccupancyMap) else load_map(floor_map)
        return cls(Homing(site_of(loaded, checked.stairs, checked.robot_radius), (x, y), checked))

    def act(self) -> Command:
        """Forward speed and turn rate, to hold for one step."""
        speed, turn_rate = self.policy.act()
        self.steps[self.mode] += 1
        return float(speed), float(turn_rate)

    def observe(
        self, bumped: bool, odom: Sequence[float] | None = None, cliff: bool = False, lidar: float | None = None
    ) -> None:
        """What was sensed at the end of the step. `odom` is x, y and heading in any fixed frame; maps need it."""
        pose = None
        if odom is not None:
            x, y, heading = _numbers(odom, 3, "odom", "x, y and heading")
            pose = x, y, heading
        self.policy.observe(Reading(bool(bumped), pose, bool(cliff), lidar))

    @property
    def mode(self) -> Mode:
        return self.policy.mode

    @property
    def arrived(self) -> bool:
        """True only when it is sure that it stands within the tolerance of the goal."""
        return self.mode is Mode.ARRIVED

    def particles(self, count: int = 1000) -> Floats:
        """Equally likely poses, [count, (x, y, heading)]. Looking does not change what the robot does."""
        return self.policy.belief.snapshot(count)


def policy_named(name: str) -> str:
    """The policy's name as POLICIES spells it."""
    if name.lower() not in POLICIES:
        raise InputError(f"unknown policy '{name}'; {suggestion(name.lower(), POLICIES)}")
    return name.lower()


@cache
def _shipped_guide(config: int, noisy: bool) -> Guide:
    return load_guide(asset(f"models/guides/{shipped_name(config, noisy)}"), layout_of(config))


def _numbers(values: Sequence[float], count: int, name: str, meaning: str) -> list[float]:
    try:
        numbers = [float(value) for value in values]
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) != count or not math.isfinite(sum(numbers)):
        raise InputError(f"{name} is {values!r}: it should be {meaning}, as finite numbers")
    return numbers
