"""`sweeper report`, on what the node writes."""

import json
import math
from pathlib import Path

import pytest
from support.buildings import two_rooms
from support.offline_patrol import OfflinePatrol

from report.reading import MARKUP, last_point, place_in, rows, section
from sweeper_node.patrol.settings import NodeSettings

MIDNIGHT = 1_767_205_800  # on 1 January 2026, in India


def line(time, kind, **fields):
    return json.dumps({"version": 1, "time": time, "kind": kind, **fields}) + "\n"


def patrol(start, seconds, event_every=60, step=1):
    """A robot that drives to and fro, and finds things at (9, 2)."""
    lines = [line(start, "start", policy="deep_r")]
    for t in range(0, seconds + 1, step):
        lines.append(line(start + t, "pose", x=round(6 + 5 * math.sin(t / 20), 2), y=3.0, heading=0.0))
        lines += [line(start + t, "event", x=9.0, y=2.0)] * (t > 0 and t % event_every == 0)
    return "".join(lines)


def report(sweeper, log, options=""):
    Path("shifts.jsonl").write_bytes(log if isinstance(log, bytes) else log.encode())
    assert sweeper(f"report shifts.jsonl {options}")[0] == 0
    return Path("report.html").read_text()


@pytest.mark.browser
def test_it_shows_what_the_node_logged_and_learned(sweeper, visit, tmp_path):
    def detect(t, pose):
        return [(9.5, 1.5)] if t % 10 == 0 and math.dist(pose[:2], (9.5, 1.5)) < 2 else []

    settings = NodeSettings(policy="planner", merge_radius=0, save_period=60)
    robot = OfflinePatrol(two_rooms(), settings, (2.0, 2.0), detect, tmp_path / "state/real/sweeper_node")
    robot.run(900)
    assert sweeper("report state")[0] == 0
    page = visit()
    ((place, found, _, learned),) = rows(section(page, "Where do things happen?"))
    assert (place_in(place), int(found)) == ((9.5, 1.5), robot.patrol.counts["events"])
    assert float(learned) > 50
    assert last_point(page.locator("path.robot")) == pytest.approx(robot.robot.position, abs=0.01)
    assert len(rows(section(page, "not been seen"))) > 2
    assert "A log cannot say" in section(page, "than a fixed patrol").inner_text()
    assert "true rates" not in page.inner_text("main")

    (state,) = tmp_path.rglob("state.npz")
    state.write_bytes(b"cut short")
    assert sweeper("report state")[0] == 0
    assert "The learned rates" in Path("report.html").read_text()
    assert state.read_bytes() == b"cut short"


@pytest.mark.browser
def test_failures_and_warnings_are_placed_counted_and_stay_text(sweeper, visit, india):
    statuses = [("WARN", f"sweeping; {MARKUP}"), ("ERROR", f"{MARKUP}; blind"), ("OK", "sweeping"), ("WARN", MARKUP)]
    log = patrol(MIDNIGHT, 600) + "".join(line(MIDNIGHT + 600, "status", level=a, message=b) for a, b in statuses)
    log += "".join(line(MIDNIGHT + 600 + t, "failed_goal", x=x, y=1.0) for t, x in enumerate([2.0, 8.0, 8.0]))
    report(sweeper, log, "--map map.yaml")
    page = visit()
    failures = [(place_in(place), *rest) for place, *rest in rows(section(page, "navigation fail"))]
    assert failures == [((8, 1), "2", "2026-01-01 00:10:02"), ((2, 1), "1", "2026-01-01 00:10:00")]
    assert [row[:2] for row in rows(section(page, "warn of"))] == [[MARKUP, "2"], ["blind", "1"]]
    assert "The log alone cannot say" in section(page, "not been seen").inner_text()


def test_time_that_was_not_patrolled_does_not_count_even_if_the_clock_went_back(sweeper, india):
    page = report(sweeper, patrol(MIDNIGHT + 15 * 3600, 1800, 10) + patrol(MIDNIGHT + 9 * 3600, 1800), "--csv e.csv")
    assert "found 210.0 events an hour" in page
    assert "most in the hour from 15:00 (360.0), and fewest in the hour from 09:00 (60.0)" in page
    assert Path("e.csv").read_text().splitlines()[1] == f"2026-01-01 15:00:10,{MIDNIGHT + 54_010}.00,9.00,2.00"


def test_rolled_over_files_and_a_copy_through_windows_give_the_same_page(sweeper):
    lines = patrol(MIDNIGHT, 300).splitlines(keepends=True)
    whole = report(sweeper, "".join(lines))
    assert report(sweeper, "".join([*lines, "\n"]).replace("\n", "\r\n").encode("utf-8-sig")) == whole
    Path("shifts.jsonl.2").write_text("".join(lines[:100]))
    Path("shifts.jsonl.1").write_text("".join(lines[100:200]))
    assert report(sweeper, "".join(lines[200:])) == whole


def test_torn_lines_are_counted_and_passed_over(sweeper):
    torn = '{"version": 1, "ti\0\0\n' + line(5, "event", x=math.nan, y=1) + line(5, "event", x="=1+1", y=1)
    page = report(sweeper, patrol(0, 120) + torn + line(5, "event"))
    assert "unreadable: 4 lines" in page
    assert "Save 2 detections" in page


def test_a_busy_week_makes_a_small_page_and_loses_no_event(sweeper):
    page = report(sweeper, patrol(MIDNIGHT, 7 * 86_400, event_every=10, step=10), "--csv events.csv")
    assert len(page) < 5_000_000
    assert "writes all 60,480" in page
    assert len(Path("events.csv").read_text().splitlines()) == 60_481


@pytest.mark.parametrize(
    ("files", "name", "cause"),
    [
        ({}, "absent.jsonl", "No such file"),
        ({}, "map.pgm", "holds no pose"),
        ({}, ".", "there is no shifts.jsonl"),
        ({"a/shifts.jsonl": "", "b/shifts.jsonl": ""}, ".", "several logs"),
        ({"a/shifts.jsonl": line(0, "start", version=2)}, "a", "version 2"),
    ],
)
def test_a_bad_log_is_refused_with_its_cause(sweeper, files, name, cause):
    for path, text in files.items():
        Path(path).parent.mkdir()
        Path(path).write_text(text)
    code, _, errors = sweeper(f"report {name}")
    assert (code, Path("report.html").exists()) == (2, False)
    assert cause in errors
