"""The reward of Proposition 1, whose average over decisions is detections per second."""

from typing import NamedTuple

from torch import Tensor


class Totals(NamedTuple):
    """Of a trajectory so far: the slides' n, phi_n and t_n."""

    decisions: Tensor
    detections: Tensor
    seconds: Tensor

    def reward(self, detections: Tensor, seconds: Tensor) -> Tensor:
        """For one more decision: (n + 1) phi_{n+1} / t_{n+1} - n phi_n / t_n, and 0 for the first.

        The two terms are large and nearly equal, so give the totals in double precision.
        """
        n, phi, t = self
        return ((n + 1) * (phi + detections) / (t + seconds) - n * phi / t).where(n > 0, 0)
