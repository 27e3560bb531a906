"""A picture of the slides' experiments."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

COLOURS = {"dps_max": "tab:blue", "dps_max_no_person": "tab:cyan", "adt_greedy": "tab:orange"}
PANELS = {"dps": "Detections per second", "mean_delay": "Average detection time, s"}


def save_plot(results: Mapping[str, Any], path: Path) -> None:
    """A bar with its 95% interval for each experiment, layout and policy. Each experiment has its own scale."""
    widths = [len(result["scenarios"]) + 0.3 for result in results.values()]
    figure = Figure(figsize=(max(0.7 * sum(widths), 6), 6.5), layout=ConstrainedLayoutEngine(rect=(0, 0.05, 1, 0.95)))
    panels = figure.subplots(2, len(results), squeeze=False, sharex="col", width_ratios=widths)
    legend = {}
    for column, (experiment, result) in zip(panels.T, results.items(), strict=True):
        layouts = result["scenarios"]
        policies = list(next(iter(layouts.values())))
        for axes, name in zip(column, PANELS, strict=True):
            for place, policy in enumerate(policies):
                means, margins = ([rows[policy][key] for rows in layouts.values()] for key in (name, f"{name}_margin"))
                centres = np.arange(len(layouts)) + 0.8 * ((place + 0.5) / len(policies) - 0.5)
                legend[policy] = axes.bar(centres, means, 0.8 / len(policies), yerr=margins, color=COLOURS[policy])
            axes.set_xticks(range(len(layouts)), list(layouts))
            axes.spines[["top", "right"]].set_visible(False)
        column[0].set_title(experiment)
    for axes, label in zip(panels[:, 0], PANELS.values(), strict=True):
        axes.set_ylabel(label)
    figure.legend(list(legend.values()), list(legend), loc="lower center", ncols=3, frameon=False)
    figure.savefig(path, dpi=90)
