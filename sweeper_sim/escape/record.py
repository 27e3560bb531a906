"""What a simulation leaves behind for a picture."""

from __future__ import annotations

from typing import NamedTuple

from roomba_pomdp_node import Escaper, Mode
from sweeper_common.arrays import Floats

SHOWN_PARTICLES = 1500


class Frame(NamedTuple):
    seconds: float
    pose: tuple[float, float, float]  # the true one
    particles: Floats  # [n, (x, y, heading)]
    mode: Mode


def record(film: list[Frame] | None, seconds: float, pose: tuple[float, float, float], robot: Escaper) -> None:
    if film is not None:
        film.append(Frame(seconds, pose, robot.particles(SHOWN_PARTICLES), robot.mode))


def shares(steps: dict[Mode, int]) -> dict[str, float]:
    """The search's and the controller's shares of all steps."""
    total = max(sum(steps.values()), 1)
    return {
        f"{mode.name.lower()}_share": round(steps.get(mode, 0) / total, 3) for mode in (Mode.SEARCH, Mode.CONTROLLER)
    }
