"""An owner's questions about a patrol, each answered by a section of the page."""

import math
from xml.etree.ElementTree import Element

import numpy as np

from sweeper_cli.output import Table
from sweeper_cli.report.findings import (
    PLACE_RADIUS,
    Findings,
    clock_reading,
    crowded_places,
    events_csv,
    hours_of_day,
    near,
    peaks,
)
from sweeper_cli.report.widgets import charts, maps, replay
from sweeper_cli.report.widgets.charts import thinned
from sweeper_cli.report.widgets.page import beside, counted, data_url, duration, key, note, section, table, tag
from sweeper_common.arrays import Floats

# These bound the page's size, however long the patrol.
MOST_ROUTE_POINTS, MOST_STOPS, MOST_DOTS, MOST_EXPORTED = 30_000, 1000, 5000, 50_000
TRAIL_SECONDS = 180
LEAST_WATCH = 600  # seconds in an hour of the day, for a rate that means something
NO_STATE = "The node's state.npz was not beside the log, or could not be read."
COMPARISON = "How much better is this than a fixed patrol?"
FAILURES = "Where did navigation fail?"


def where(findings: Findings) -> Element:
    points, patches = findings.events[:, 1:3], findings.patches
    places = crowded_places(points)
    counts = [len(near(points, place)) for place in places]
    rates = {"learned": patches.learned, "true": patches.true} if patches else {}
    known = {name: rate * 3600 for name, rate in rates.items() if rate is not None}
    rows = [
        [place_name(number, place), f"{count:,}", f"{count / len(points):.0%}"]
        + [f"{rate[near(patches.points, place)].sum():.1f}" for rate in known.values() if patches]
        for number, (place, count) in enumerate(zip(places, counts, strict=True), start=1)
    ]
    columns = "place (x, y)", "found", "share", *(f"{name}, per hour" for name in known)
    listing = table(Table(f"The busiest places, each {PLACE_RADIUS:g} m in radius", columns, rows)) if rows else None
    answer = "Nothing was detected."
    if rows:
        answer = f"{sum(counts) / len(points):.0%} of the detections came from {counted(len(rows), 'place')}. "
        answer += f"The busiest, at {_coordinates(places[0])}, gave {counts[0] / len(points):.0%}."
    figures = _rate_maps(findings, known, places)
    if len(figures) > 1:
        remark = (
            "Both are as of the end of the shift: the learned rates for that time of day, the true ones as a daily "
        )
        remark += "mean. True rates include events that vanish or find no room before the robot comes."
        return section("Where do things happen?", answer, beside(*figures), listing, note(remark))
    remark = "" if patches else f"There are no learned rates to show. {NO_STATE}"
    return section("Where do things happen?", answer, beside(*figures, listing), note(remark) if remark else None)


def _rate_maps(findings: Findings, per_hour: dict[str, Floats], places: Floats) -> list[Element]:
    """On one logarithmic scale, so that the maps can be compared."""
    if not (findings.plan and findings.patches):
        shown = findings.events[thinned(len(findings.events), MOST_DOTS), 1:3]
        return [findings.backdrop.draw("Detections", maps.dots("earlier", shown), pins=places)]
    patches, figures = findings.patches, []
    top = charts.round_step(max(max(float(rate.max()) for rate in per_hour.values()) / patches.area, 1e-3))
    legend = maps.colour_bar(maps.WARM, [f"{top / 10**n:g}" for n in (2, 1, 0)], "events per hour and m²")
    for name, rate in per_hour.items():
        shares = 1 + np.log10(np.maximum(rate / patches.area / top, 1e-2)) / 2
        if name == "learned":
            shares[np.isnan(patches.unseen)] = np.nan
        backdrop = findings.plan.shaded(patches.points, shares, maps.WARM)
        figures.append(backdrop.draw(f"The {name} rates", pins=places, legend=legend))
    return figures


