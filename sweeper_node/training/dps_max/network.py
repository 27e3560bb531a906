"""The encoder-decoder of `dps_max`, and its export."""

import torch
from torch import Tensor, nn

from sweeper_node.policies.dps_max.canvas import BLOCKED, COSTMAP, POSITION, TILE, Canvas
from sweeper_node.policies.dps_max.network import CANVAS_KEY, FORMAT
from sweeper_node.policies.model import FORMAT_KEY
from sweeper_node.training.export import to_onnx

NEVER = 1e4  # taken off the value of a cell that holds no goal
SHARED = 3.0  # times as fast as the rest, the weights learn that all cells share
SHARPNESS = 10.0  # of the peak that marks the robot


class EncoderDecoder(nn.Module):
    """[state, plane, row, column] to [state, cell] Q-values.

    A convolution and a dense layer encode the state, and their transposes decode it. The planes also skip straight
    to the output, by weights that all cells share and weights of each cell's own.
    """

    def __init__(self, canvas: Canvas, width: int) -> None:
        super().__init__()
        planes, rows, columns = canvas.state_shape
        planes, self._tiles = planes + 1, (rows // TILE, columns // TILE)
        tiles, code = rows * columns // TILE**2, 4 * width
        # A convolution whose stride is its size is a linear layer on each tile, which a CPU runs far faster.
        self.encoder = nn.Sequential(
            nn.Linear(planes * TILE**2, width), nn.ReLU(), nn.Flatten(), nn.Linear(tiles * width, code), nn.ReLU()
        )
        self.decoder = nn.Sequential(
            nn.Linear(code, tiles * width), nn.ReLU(), nn.Unflatten(1, (tiles, width)), nn.Linear(width, TILE**2)
        )
        self.level = nn.Linear(code, 1)
        self.shared = nn.Parameter(torch.zeros(planes, 1))
        self.own = nn.Parameter(torch.zeros(planes, rows * columns))
        self.bias = nn.Parameter(torch.zeros(rows * columns))
        self.scale = 4 / canvas.span  # about the reward for one detection

    def forward(self, state: Tensor) -> Tensor:
        down, across = self._tiles
        planes = torch.cat([state, torch.exp(-SHARPNESS * state[:, POSITION, None])], dim=1)
        tiles = planes.reshape(-1, planes.shape[1], down, TILE, across, TILE).permute(0, 2, 4, 1, 3, 5)
        code = self.encoder(tiles.flatten(3).flatten(1, 2))
        decoded = self.decoder(code).reshape(-1, down, across, TILE, TILE).transpose(2, 3).flatten(1)
        skipped = (planes.flatten(2) * (SHARED * self.shared + self.own)).sum(dim=1)
        q: Tensor = self.scale * (self.level(code) + decoded + skipped + self.bias)
        return q - NEVER * (state[:, COSTMAP].flatten(1) >= BLOCKED)


def export(network: nn.Module, canvas: Canvas) -> bytes:
    """The network as an ONNX file."""
    properties = {FORMAT_KEY: FORMAT, CANVAS_KEY: canvas.model_dump_json()}
    return to_onnx(network, torch.zeros(2, *canvas.state_shape), properties)
