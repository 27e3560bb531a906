"""Find the way by bumper alone: a particle filter, tree search while unsure, and a P-controller once sure."""

from roomba_pomdp_node.core.policy import Mode
from roomba_pomdp_node.escaper import POLICIES, Escaper
from roomba_pomdp_node.homing.routes import GoalError
from roomba_pomdp_node.settings import HomingSettings

__all__ = ["POLICIES", "Escaper", "GoalError", "HomingSettings", "Mode"]
