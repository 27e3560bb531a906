"""Maps, with +x to the right and +y up. Everything on them is drawn in metres, in the map's frame."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageColor
from scipy import ndimage

from sweeper_cli.report.widgets.charts import round_step
from sweeper_cli.report.widgets.page import Content, data_url, tag
from sweeper_common.arrays import Floats, Ints, Mask
from sweeper_common.errors import InputError
from sweeper_common.maps import Grid

MOST_PIXELS = 1000  # along a side
WALL, FLOOR, NO_VALUE, SHADES = 0, 1, 2, 32  # indices into a picture's palette, and how many shades follow
PLAIN = "#39434d", "#fdfcf9", "#c9ced3"
WARM = "#fdfcf9", "#fde3a7", "#f59e42", "#d1402f", "#6d0f35"
COOL = "#fdfcf9", "#cfe3f2", "#86aee0", "#6563c0", "#45207a"


@dataclass(frozen=True)
class Backdrop:
    """What lies under the marks, and the corners of the view."""

    picture: Element | None
    low: Floats
    high: Floats

    @staticmethod
    def around(points: ArrayLike, picture: Element | None = None) -> "Backdrop":
        corners = np.asarray(points, float)
        low, high = corners.min(axis=0), corners.max(axis=0)
        margin = np.maximum(0.02 * (high - low).max(), (max(2.0, 0.25 * (high - low).max()) - (high - low)) / 2)
        return Backdrop(picture, low - margin, high + margin)

    def draw(self, title: str, *marks: Element, pins: ArrayLike = (), legend: Content = None) -> Element:
        """`pins` are places to number from 1."""
        size = self.high - self.low
        (width, height), bar = size, round_step(size[0] / 12)
        view = f"{self.low[0]:.3f} {-self.high[1]:.3f} {width:.3f} {height:.3f}"
        world = tag("g", self.picture, *marks, transform="scale(1 -1)")
        numbers = [
            tag("b.pin", str(number), style=f"left:{x:.2%};bottom:{y:.2%}")
            for number, (x, y) in enumerate(((np.reshape(pins, (-1, 2)) - self.low) / size).clip(0, 1), start=1)
        ]
        ground = "div.map.blank" if self.picture is None else "div.map"
        sheet = tag(ground, tag("svg", world, viewBox=view, role="img", aria_label=title), *numbers)
        scale = tag("div.scale", f"{bar:g} m", style=f"width:{bar / width:.2%}")
        framed = tag("div.frame", sheet, scale, style=f"--aspect:{width / height:.4f}")
        return tag("figure", tag("figcaption", title), framed, legend)


class FloorPlan:
    """The part of a grid that has floor, at a size that suits a screen. `free` is [row, column]."""

    def __init__(self, grid: Grid, free: Mask) -> None:
        if not free.any():
            raise InputError("the map has no free floor to draw; check its 'negate' and 'free_thresh'")
        (box,) = ndimage.find_objects(free.view(np.uint8))
        step = math.ceil(max(free[box].shape) / MOST_PIXELS)
        # A pixel is floor only if all its cells are, so that thin walls survive.
        self._free: Mask = ndimage.minimum_filter(free[box], step)[step // 2 :: step, step // 2 :: step]
        corner = grid.to_world(box[0].start - 0.5, box[1].start - 0.5)
        self._grid = Grid(self._free.shape, grid.resolution * step, (*corner, grid.origin[2]))
        height, width = self._grid.shape
        self._corners = self._grid.to_points(np.array([(0, 0), (height, 0), (0, width), (height, width)]) - 0.5)
        self.plain = self._backdrop(np.where(self._free, FLOOR, WALL), WARM)

    def shaded(self, points: Floats, shares: Floats, ramp: Sequence[str]) -> Backdrop:
        """Each pixel of floor takes the shade of the nearest point. `shares` run from 0 to 1; NaN is grey."""
        shades = np.zeros(self._free.shape, np.int64)
        cells = self._grid.to_cells(points).clip(0, np.subtract(shades.shape, 1))
        levels = np.nan_to_num(NO_VALUE + 1 + shares.clip(0, 1) * (SHADES - 1), nan=NO_VALUE)
        np.maximum.at(shades, tuple(cells.T), levels.round().astype(np.int64))
        nearest = ndimage.distance_transform_edt(shades == 0, return_distances=False, return_indices=True)
        return self._backdrop(np.where(self._free, shades[tuple(nearest)], WALL), ramp)

    def _backdrop(self, pixels: Ints, ramp: Sequence[str]) -> Backdrop:
        stops = np.array([ImageColor.getrgb(colour) for colour in ramp])
        blend = [np.interp(np.linspace(0, len(ramp) - 1, SHADES), range(len(ramp)), channel) for channel in stops.T]
        image, png = Image.fromarray(pixels.astype(np.uint8)), io.BytesIO()
        image.putpalette(np.vstack([*map(ImageColor.getrgb, PLAIN), np.transpose(blend)]).astype(np.uint8).tobytes())
        image.save(png, "PNG")
        x, y, yaw = self._grid.origin
        placed = f"translate({x} {y}) rotate({math.degrees(yaw)}) scale({self._grid.resolution})"
        href = data_url("image/png", png.getvalue())
        picture = tag("image", href=href, width=image.width, height=image.height, transform=placed)
        return Backdrop.around(self._corners, picture)


def colour_bar(ramp: Sequence[str], labels: Sequence[str], unit: str) -> Element:
    strip = tag("i", style=f"background:linear-gradient(to right,{','.join(ramp)})")
    return tag("div.ramp", strip, tag("div", *(tag("span", label) for label in labels)), tag("p.axis", unit))


def dots(kind: str, points: Floats) -> Element:
    """Round dots of a fixed size on the screen. `kind` is a CSS class."""
    return tag(f"path.{kind}", d="".join(f"M{x:g} {y:g}h0" for x, y in np.unique(points.round(1), axis=0).tolist()))


def outline(kind: str, corners: ArrayLike) -> Element:
    return tag(f"polygon.{kind}", points=" ".join(f"{x:g},{y:g}" for x, y in np.asarray(corners)))


def rectangle(kind: str, box: Sequence[float]) -> Element:
    west, south, east, north = box
    return outline(kind, [(west, south), (east, south), (east, north), (west, north)])
