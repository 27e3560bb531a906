"""Where to patrol: beliefs about events, policies, Deep R-Learning and the ROS node."""

from sweeper_node.settings import SweeperSettings
from sweeper_node.sweeper import Sweeper

__all__ = ["Sweeper", "SweeperSettings"]
