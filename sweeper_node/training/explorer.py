"""Lines 5 and 6 of Algorithm 1: act epsilon-greedily, and note what came of it."""

import numpy as np
import torch
from torch import Tensor

from sweeper_common.arrays import Floats
from sweeper_node.planning.features import FEATURES, Options
from sweeper_node.planning.search import MOST_CANDIDATES
from sweeper_node.policies.lookahead import Critic

STATE_SHAPE = MOST_CANDIDATES, len(FEATURES) + 1  # see `ReplayScorer`


class Explorer:
    """A critic for one shift, which sometimes overrules the one that it wraps.

    The reward is detections, plus the curiosity of the patches that were seen. Finding a new hot spot pays over
    thousands of decisions, which bootstrapping could carry back only through far more noise than signal.
    """

    def __init__(self, critic: Critic, epsilon: float, rng: np.random.Generator) -> None:
        self.critic, self.epsilon, self.rng = critic, epsilon, rng
        self._states: list[Floats] = []
        self._rows: list[tuple[int, float, float, float]] = []  # action, reward so far, time, unit
        self._curiosity: Floats | None = None
        self._learned = 0.0

    def __call__(self, options: Options) -> Floats:
        belief, count = options.belief, len(options.features)
        # Close rivals are tried most, because those are the ones that are hard to tell apart.
        rivals, chances = 0.6 ** np.arange(count - 1), np.empty(count)
        by_rank = np.append(1 - self.epsilon * (count > 1), self.epsilon * rivals / rivals.sum())
        chances[np.argsort(-self.critic(options))] = by_rank
        action = int(self.rng.choice(count, p=chances))

        if self._curiosity is not None:
            self._learned += float(self._curiosity[belief.watch.seen > self._rows[-1][2]].sum())
        self._curiosity = belief.places.curiosity
        self._states.append(np.zeros(STATE_SHAPE, np.float16))
        self._states[-1][:count] = np.column_stack([options.features, chances])
        self._rows.append((action, belief.tally.sum() + self._learned, options.t, options.unit))
        return np.asarray(np.arange(count) == action, float)

    def experience(self) -> dict[str, Tensor]:
        """The columns for `Replay.add`."""
        action, earned, time, unit = torch.tensor(self._rows, dtype=torch.float64).T
        reward, seconds = earned.diff(append=earned[-1:]), time.diff(append=time[-1:])
        state = torch.from_numpy(np.stack(self._states))
        return {"state": state, "action": action, "reward": reward, "seconds": seconds, "unit": unit}
