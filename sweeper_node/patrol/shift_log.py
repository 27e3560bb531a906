"""A record of each shift as JSON lines, bounded in size."""

import contextlib
import json
import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

VERSION = 1
FILE_BYTES, OLDER_FILES = 10_000_000, 9


class _Files(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk loses log lines quietly. The failing save says so in the diagnostics."""


class ShiftLog:
    """Each line has `version`, ROS `time` and a `kind`. A shift begins with the kind `start`."""

    def __init__(self) -> None:
        self._files: _Files | None = None

    def open(self, folder: Path) -> None:
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if self._files:
                self._files.close()
        self._files = _Files(folder / "shifts.jsonl", maxBytes=FILE_BYTES, backupCount=OLDER_FILES, delay=True)

    def write(self, time: float, kind: str, **fields: float | str) -> None:
        if self._files:
            values = {"time": time, "kind": kind, **fields}
            rounded = {key: round(value, 2) if isinstance(value, float) else value for key, value in values.items()}
            self._files.handle(logging.makeLogRecord({"msg": json.dumps({"version": VERSION, **rounded})}))
