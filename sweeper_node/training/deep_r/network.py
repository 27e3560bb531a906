"""The Q-network of `deep_r`, and its export."""

import torch
from torch import Tensor, nn

from sweeper_node.planning.features import FEATURES
from sweeper_node.policies.deep_r import FORMAT
from sweeper_node.policies.model import FORMAT_KEY
from sweeper_node.training.export import to_onnx

ADVANTAGE_SCALE = 0.02  # goals differ by far less than situations do


class GoalScorer(nn.Module):
    """[..., candidate, feature] to [..., candidate] Q-values. The first candidate is the search's own favourite.

    It duels (Wang et al., 2016): one stream values the situation, and the other each goal against the rest.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        inputs, narrow = len(FEATURES), max(width // 4, 1)
        self.value = nn.Sequential(
            nn.Linear(inputs, width), nn.SiLU(), nn.Linear(width, width), nn.SiLU(), nn.Linear(width, 1)
        )
        self.advantage = nn.Sequential(nn.Linear(inputs, narrow), nn.SiLU(), nn.Linear(narrow, 1, bias=False))
        self.direct = nn.Linear(inputs, 1, bias=False)

    def forward(self, features: Tensor, chances: Tensor | None = None) -> Tensor:
        advantage = ADVANTAGE_SCALE * (self.advantage(features) + self.direct(features))
        usual = advantage.mean(-2, keepdim=True) if chances is None else (chances * advantage).sum(-2, keepdim=True)
        q: Tensor = self.value(features[..., :1, :]) + advantage - usual
        return q[..., 0]


class ReplayScorer(nn.Module):
    """The same network for stored states, whose last column is the chance that each goal had of being taken.

    Advantages are centred by those chances. Then an error in the value stream, which is the larger by far,
    averages to nothing in the advantage stream's gradient, and cannot bend the ranking of goals.
    """

    def __init__(self, scorer: GoalScorer) -> None:
        super().__init__()
        self.scorer = scorer

    def forward(self, state: Tensor) -> Tensor:
        q: Tensor = self.scorer(state[..., :-1], state[..., -1:])
        return q.masked_fill(state[..., -1] == 0, -torch.inf)


def export(network: nn.Module) -> bytes:
    """The network as an ONNX file."""
    return to_onnx(network, torch.zeros(3, len(FEATURES)), {FORMAT_KEY: FORMAT})
