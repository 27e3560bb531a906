"""The few SDF elements that worlds are made of, in a dialect that both Gazebos read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from sweeper_common.arrays import Mask
from sweeper_common.maps import Grid

Colour = tuple[float, float, float]
Box = tuple[float, float, float, float]  # x_min, y_min, x_max, y_max


@dataclass(frozen=True)
class Block:
    """An upright box, in metres in its model's frame. One without a colour is invisible."""

    footprint: Box
    bottom: float
    top: float
    colour: Colour | None
    solid: bool = True


def add(parent: Element, path: str, *values: object, **attributes: str) -> Element:
    """Append nested elements, such as "geometry/box/size". The innermost gets the values and attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.attrib.update(attributes)
    parent.text = " ".join(f"{round(v, 6) + 0:.10g}" if isinstance(v, float) else str(v) for v in values) or None
    return parent


def add_static_model(
    world: Element, name: str, blocks: Iterable[Block], pose: tuple[float, ...] = (0, 0, 0, 0, 0, 0)
) -> None:
    model = add(world, "model", name=name)
    add(model, "static", "true")
    add(model, "pose", *pose)
    link = add(model, "link", name="body")
    for number, block in enumerate(blocks):
        if block.solid:
            _add_box(add(link, "collision", name=f"solid_{number}"), block)
        if block.colour:
            visual = add(link, "visual", name=f"look_{number}")
            _add_box(visual, block)
            material = add(visual, "material")
            add(material, "ambient", *block.colour, 1)
            add(material, "diffuse", *block.colour, 1)


def _add_box(shape: Element, block: Block) -> None:
    left, near, right, far = block.footprint
    add(shape, "pose", (left + right) / 2, (near + far) / 2, (block.bottom + block.top) / 2, 0, 0, 0)
    add(shape, "geometry/box/size", right - left, far - near, block.top - block.bottom)


def rectangles(cells: Mask, grid: Grid) -> Iterator[Box]:
    """Disjoint boxes that cover exactly these cells, in metres from the grid's origin, along its axes.

    Each run of cells in a row grows upwards for as long as the next row has the same run.
    """
    first_row: dict[tuple[int, int], int] = {}
    for row, line in enumerate(np.pad(cells, ((0, 1), (1, 1)))):
        edges = np.flatnonzero(line[1:] != line[:-1]).tolist()
        runs = {run: first_row.pop(run, row) for run in zip(edges[::2], edges[1::2], strict=True)}
        size = grid.resolution
        for (left, right), bottom in first_row.items():
            yield left * size, bottom * size, right * size, row * size
        first_row = runs


def to_text(world: Element) -> str:
    """A whole SDF document."""
    document = Element("sdf", version="1.7")
    document.append(world)
    ElementTree.indent(document)
    for shape in (*document.iter("visual"), *document.iter("collision")):
        # One line a shape, since a world has hundreds.
        for part in shape.iter():
            part.text = part.text.strip() if part.text else None
            part.tail = part.tail if part is shape else None
    return f'<?xml version="1.0"?>\n{ElementTree.tostring(document, encoding="unicode")}\n'
