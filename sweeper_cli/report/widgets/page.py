"""The page itself, and its words, figures and tables."""

import base64
import hashlib
from collections.abc import Iterable
from importlib import resources
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from sweeper_cli.output import Table, write_text

Content = Element | str | None


def tag(name: str, /, *children: Content, **attributes: object) -> Element:
    """`tag("p.note", "text", aria_label="x")` is `<p class="note" aria-label="x">text</p>`. None is left out."""
    name, *classes = name.split(".")
    element = Element(name, {key.replace("_", "-"): str(value) for key, value in attributes.items()})
    if classes:
        element.set("class", " ".join(classes))
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + child
        elif child:
            element.text = (element.text or "") + child
    return element


def section(question: str, answer: str, *evidence: Content) -> Element:
    return tag("section", tag("h2", question), tag("p.answer", answer), *evidence)


def note(text: str) -> Element:
    return tag("p.note", text)


def beside(*parts: Content) -> Element:
    """Side by side where there is room."""
    return tag("div.beside", *parts)


def headline(figures: dict[str, str]) -> Element:
    """From what each figure means, to the figure."""
    return tag("dl.headline", *(tag("div", tag("dt", name), tag("dd", value)) for name, value in figures.items()))


def table(source: Table) -> Element:
    head = tag("thead", tag("tr", *(tag("th", column) for column in source.columns)))
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in source.rows))
    return tag("figure", tag("figcaption", source.title), tag("div.scroll", tag("table", head, body), tabindex=0))


def key(entries: dict[str, str]) -> Element:
    """From the CSS class of a colour, to what it stands for."""
    return tag("p.key", *(tag("span", tag(f"i.{colour}"), meaning) for colour, meaning in entries.items()))


def data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def duration(seconds: float) -> str:
    for unit, size, least in (("days", 86_400, 3), ("h", 3600, 1), ("min", 60, 2)):
        if seconds >= least * size:
            return f"{round(seconds / size, 1):g} {unit}"
    return f"{seconds:.0f} s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def save_page(path: Path, title: str, subtitle: str, parts: Iterable[Content]) -> None:
    """The page's policy lets it run its own script and nothing else, and fetch nothing."""
    style, script = (resources.files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", style),
    )
    header = tag("header", tag("p.brand", "Continual Sweeper"), tag("h1", title), tag("p", subtitle))
    body = tag("body", tag("main", header, *parts), tag("script", script))
    write_text(path, "<!doctype html>\n" + tostring(tag("html", head, body, lang="en"), "unicode", method="html"))
