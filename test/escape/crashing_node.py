"""The real node, with a search that raises once the robot has driven half a metre."""

import math

from roomba_pomdp_node.pilot.decider import Decider
from roomba_pomdp_node.ros.node import main

decide = Decider.decide


def decide_or_break(self, reading, *flags):
    if math.hypot(*reading.odom[:2]) > 0.5:
        raise RuntimeError("the search broke")
    return decide(self, reading, *flags)


if __name__ == "__main__":
    Decider.decide = decide_or_break
    main()
