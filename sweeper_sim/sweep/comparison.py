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
    counts = np.log(np.maximum(table["detections"], 0.5))
    rows: dict[str, dict[str, Any]] = {scenario: {} for scenario in scenarios}
    for cell in np.ndindex(shape[:2]):
        rows[scenarios[cell[0]]][policies[cell[1]]] = {
            **{name: float(table[name][cell].mean()) for name in ("dps", "caught", "mean_delay")},
            **{f"{name}_margin": _margin(table[name][cell]) for name in ("dps", "mean_delay")},
            "worst_gap": float(table["worst_gap"][cell].max()),
            "worst_gap_laps": float((table["worst_gap"][cell] / table["lap"][cell]).max()),
            "beaten_by": _gain(counts[cell[0], 0] - counts[cell]),
        }
    gains = {rival: _gain((counts[:, 0] - counts[:, at]).mean(axis=0)) for at, rival in enumerate(policies) if at}
    return {"policy": policies[0], "seeds": counts.shape[2], "scenarios": rows, "over": gains}


def _gain(log_ratios: Floats) -> dict[str, float]:
    bounds = np.exp(log_ratios.mean() + _margin(log_ratios) * np.array([0, -1, 1]))
    return dict(zip(("ratio", "low", "high"), bounds.tolist(), strict=True))


def _margin(samples: Floats) -> float:
    """Half the width of Student's 95% interval for the mean."""
    return float(special.stdtrit(len(samples) - 1, 0.975) * samples.std(ddof=1) / np.sqrt(len(samples)))
