"""Reads a page as its visitor would."""

import io

from PIL import Image

MARKUP = """<img src=x onerror="document.title='ran'"> & [bold]=1+1"""


def section(page, question):
    return page.locator("section", has=page.get_by_role("heading", name=question))


def rows(part):
    return [row.locator("td").all_text_contents() for row in part.locator("tbody tr").all()]


def place_in(cell):
    return tuple(map(float, cell.split("(")[1].rstrip(")").split(",")))


def last_point(path):
    """Of an SVG path of dots."""
    return tuple(map(float, path.get_attribute("d").split("M")[-1].removesuffix("h0").split(",")))


def colour_at(drawing, x, y):
    """The colour on the screen at a point of a map."""
    west, top, width, height = map(float, drawing.get_attribute("viewBox").split())
    image = Image.open(io.BytesIO(drawing.screenshot())).convert("RGB")
    return image.getpixel((int((x - west) / width * image.width), int((-y - top) / height * image.height)))
