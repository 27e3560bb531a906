"""The page about one trip by bumper alone."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from roomba_pomdp_node.room.world import Layout
from sweeper_cli.report.widgets import charts, maps, replay
from sweeper_cli.report.widgets.charts import thinned
from sweeper_cli.report.widgets.page import counted, duration, headline, key, section, tag
from sweeper_common.arrays import Point
from sweeper_sim.escape.record import Frame
from sweeper_sim.escape.trips import Course

MOST_STOPS, MOST_PARTICLES, MOST_ROUTE_POINTS = 120, 600, 10_000
CLOSE = 1.0  # metres
ENDINGS = {
    "arrived": "arrived",
    "door": "reached the door",
    "stairs": "fell down the stairs",
    "fell": "fell down the stairs",
    "timeout": "ran out of time",
    "false_claim": "stopped at the wrong place",
    "ambiguous": "could not tell where it was",
    "cut_off": "found no path to the goal",
    "stranded": "was stranded at a drop",
}


class Scenery(NamedTuple):
    backdrop: maps.Backdrop
    goal: Element
    stairs: list[Element]


def room_scenery(layout: Layout) -> Scenery:
    backdrop = maps.Backdrop.around(layout.outline, maps.outline("room", layout.outline))
    return Scenery(backdrop, maps.rectangle("goal", layout.door), [maps.rectangle("stairs", layout.stairs)])


def map_scenery(course: Course, goal: Point) -> Scenery:
    plan = maps.FloorPlan(course.floor_map.grid, course.floor_map.free)
    target = tag("circle.goal", cx=goal[0], cy=goal[1], r=course.settings.goal_tolerance)
    return Scenery(plan.plain, target, [maps.rectangle("stairs", box) for box in course.settings.stairs])


def escape_headline(summary: Mapping[str, Any], film: Sequence[Frame]) -> Element:
    figures = {"outcome": ENDINGS[summary["outcome"]], "time": duration(film[-1].seconds)}
    figures["bumps"] = str(summary["bumps"])
    if "return" in summary:
        return headline(figures | {"total return": f"{summary['return']:.1f}"})
    return headline(figures | {"from the goal at the end": f"{summary['miss']:.2f} m"})


def escape_section(summary: Mapping[str, Any], film: Sequence[Frame], scenery: Scenery) -> Element:
    route = np.array([(frame.seconds, *frame.pose[:2]) for frame in film])
    errors = np.array([np.hypot(*(frame.particles[:, :2] - frame.pose[:2]).T).mean() for frame in film])
    answer = f"The robot {ENDINGS[summary['outcome']]} after {duration(film[-1].seconds)} and "
    answer += f"{counted(summary['bumps'], 'bump')}. Each blue dot is a guess at where it is. "
    if errors[-1] <= CLOSE:
        settled = route[np.flatnonzero(errors > CLOSE).max(initial=-1) + 1, 0]
        answer += f"From {duration(settled)} on, the guesses were within {CLOSE:g} m of the truth on average."
    else:
        answer += f"At the end, the guesses were {errors[-1]:.1f} m from the truth on average."

    kept = thinned(len(film), MOST_ROUTE_POINTS)
    stops = [film[kept[index]] for index in thinned(len(kept), MOST_STOPS)]
    captions = [f"{frame.seconds:.1f} s · {frame.mode.value}" for frame in stops]
    clouds = [frame.particles[thinned(len(frame.particles), MOST_PARTICLES), :2] for frame in stops]
    meanings = {"robot": "robot", "trail": "its path", "cloud": "particles", "goal": "goal"}
    legend = key(meanings | ({"stairs": "stairs"} if scenery.stairs else {}))
    figure = scenery.backdrop.draw("Replay", *scenery.stairs, scenery.goal, *replay.layers(), legend=legend)
    player = replay.replay(figure, route[kept], captions, trail=len(kept), joined=True, clouds=clouds)
    chart = charts.curves("Mean metres from the particles to the robot", "seconds", {"error": (route[:, 0], errors)})
    return section("How did the trip by bumper alone go?", answer, player, chart)
