"""Means and paired intervals, from the shifts of a benchmark."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from sweeper_common.arrays import Floats


def compare(scenarios: Sequence[str], policies: Sequence[str], scores: Sequence[dict[str, float]]) -> dict[str, Any]:
    """`scores` are shift summaries, by scenario, then policy, then seed.

    The first policy's gain over another is the geometric mean of their ratios, shift by shift.
    """
    shape = len(scenarios), len(policies), -1
    table = {name: np.reshape([score[name] for score in scores], shape) for name in scores[0]}
    rows: dict[str, dict[str, Any]] = {scenario: {} for scenario in scenarios}
    for cell in np.ndindex(shape[:2]):
        rows[scenarios[cell[0]]][policies[cell[1]]] = {
            **{name: float(table[name][cell].mean()) for name in ("dps", "caught", "mean_delay")},
            "dps_margin": _margin(table["dps"][cell]),
            "worst_gap_laps": float((table["worst_gap"][cell] / table["lap"][cell]).max()),
        }
    counts, gains = np.log(np.maximum(table["detections"], 0.5)), {}
    for column, rival in enumerate(policies[1:], start=1):
        by_seed = (counts[:, 0] - counts[:, column]).mean(axis=0)
        bounds = np.exp(by_seed.mean() + _margin(by_seed) * np.array([0, -1, 1]))
        gains[rival] = dict(zip(("ratio", "low", "high"), bounds.tolist(), strict=True))
    return {"policy": policies[0], "seeds": counts.shape[2], "scenarios": rows, "over": gains}


def _margin(samples: Floats) -> float:
    """Half the width of Student's 95% interval for the mean."""
    return float(special.stdtrit(len(samples) - 1, 0.975) * samples.std(ddof=1) / np.sqrt(len(samples)))
