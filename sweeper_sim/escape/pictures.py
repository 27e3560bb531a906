"""The animation of a trip, and the report's box plot."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle
from matplotlib.transforms import Affine2D
from PIL import Image

from roomba_pomdp_node.room.world import Layout
from sweeper_common.arrays import Point
from sweeper_sim.escape.benchmarks import Scores
from sweeper_sim.escape.record import Frame
from sweeper_sim.escape.trips import Course

MOST_FRAMES = 100
GREEN, RED, BLUE, ORANGE = "#2a9d4a", "#d62828", "#1d6fd6", "#f77f00"


def room_axes(layout: Layout) -> Axes:
    axes = _axes(6.4, 4.4)
    axes.fill(*np.transpose(layout.outline), facecolor="white", edgecolor="black", linewidth=2)
    for (x0, y0, x1, y1), colour in ((layout.door, GREEN), (layout.stairs, RED)):
        axes.plot([x0, x1], [y0, y1], color=colour, linewidth=5)
    return axes


def map_axes(course: Course, goal: Point) -> Axes:
    axes, grid, free = _axes(6.4, 6.4), course.floor_map.grid, course.floor_map.free
    to_world = Affine2D().scale(grid.resolution).rotate(grid.origin[2]).translate(*grid.origin[:2])
    extent = 0.0, float(grid.shape[1]), 0.0, float(grid.shape[0])
    axes.imshow(
        free, cmap="gray", vmin=-0.5, vmax=1, origin="lower", extent=extent, transform=to_world + axes.transData
    )
    floor = grid.to_points(np.argwhere(free[::4, ::4]) * 4)
    low, high = floor.min(axis=0) - 1.0, floor.max(axis=0) + 1.0
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    for x0, y0, x1, y1 in course.settings.stairs:
        axes.add_patch(Rectangle((x0, y0), x1 - x0, y1 - y0, color=RED))
    axes.add_patch(Circle(goal, course.settings.goal_tolerance, color=GREEN))
    return axes


def save_animation(path: Path, axes: Axes, film: Sequence[Frame]) -> None:
    """A GIF of the particles converging on the robot. The background is drawn only once."""
    canvas: Any = axes.figure.canvas
    axes.set_autoscale_on(False)
    canvas.draw()
    background = np.array(canvas.buffer_rgba())
    (cloud,) = axes.plot([], [], ".", color=BLUE, markersize=3, alpha=0.5, markeredgewidth=0)
    (trail,) = axes.plot([], [], color=ORANGE, linewidth=1.5, marker="o", markevery=[-1])
    caption = axes.text(0.0, 1.02, "", transform=axes.transAxes)
    track, images = np.array([frame.pose[:2] for frame in film]), []
    for index in np.unique(np.linspace(0, len(film) - 1, MOST_FRAMES).round().astype(int)):
        cloud.set_data(*film[index].particles[:, :2].T)
        trail.set_data(*track[: index + 1].T)
        caption.set_text(f"{film[index].seconds:.1f} s: {film[index].mode.value}")
        np.asarray(canvas.buffer_rgba())[:] = background
        for artist in (cloud, trail, caption):
            axes.draw_artist(artist)
        images.append(
            Image.fromarray(np.array(canvas.buffer_rgba())).convert("RGB").quantize(64, Image.Quantize.FASTOCTREE)
        )
    pause = min(400, 12_000 // len(images))
    images[0].save(
        path, "GIF", save_all=True, append_images=images[1:], duration=[pause] * (len(images) - 1) + [2000], loop=0
    )


def save_box_plot(path: Path, all_scores: Sequence[Scores]) -> None:
    """The report's Figure 3, with its published means marked."""
    figure = Figure(figsize=(1.2 * len(all_scores) + 2, 4.5), layout="constrained")
    axes, places = figure.subplots(), range(1, len(all_scores) + 1)
    drawn = axes.boxplot([scores.returns for scores in all_scores], showmeans=True, flierprops={"markersize": 3})
    published = [scores.published.mean if scores.published else np.nan for scores in all_scores]
    (marks,) = axes.plot(places, published, "x", color=RED)
    axes.legend([drawn["means"][0], marks], ["mean", "published mean"])
    axes.set_xticks(places, [scores.policy for scores in all_scores], fontsize=9)
    axes.set_ylabel("total return")
    figure.savefig(path, dpi=120)


def _axes(width: float, height: float) -> Axes:
    figure = Figure(figsize=(width, height), dpi=90)
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0.07, 0.06, 0.9, 0.87))
    axes.set_aspect("equal")
    return axes
