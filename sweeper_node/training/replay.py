"""Experience replay."""

import numpy as np
import torch
from torch import Tensor, nn

from sweeper_node.training.learner import Batch


class Replay(nn.Module):
    """A ring of decisions in the order that they were made, so that each state is stored once.

    `reward` and `seconds` lead from a row to the next. A patrol never ends, so a shift's last row is only
    something to bootstrap from: its `seconds` are 0, and it is never sampled.
    """

    state: Tensor
    action: Tensor
    reward: Tensor
    seconds: Tensor
    task: Tensor
    added: Tensor

    def __init__(self, capacity: int, state_shape: tuple[int, ...]) -> None:
        super().__init__()
        self.register_buffer("state", torch.zeros(capacity, *state_shape, dtype=torch.float16))
        for name in ("reward", "seconds"):
            self.register_buffer(name, torch.zeros(capacity))
        for name in ("action", "task"):
            self.register_buffer(name, torch.zeros(capacity, dtype=torch.long))
        self.register_buffer("added", torch.tensor(0))

    def add(self, task: int, **columns: Tensor) -> None:
        """Store one shift's state, action, reward and seconds."""
        capacity = len(self.state)
        count = min(len(columns["state"]), capacity)
        rows = (self.added + torch.arange(count)) % capacity
        for name, values in columns.items():
            column = self.get_buffer(name)
            column[rows] = values[-count:].to(column.dtype)
        self.task[rows] = task
        self.added += count

    def sample(self, count: int, steps: int, rng: np.random.Generator) -> Batch:
        """Transitions that each span `steps` decisions, or fewer at the end of a shift."""
        capacity = len(self.state)
        rows = torch.from_numpy(rng.integers(min(int(self.added), capacity), size=count))
        rows = rows[self.seconds[rows] > 0]
        span = (rows[:, None] + torch.arange(steps)) % capacity
        within = (self.seconds[span] > 0).cumprod(dim=1)
        following = (rows + within.sum(dim=1)) % capacity
        return Batch(
            state=self.state[rows].float(),
            action=self.action[rows],
            reward=(self.reward[span] * within).sum(dim=1),
            seconds=(self.seconds[span] * within).sum(dim=1),
            next_state=self.state[following].float(),
            task=self.task[rows],
        )
