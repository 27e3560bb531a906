"""The real node, with a first compilation that never ends."""

import threading

from roomba_pomdp_node.pilot.decider import Decider
from roomba_pomdp_node.ros.node import main

if __name__ == "__main__":
    Decider.prepare = lambda *_: threading.Event().wait()
    main()
