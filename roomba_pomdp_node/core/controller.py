"""The P-controller of the report's Equation 3, which drives once the robot is sure of its pose."""

from __future__ import annotations

import math
from typing import NamedTuple

from sweeper_common.arrays import compiled

Command = tuple[float, float]  # m/s forward, rad/s counter-clockwise


class Gains(NamedTuple):
    speed: float  # m/s
    turn_rate: float  # the most, rad/s
    gain: float  # rad/s per rad of bearing error
    turn_on_spot: float  # rad; with a larger bearing error the robot does not advance


@compiled
def bearing_error(x: float, y: float, heading: float, target: tuple[float, float]) -> float:
    """The turn, in [-pi, pi), that would face the target."""
    return (math.atan2(target[1] - y, target[0] - x) - heading + math.pi) % math.tau - math.pi


@compiled
def steer(gains: Gains, x: float, y: float, heading: float, target: tuple[float, float]) -> Command:
    """Turn towards the target in proportion to the bearing error, and drive when roughly facing it."""
    error = bearing_error(x, y, heading, target)
    turn_rate = min(max(gains.gain * error, -gains.turn_rate), gains.turn_rate)
    return (gains.speed if abs(error) <= gains.turn_on_spot else 0.0), turn_rate
