"""A map with a time slider. page.js moves the marks."""

import json
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from sweeper_cli.report.widgets.charts import thinned
from sweeper_cli.report.widgets.page import tag
from sweeper_common.arrays import Floats

LAYERS = "earlier", "cloud", "trail", "recent", "robot"  # from the bottom up


def layers() -> list[Element]:
    return [tag(f"path.{name}") for name in LAYERS]


def replay(
    drawn_map: Element,
    route: Floats,
    captions: Sequence[str],
    *,
    trail: int,
    joined: bool,
    events: Floats | None = None,
    clouds: Sequence[Floats] = (),
) -> Element:
    """`drawn_map` holds `layers()`. `route` and `events` are [n, (t, x, y)], in order of time.

    The slider stops once for each caption, at the route's `thinned` points; `clouds` has the particles at each
    stop. The last `trail` points of the route are drawn, as a line if they are close enough to be `joined`.
    """
    film = {
        "route": _rounded(route),
        "events": [] if events is None else _rounded(events),
        "stops": thinned(len(route), len(captions)),
        "captions": list(captions),
        "clouds": [_rounded(cloud) for cloud in clouds],
        "trail": trail,
        "joined": joined,
    }
    slider = tag("input", type="range", min=0, max=len(captions) - 1, value=0, aria_label="Time")
    controls = tag("div.controls", tag("button", "Play", type="button"), slider, tag("output"))
    warning = tag("noscript", "The replay needs JavaScript.")
    kind = "div.replay" if joined else "div.replay.dotted"
    return tag(kind, drawn_map, controls, warning, data_film=json.dumps(film, separators=(",", ":")))


def _rounded(values: Floats) -> object:
    return values.astype(float).round(2).tolist()
