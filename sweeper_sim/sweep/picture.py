"""A picture of one shift: where the robot drove, and what it learned."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.transforms import Affine2D

from sweeper_common.arrays import Floats
from sweeper_sim.sweep.shift import Shift


def save_picture(shift: Shift, title: str, path: Path) -> None:
    figure = Figure(figsize=(11.5, 5.6), layout="constrained")
    figure.suptitle(title)
    route_axes, rate_axes = figure.subplots(1, 2, sharex=True, sharey=True)
    off_floor = np.isnan(shift.learned_rates)

    _show(route_axes, shift, np.where(off_floor, np.nan, 0), "Greys", Normalize(0, 1))
    route_axes.plot(*shift.route[:, 1:].T, color="tab:blue", linewidth=0.6, alpha=0.55)
    places, counts = np.unique(shift.found[:, 1:].round(1), axis=0, return_counts=True)
    route_axes.scatter(places[:, 0], places[:, 1], s=5 * np.sqrt(counts), color="tab:red", linewidths=0, zorder=3)
    route_axes.set(title="The route, and detections", xlabel="x, m", ylabel="y, m")

    per_hour = shift.learned_rates * 3600
    most = float(np.nanmax(per_hour))
    image = _show(rate_axes, shift, per_hour, "YlOrRd", LogNorm(most / 1000, most))
    figure.colorbar(image, label="events per hour and m²", shrink=0.85)
    rate_axes.set(title="The learned rates", xlabel="x, m")

    rows, columns = np.nonzero(~off_floor)
    step = max(len(rows) // 10_000, 1)
    floor = shift.grid.to_points(np.column_stack([rows[::step], columns[::step]]))
    low, high = floor.min(axis=0) - 0.5, floor.max(axis=0) + 0.5
    rate_axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    figure.savefig(path, dpi=100)


def _show(axes: Axes, shift: Shift, values: Floats, colours: str, norm: Normalize) -> AxesImage:
    grid = shift.grid
    placement = Affine2D().translate(0.5, 0.5).scale(grid.resolution).rotate(grid.origin[2]).translate(*grid.origin[:2])
    axes.set_facecolor("0.25")
    image = axes.imshow(values, colours, norm, origin="lower", interpolation="nearest", aspect="equal")
    image.set_transform(placement + axes.transData)
    return image
