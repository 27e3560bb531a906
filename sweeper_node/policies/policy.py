"""What every policy is told, and what it answers."""

import math
from typing import NamedTuple, Protocol

from sweeper_common.arrays import Mask


class Situation(NamedTuple):
    t: float
    viewpoint: int  # the nearest to the robot
    heading: float  # in the grid's frame
    arrived: bool  # at the last goal
    usable: Mask  # [viewpoint] may be a goal now; at least one is


class Decision(NamedTuple):
    goal: int  # a viewpoint
    review_in: float = math.inf  # seconds until the policy is asked again, if the robot does not arrive first
    heading: float = math.nan  # on arrival, if the policy counts on one
    rivals: tuple[tuple[int, float], ...] = ()  # each goal that was weighed, and its value


class Policy(Protocol):
    def decide(self, situation: Situation) -> Decision: ...
