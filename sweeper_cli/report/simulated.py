"""The page about a simulated shift, set beside other policies on the same events."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

import numpy as np

from sweeper_cli.output import Table
from sweeper_cli.report import questions
from sweeper_cli.report.findings import Findings
from sweeper_cli.report.widgets import charts
from sweeper_cli.report.widgets.maps import FloorPlan
from sweeper_cli.report.widgets.page import beside, duration, headline, note, section, table
from sweeper_common.arrays import Floats
from sweeper_sim.sweep import Shift

FIXED_PATROL = "coverage"


def shift_parts(shifts: Mapping[str, Shift]) -> list[Element]:
    """`shifts` is by policy. The page is about the first, and the fixed patrol is among them."""
    shift, fixed = next(iter(shifts.values())), shifts[FIXED_PATROL]
    plan = FloorPlan(shift.grid, ~np.isnan(shift.learned_rates))
    findings = Findings(with_clock(shift.route), with_clock(shift.found), plan, shift.patches)
    figures = {"events found": f"{shift.detections:,}", "of all that happened": f"{shift.caught:.0%}"}
    if shift is not fixed and fixed.detections:
        figures["what a fixed patrol finds"] = f"{shift.detections / fixed.detections:.2f} ×"
    figures |= {"mean wait to be found": duration(shift.mean_delay), "longest time unseen": duration(shift.worst_gap)}
    no_failures = "Nowhere, since the built-in simulator's robot reaches every goal. A robot's own log shows this."
    return [
        headline(figures),
        questions.where(findings),
        questions.when(findings),
        questions.unseen(findings, "At the end of the shift"),
        _comparison(shifts),
        questions.retrace(findings),
        section(questions.FAILURES, no_failures),
    ]


def with_clock(points: Floats) -> Floats:
    """In the simulator, the clock reads the seconds on patrol."""
    return points[:, [0, 1, 2, 0]]


def policy_table(shifts: Mapping[str, Shift]) -> Table:
    rows, fixed = [], shifts[FIXED_PATROL].detections
    for policy, shift in shifts.items():
        gain = f"{shift.detections / fixed:.2f}" if fixed else ""
        figures = f"{shift.dps:.4f}", gain, f"{shift.caught:.0%}", duration(shift.worst_gap)
        rows.append([policy, f"{shift.detections:,}", *figures])
    columns = "policy", "detections", "per second", f"× {FIXED_PATROL}", "caught", "longest unseen"
    return Table("Each policy on the same events", columns, rows)


def _comparison(shifts: Mapping[str, Shift]) -> Element:
    (policy, shift), fixed = next(iter(shifts.items())), shifts[FIXED_PATROL]
    if shift is fixed:
        return section(questions.COMPARISON, "This is the fixed patrol. Choose another --policy to compare with it.")
    answer = f"{policy} found {shift.detections:,} events, where a fixed tour of the whole floor ({FIXED_PATROL}) "
    answer += f"found {fixed.detections:,}"
    if fixed.detections:
        change = shift.detections / fixed.detections - 1
        answer += f": {abs(change):.0%} {'fewer' if change < 0 else 'more'}"
    answer += f". It left a place unseen for up to {duration(shift.worst_gap)}, and the tour for up to "
    answer += f"{duration(fixed.worst_gap)}."
    unit, size = questions.time_unit(shift.seconds)
    times = np.linspace(0, shift.seconds, charts.MOST_POINTS)
    totals = {name: (times / size, np.searchsorted(s.found[:, 0], times, "right") * 1.0) for name, s in shifts.items()}
    caught = {name: (s.caught, f"{s.caught:.0%}") for name, s in shifts.items()}
    figures = charts.curves("Detections so far", unit, totals), charts.bars("Share of events found", caught, policy)
    remark = "This is one shift, so chance plays a part. The command “sweeper benchmark sweep” gives intervals."
    if any(len(s.found) > s.detections for s in shifts.values()):
        remark += " Maps, curves and the CSV include the detector's false alarms. The scores do not."
    return section(questions.COMPARISON, answer, beside(*figures), table(policy_table(shifts)), note(remark))
