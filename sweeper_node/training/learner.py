"""Deep R-Learning: Algorithm 1 of Shah, Jiang, Hart and Stone (2020), for a semi-MDP.

Q(s, a) is the reward to come, over and above the average rate rho, so the target is r - rho * seconds + Q'.
"""

import copy
from typing import NamedTuple

import torch
from torch import Tensor, nn


class Gate(NamedTuple):
    """A transition moves rho if its value is within `delta` of the best.

    Line 12 takes the best of the next state. R-learning (Schwartz, 1993) takes that of the same one.
    """

    delta: float
    of_next_state: bool


SAME_STATE = Gate(0.01, of_next_state=False)


class Batch(NamedTuple):
    state: Tensor
    action: Tensor
    reward: Tensor
    seconds: Tensor
    next_state: Tensor
    task: Tensor  # which semi-MDP it came from; each has its own rho


class Learner(nn.Module):
    """`network` maps states to [state, action] values, with minus infinity where an action does not exist."""

    rho: Tensor

    def __init__(
        self, network: nn.Module, tasks: int, rho_step: float, weight_decay: float = 0.0, gate: Gate = SAME_STATE
    ) -> None:
        super().__init__()
        self.network, self.target = network, copy.deepcopy(network).requires_grad_(False)
        self.register_buffer("rho", torch.zeros(tasks))
        self.rho_step, self.gate = rho_step, gate
        self.optimiser = torch.optim.AdamW(network.parameters(), weight_decay=weight_decay, fused=True)

    def refresh_target(self) -> None:
        self.target.load_state_dict(self.network.state_dict())

    def learn(self, batch: Batch, learning_rate: float) -> float:
        """Lines 8 to 15 of the algorithm. Returns the loss."""
        batch = Batch(*(column.to(self.rho.device) for column in batch))
        with torch.no_grad():
            best = self.network(batch.next_state).argmax(dim=1, keepdim=True)
            q_max = self.target(batch.next_state).gather(1, best)[:, 0]
            target = batch.reward - self.rho[batch.task] * batch.seconds + q_max

        values = self.network(batch.state)
        taken = values.gather(1, batch.action[:, None])[:, 0]
        loss = nn.functional.huber_loss(taken, target)
        self.optimiser.param_groups[0]["lr"] = learning_rate
        self.optimiser.zero_grad()
        torch.autograd.backward(loss)
        self.optimiser.step()

        with torch.no_grad():
            greedy = ((q_max if self.gate.of_next_state else values.max(dim=1).values) - taken).abs() < self.gate.delta
            errors = (target - taken)[greedy]
            totals, counts = (
                torch.zeros_like(self.rho).index_add_(0, batch.task[greedy], x)
                for x in (errors, torch.ones_like(errors))
            )
            self.rho += self.rho_step * totals / counts.clamp(min=1) / batch.seconds.mean()
        return loss.item()
