"""Lines 5 and 6 of Algorithm 1: act epsilon-greedily, and note what came of it."""

import numpy as np
import torch
from torch import Tensor

from sweeper_common.arrays import Floats
from sweeper_node.planning.features import FEATURES, Options
from sweeper_node.planning.search import MOST_CANDIDATES
from sweeper_node.policies.lookahead import Critic

STATE_SHAPE = MOST_CANDIDATES, len(FEATURES) + 1  # see `ReplayScorer`
MOST_REWARD = 1.5  # units. One windfall must not outweigh a shift.


class Explorer:
    """A critic for one shift, which sometimes overrules the one that it wraps.

    The reward is detections, shaped in two ways. It adds the curiosity of the patches seen: a discovery pays over
    thousands of decisions, too far for bootstrapping to carry. And it leans towards the search's advice, by a term
    whose mean is zero, so that the network overrules the search only on good evidence.
    """

    def __init__(self, critic: Critic, epsilon: float, rng: np.random.Generator) -> None:
        self.critic, self.epsilon, self.rng = critic, epsilon, rng
        self._states: list[Floats] = []
        self._rows: list[tuple[int, float, float, float]] = []  # action, reward so far, time, unit
        self._curiosity: Floats | None = None
        self._shaping = 0.0

    def __call__(self, options: Options) -> Floats:
        belief, count = options.belief, len(options.features)
        # Close rivals are tried most, because those are the ones that are hard to tell apart.
        rivals, chances = 0.6 ** np.arange(count - 1), np.empty(count)
        by_rank = np.append(1 - self.epsilon * (count > 1), self.epsilon * rivals / rivals.sum())
        chances[np.argsort(-self.critic(options))] = by_rank
        action = int(self.rng.choice(count, p=chances))

        if self._curiosity is not None:
            self._shaping += float(self._curiosity[belief.watch.seen > self._rows[-1][2]].sum())
        earned = belief.tally.sum() + self._shaping
        self._shaping += float(options.route_worth[action] - chances @ options.route_worth)
        self._curiosity = belief.places.curiosity
        self._states.append(np.zeros(STATE_SHAPE, np.float16))
        self._states[-1][:count] = np.column_stack([options.features, chances])
        self._rows.append((action, earned, options.t, options.unit))
        return np.asarray(np.arange(count) == action, float)

    def experience(self) -> dict[str, Tensor]:
        """The columns for `Replay.add`."""
        action, earned, time, unit = torch.tensor(self._rows, dtype=torch.float64).T
        # One unit for each shift, so that rich and poor floors teach alike. Each decision's own would shrink as the
        # floor is emptied, and so hide what a greedy choice costs.
        reward = (earned.diff(append=earned[-1:]) / unit.mean()).clamp(max=MOST_REWARD)
        return {
            "state": torch.from_numpy(np.stack(self._states)),
            "action": action,
            "reward": reward,
            "seconds": time.diff(append=time[-1:]),
        }
