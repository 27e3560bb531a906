"""Reads what sweeper_node leaves in a building's folder: its log, and its learned state."""

import math
from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from sweeper_cli.report.widgets.maps import FloorPlan
from sweeper_common.arrays import Floats
from sweeper_common.errors import InputError
from sweeper_common.maps import Grid
from sweeper_node.patrol import store
from sweeper_node.patrol.clock import LEAP
from sweeper_node.patrol.shift_log import OLDER_FILES, VERSION
from sweeper_sim.sweep.shift import Patches

LOG_NAME = "shifts.jsonl"
MOST_BYTES, LONGEST_LINE = 1_000_000_000, 100_000  # the node keeps a tenth of that
DEEPEST = 5  # folders between the one that is named and a log


class Line(BaseModel):
    version: int
    time: float = Field(ge=0, lt=1e11)
    kind: str
    x: float = Field(math.nan, gt=-1e8, lt=1e8)
    y: float = Field(math.nan, gt=-1e8, lt=1e8)
    policy: str = ""
    level: str = "OK"
    message: str = ""


@dataclass
class Log:
    """`seconds` on patrol leave out the gaps: a stopped node, a lost pose, or a clock that was set."""

    seconds: float = 0.0
    policies: Counter[str] = field(default_factory=Counter)  # starts with each
    troubles: Counter[str] = field(default_factory=Counter)  # times that each warning or error came up
    last_trouble: dict[str, float] = field(default_factory=dict)  # the clock then
    damaged_lines: int = 0
    _places: dict[str, "array[float]"] = field(
        default_factory=lambda: {kind: array("d") for kind in ("pose", "event", "failed_goal")}
    )
    _clock: float = math.nan
    _standing: frozenset[str] = frozenset()
    _harmless: set[str] = field(default_factory=set)

    def add(self, line: Line) -> None:
        if line.kind == "start":
            self.policies[line.policy] += 1
            self._clock, self._standing = math.nan, frozenset()
        elif line.kind == "status":
            self._add_status(line)
        elif line.kind in self._places and math.isnan(line.x + line.y):
            self.damaged_lines += 1
        elif line.kind in self._places:
            if line.kind == "pose":
                step, self._clock = line.time - self._clock, line.time
                self.seconds += step if 0 < step <= LEAP else 0.0
            self._places[line.kind].extend((self.seconds, line.x, line.y, line.time))

    def _add_status(self, line: Line) -> None:
        """A status joins several messages under the worst level. One that was ever OK, like "sweeping", is no fault."""
        messages = frozenset(line.message.split("; "))
        if line.level == "OK":
            self._harmless |= messages
        for message in sorted(messages - self._standing):
            self.troubles[message] += 1
            self.last_trouble[message] = line.time
        for message in messages & self._harmless:
            del self.troubles[message]
        self._standing = messages

    def places(self, kind: str) -> Floats:
        """[line of this kind, (seconds on patrol, x, y, clock)]."""
        return np.array(self._places[kind]).reshape(-1, 4)


class Learned(NamedTuple):
    plan: FloorPlan
    patches: Patches
    saved_at: float


def find_log(path: Path) -> Path:
    """`path` is a log, or a folder with just one log below it."""
    if not path.is_dir():
        return path
    logs = sorted(log for depth in range(DEEPEST + 1) for log in path.glob("*/" * depth + LOG_NAME))
    if not logs:
        raise InputError(f"there is no {LOG_NAME} in {path}; the node keeps it under ~/.ros/continual_sweeper")
    if len(logs) > 1:
        raise InputError("\n  ".join([f"{path} holds several logs; name one of them:", *map(str, logs)]))
    return logs[0]


def read_log(path: Path) -> Log:
    """A power cut can tear a line, so lines that make no sense are counted and passed over."""
    log = Log()
    for text in _lines(path):
        try:
            line = Line.model_validate_json(text)
        except ValidationError:
            log.damaged_lines += bool(text.strip())
            continue
        if line.version != VERSION:
            raise InputError(f"{path} has version {line.version} of the log's format; this program reads {VERSION}")
        log.add(line)
    if not len(log.places("pose")):
        raise InputError(f"{path} holds no pose of the robot; it should be the {LOG_NAME} of a sweeper_node that ran")
    return log


def _lines(path: Path) -> Iterator[str]:
    """Of the older files that the log has rolled over into, and then of the log itself."""
    try:
        older = (path.with_name(f"{path.name}.{age}") for age in range(OLDER_FILES, 0, -1))
        parts = [*filter(Path.exists, older), path]
        if sum(part.stat().st_size for part in parts) > MOST_BYTES:
            raise InputError(f"{path} is larger than {MOST_BYTES // 10**6} MB; split it")
        for part in parts:
            with part.open(encoding="utf-8-sig", errors="replace") as file:
                yield from iter(partial(file.readline, LONGEST_LINE), "")
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None


def read_learned(folder: Path) -> Learned | None:
    """From the newest state that is whole. The node may be running, so nothing is moved or written."""
    for name in (store.LATEST, store.PREVIOUS):
        with suppress(*store.DAMAGE):
            state = store.load(folder / name)
            height, width, resolution, x, y, yaw = state["grid"].tolist()
            grid = Grid((int(height), int(width)), resolution, (x, y, yaw))
            free = np.unpackbits(state["free"], count=int(height * width)).reshape(grid.shape).view(bool)
            points, unseen = state["patches"], np.where(state["watchable"], state["time"][0] - state["covered"], np.nan)
            patches = Patches(points, float(state["patch_area"]), state["rates"], unseen)
            return Learned(FloorPlan(grid, free), patches, float(state["saved_at"]))
    return None
