"""Learned state on disk: one folder per building, which a kill or a full disk at any moment cannot spoil."""

import itertools
import os
import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sweeper_common.errors import InputError
from sweeper_common.maps import OccupancyMap
from sweeper_node.patrol.perception.landmarks import SAME_BUILDING, likeness

State = dict[str, NDArray[Any]]

VERSION = 2
LATEST, PREVIOUS, PARTIAL = "state.npz", "state.previous.npz", "state.partial"
DAMAGE = (ValueError, KeyError, IndexError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError, OSError)


def robot_directory(state_directory: str, node_name: str, *, simulated: bool) -> Path:
    """Apart for each robot, and for simulations, whatever `state_directory` says."""
    ros_home = Path(os.environ.get("ROS_HOME") or Path.home() / ".ros")
    root = Path(state_directory) if state_directory else ros_home / "continual_sweeper"
    return root / ("simulation" if simulated else "real") / node_name.strip("/")


class Store:
    """`set_aside` lists the damaged files that `recall` met."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.set_aside: list[Path] = []

    def recall(self, building: OccupancyMap, accept: Callable[[State], None]) -> tuple[Path, State]:
        """This building's folder and its last good state, or a new folder and nothing.

        `accept` is handed the state, and raises if it cannot use it.
        """
        rivals = []
        for folder in self.directory.glob("building-*"):
            if state := self._read(folder, lambda _: None):
                rivals.append((likeness(state["landmarks"], building), float(state["saved_at"]), folder))
        best = max(rivals, key=lambda rival: (round(rival[0], 2), rival[1]), default=None)
        if best and best[0] >= SAME_BUILDING:
            return best[2], self._read(best[2], accept)
        folders = (self.directory / f"building-{number}" for number in itertools.count(1))
        return next(folder for folder in folders if not os.path.exists(folder)), {}

    def _read(self, folder: Path, accept: Callable[[State], None]) -> State:
        for path in (folder / LATEST, folder / PREVIOUS):
            try:
                state = load(path)
                accept(state)
                return state
            except (FileNotFoundError, NotADirectoryError):
                continue
            except DAMAGE:
                self._set_aside(path)
        return {}

    def _set_aside(self, path: Path) -> None:
        names = (path.with_name(f"{path.name}.damaged-{number}") for number in itertools.count(1))
        try:
            self.set_aside.append(path.rename(next(name for name in names if not name.exists())))
        except OSError as error:
            problem = f"{path} cannot be read, nor set aside ({error.strerror})"
            raise InputError(f"{problem}; check its permissions, or set 'remember: false'") from None


def load(path: Path) -> State:
    """The archive's checksums catch damage. Nothing is unpickled."""
    with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
        state = dict(archive)
    if state["format"] != VERSION:
        raise ValueError(f"{path} has format {state['format']}, not {VERSION}")
    return state


def save(folder: Path, state: Mapping[str, NDArray[Any]]) -> None:
    """At every instant, the latest or the previous file is whole. Raises OSError."""
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / PARTIAL
    try:
        with partial.open("wb") as file:
            arrays: dict[str, Any] = {"format": VERSION, **state}
            np.savez_compressed(file, **arrays)
            file.flush()
            os.fsync(file.fileno())
        if (folder / LATEST).exists():
            (folder / LATEST).replace(folder / PREVIOUS)
        partial.replace(folder / LATEST)
    finally:
        partial.unlink(missing_ok=True)
