"""Lines 5 and 6 of Algorithm 1: act epsilon-greedily, and note what came of it."""

import numpy as np
import torch

from sweeper_common.arrays import Floats
from sweeper_node.policies.dps_max.canvas import BLOCKED, COSTMAP, TRACE, Canvas
from sweeper_node.training.run import Experience


class Explorer:
    """A critic for one shift, which sometimes overrules the network.

    Half of its random goals are cells with a trace. Among hundreds of cells, those would seldom come up by chance.
    """

    def __init__(self, network: torch.nn.Module, canvas: Canvas, epsilon: float, rng: np.random.Generator) -> None:
        self.network, self.canvas, self.epsilon, self.rng = network, canvas, epsilon, rng
        self._states: list[Floats] = []
        self._rows: list[tuple[int, int, float]] = []  # action, detections so far, time

    def values(self, state: Floats, t: float, detections: int) -> Floats:
        goals = state[COSTMAP].ravel() < BLOCKED
        if self.rng.random() < self.epsilon:
            traced = goals & (state[TRACE].ravel() > 0)
            action = self.rng.choice(np.flatnonzero(traced if traced.any() and self.rng.random() < 0.5 else goals))
        else:
            with torch.inference_mode():
                action = self.network(torch.from_numpy(state[None])).argmax()
        self._states.append(state.astype(np.float16))
        self._rows.append((int(action), detections, t))
        return np.asarray(np.arange(len(goals)) == action, float)

    def experience(self) -> Experience:
        """The columns for `Replay.add`, with each trip's detections as its reward."""
        action, detections, time = torch.tensor(self._rows, dtype=torch.float64).T
        return {
            "state": torch.from_numpy(np.stack(self._states)),
            "action": action,
            "reward": detections.diff(append=detections[-1:]).clamp(min=0),  # a new map can drop a patch's tally
            "seconds": time.diff(append=time[-1:]),
        }
