"""The page about a robot's own log."""

from xml.etree.ElementTree import Element

from sweeper_cli.output import Table
from sweeper_cli.report import questions
from sweeper_cli.report.findings import Findings, clock_reading, crowded_places, near
from sweeper_cli.report.log_files import Learned, Log
from sweeper_cli.report.widgets import maps
from sweeper_cli.report.widgets.charts import thinned
from sweeper_cli.report.widgets.page import beside, counted, duration, headline, note, section, table
from sweeper_common.arrays import Floats

MOST_TROUBLES, LONGEST_MESSAGE = 12, 300
NO_COMPARISON = (
    "A log cannot say. It holds only what this robot found on its own route, and not what it missed or what another "
    "route would have met. For an estimate, run “sweeper simulate --report” with your map and a scenario like your "
    "building."
)


def log_parts(log: Log, learned: Learned | None, plan: maps.FloorPlan | None) -> list[Element | None]:
    """`plan` replaces the map that was saved with what was learned."""
    plan, patches = plan or (learned.plan if learned else None), learned.patches if learned else None
    findings, failures = Findings(log.places("pose"), log.places("event"), plan, patches), log.places("failed_goal")
    figures = {
        "on patrol or docked": duration(log.seconds),
        "detections": f"{len(findings.events):,}",
        "detections an hour": f"{len(findings.events) * 3600 / findings.seconds:,.1f}",
        "failed goals": f"{len(failures):,}",
    }
    return [
        headline(figures),
        note(f"Left out as unreadable: {counted(log.damaged_lines, 'line')}.") if log.damaged_lines else None,
        questions.where(findings),
        questions.when(findings),
        questions.unseen(findings, f"At the last save ({clock_reading(learned.saved_at)})" if learned else ""),
        _failures(findings, failures),
        _troubles(log),
        questions.retrace(findings),
        section(questions.COMPARISON, NO_COMPARISON),
    ]


def describe(log: Log) -> str:
    first, last = log.places("pose")[[0, -1], 3]
    starts = ", ".join(f"{counted(count, 'start')} with {policy}" for policy, count in log.policies.most_common(4))
    return f"From {clock_reading(first)} to {clock_reading(last)}{starts and '; '}{starts}."


def _failures(findings: Findings, failures: Floats) -> Element:
    if not len(failures):
        return section(questions.FAILURES, "Nowhere: the log holds no failed goal.")
    points, rows = failures[:, 1:3], []
    places = crowded_places(points)
    for number, place in enumerate(places, start=1):
        clocks = failures[near(points, place), 3]
        rows.append([questions.place_name(number, place), f"{len(clocks):,}", clock_reading(clocks[-1])])
    marks = maps.dots("failure", points[thinned(len(points), questions.MOST_DOTS)])
    figure = findings.backdrop.draw("Goals that were not reached", marks, pins=places)
    listing = table(Table("The places with most failures", ("place (x, y)", "failures", "latest"), rows))
    answer = f"The robot gave up on {counted(len(points), 'goal')}. Where failures gather, look for a closed door or "
    answer += "an obstacle that the map lacks, there or on the way."
    return section(questions.FAILURES, answer, beside(figure, listing))


def _troubles(log: Log) -> Element | None:
    rows = [
        [message[:LONGEST_MESSAGE], f"{count:,}", clock_reading(log.last_trouble[message])]
        for message, count in log.troubles.most_common(MOST_TROUBLES)
    ]
    listing = table(Table("The most frequent", ("message", "times", "latest"), rows))
    answer = f"Warnings and errors came up {counted(log.troubles.total(), 'time')}."
    return section("What did the node warn of?", answer, listing) if rows else None