def when(findings: Findings) -> Element:
    route, events, seconds = findings.route, findings.events, findings.seconds
    count = int(np.clip(seconds // LEAST_WATCH, 6, 48))
    per_hour = np.histogram(events[:, 0], count, (0, seconds))[0] * 3600 * count / seconds
    unit, size = time_unit(seconds)
    over_time = charts.columns("Detections per hour, as time went on", f"{unit} on patrol", per_hour, seconds / size)

    watched = np.bincount(hours_of_day(route[1:, 3]), np.diff(route[:, 0]), 24)
    found = np.bincount(hours_of_day(events[:, 3]), minlength=24)
    by_hour = 3600 * found / np.where(watched >= LEAST_WATCH, watched, np.nan)
    answer, daily = f"The robot found {len(events) * 3600 / seconds:,.1f} events an hour on average.", None
    remark = "These are the times at which the robot found events. They happened some time before."
    if np.isfinite(by_hour).sum() > 1 and np.nanmax(by_hour) > 0:
        most, least = int(np.nanargmax(by_hour)), int(np.nanargmin(by_hour))
        answer += f" It found most in the hour from {most:02}:00 ({by_hour[most]:,.1f}), "
        answer += f"and fewest in the hour from {least:02}:00 ({by_hour[least]:,.1f})."
        clock = "local time" if findings.is_dated else "the clock began at midnight"
        daily = charts.columns("By time of day", f"hour ({clock})", by_hour, 24, range(0, 25, 6))
        remark += " Grey hours had too little patrol to tell." if np.isnan(by_hour).any() else ""
    return section("When do things happen?", answer, beside(over_time, daily), note(remark), _export(events))


def _export(events: Floats) -> Element:
    href = data_url("text/csv", events_csv(events[-MOST_EXPORTED:]).encode())
    if len(events) <= MOST_EXPORTED:
        return tag("a", f"Save {counted(len(events), 'detection')} as CSV", href=href, download="events.csv")
    link = tag("a", f"Save the last {MOST_EXPORTED:,} detections as CSV", href=href, download="events.csv")
    return tag("div", link, note(f"The command's --csv option writes all {len(events):,}."))


def unseen(findings: Findings, moment: str) -> Element:
    question, patches = "What has not been seen lately?", findings.patches
    if not (findings.plan and patches):
        return section(question, f"The log alone cannot say. {NO_STATE}")
    if np.isnan(patches.unseen).all():
        return section(question, "No part of the floor can be seen from where the robot can drive.")
    stalest, longest = peaks(patches.points, patches.unseen), max(float(np.nanmax(patches.unseen)), 1.0)
    answer = f"{moment}, half of the floor had been in sight within {duration(float(np.nanmedian(patches.unseen)))}. "
    answer += f"The place at {_coordinates(patches.points[stalest[0]])} had waited longest: {duration(longest)}."
    legend = maps.colour_bar(maps.COOL, [duration(longest * share) for share in (0, 0.5, 1)], "since last in sight")
    backdrop = findings.plan.shaded(patches.points, patches.unseen / longest, maps.COOL)
    figure = backdrop.draw("Time unseen", pins=patches.points[stalest], legend=legend)
    rows = [[place_name(n, patches.points[at]), duration(patches.unseen[at])] for n, at in enumerate(stalest, start=1)]
    listing = table(Table("The places that had waited longest", ("place (x, y)", "unseen for"), rows))
    hidden = float(np.isnan(patches.unseen).mean())
    remark = note(f"Grey floor, {hidden:.1%} of the whole, cannot be seen from anywhere that the robot can drive.")
    return section(question, answer, beside(figure, listing), remark if hidden else None)


def retrace(findings: Findings) -> Element:
    route = findings.route[thinned(len(findings.route), MOST_ROUTE_POINTS)]
    events = findings.events[thinned(len(findings.events), MOST_DOTS)]
    stops, step = route[thinned(len(route), MOST_STOPS)], findings.seconds / len(route)
    so_far = np.searchsorted(findings.events[:, 0], stops[:, 0], "right").tolist()
    captions = [f"{clock_reading(at)} · {counted(n, 'detection')}" for at, n in zip(stops[:, 3], so_far, strict=True)]
    trail = math.ceil(max(TRAIL_SECONDS, findings.seconds / len(stops)) / step)
    meanings = {"robot": "robot", "trail": f"its last {duration(trail * step)}", "recent": "found in that time"}
    legend = key(meanings | {"earlier": "found before", "route": "the whole route"})
    whole = maps.dots("route", route[thinned(len(route), 2 * MOST_DOTS), 1:3])
    figure = findings.backdrop.draw("Replay", whole, *replay.layers(), legend=legend)
    # A line between far-apart points would cut through walls.
    player = replay.replay(figure, route[:, :3], captions, trail=trail, joined=step < 4, events=events[:, :3])
    answer = "Drag the slider, or press Play."
    if len(events) < len(findings.events):
        answer += f" The map shows an even sample of {len(events):,} detections."
    return section("Where did the robot go?", answer, player)


def time_unit(seconds: float) -> tuple[str, int]:
    """The unit for an axis this long, and its seconds."""
    return ("days", 86_400) if seconds > 3 * 86_400 else ("hours", 3600) if seconds > 7200 else ("minutes", 60)


def place_name(number: int, place: Floats) -> str:
    return f"{number}.\N{NO-BREAK SPACE}{_coordinates(place)}"


def _coordinates(place: Floats) -> str:
    return f"({place[0]:.1f},\N{NO-BREAK SPACE}{place[1]:.1f})"
