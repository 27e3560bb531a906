"""Charts that stretch to any width. Their labels are HTML, so they keep their size on a phone."""

import math
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element

import numpy as np

from sweeper_cli.report.widgets.page import key, tag
from sweeper_common.arrays import Floats

MOST_POINTS = 600  # on a curve
COLOURS = "first", "second", "third", "fourth"


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(digit * power for digit in (1, 2, 5, 10) if digit * power >= least)


def curves(title: str, x_label: str, series: Mapping[str, tuple[Floats, Floats]]) -> Element:
    """Each series is its x and its y, both from 0 up."""
    width, top = (max(float(points[axis].max()) for points in series.values()) or 1.0 for axis in (0, 1))
    top, lines = _ceiling(top), []
    for colour, (x, y) in zip(COLOURS, series.values(), strict=False):
        kept = thinned(len(x), MOST_POINTS)
        points = " ".join(f"{a / width:.4f},{1 - b / top:.4f}" for a, b in zip(x[kept], y[kept], strict=True))
        lines.append(tag(f"polyline.{colour}", points=points))
    chart = _chart(title, x_label, _ticks(width), width, top, lines[::-1])
    if len(series) > 1:
        chart.append(key(dict(zip(COLOURS, series, strict=False))))
    return chart


def columns(title: str, x_label: str, heights: Floats, width: float, ticks: Sequence[float] = ()) -> Element:
    """Equal columns from 0 to `width`. NaN is shaded, since no data is not the same as none."""
    top, step, shapes = _ceiling(float(np.nanmax(heights, initial=0)) or 1), 1 / len(heights), []
    for index, height in enumerate(heights.tolist()):
        colour, share, hint = ("gap", 1, "no data") if math.isnan(height) else ("first", height / top, f"{height:,.1f}")
        box = {"x": (index + 0.08) * step, "y": 1 - share, "width": 0.84 * step, "height": share}
        shapes.append(tag(f"rect.{colour}", tag("title", hint), **{name: round(at, 4) for name, at in box.items()}))
    return _chart(title, x_label, ticks or _ticks(width), width, top, shapes)


def bars(title: str, rows: Mapping[str, tuple[float, str]], ours: str = "") -> Element:
    """From each name, to its value and the value in words. Bars start at zero, on either side of it."""
    values = [0.0, *(value for value, _ in rows.values())]
    low, span, cells = min(values), (max(values) - min(values)) or 1.0, []
    for name, (value, words) in rows.items():
        place = f"margin-left:{(min(value, 0) - low) / span:.2%};width:{abs(value) / span:.2%}"
        bar = tag("i.first" if name == ours or not ours else "i.rival", style=place)
        cells += [tag("span", name), tag("div", bar), tag("b", words)]
    return tag("figure", tag("figcaption", title), tag("div.bars", *cells))


def thinned(count: int, most: int) -> list[int]:
    """Evenly spread indices, the first and the last among them."""
    return [round(index) for index in np.linspace(0, count - 1, min(count, most))]


def _ticks(end: float) -> list[float]:
    step = round_step(end / 5)
    return [step * index for index in range(math.floor(end / step + 1e-9) + 1)]


def _ceiling(value: float) -> float:
    step = round_step(value / 5)
    return step * math.ceil(value / step)


def _chart(title: str, x_label: str, ticks: Sequence[float], width: float, top: float, marks: list[Element]) -> Element:
    levels = [tag("span.y", f"{y:,.8g}", style=f"bottom:{y / top:.2%}") for y in _ticks(top)]
    stops = [tag("span.x", f"{x:,.8g}", style=f"left:{x / width:.2%}") for x in ticks]
    drawing = tag("svg", *marks, viewBox="0 0 1 1", preserveAspectRatio="none", role="img", aria_label=title)
    return tag("figure", tag("figcaption", title), tag("div.plot", *levels, *stops, drawing), tag("p.axis", x_label))
