"""Finds the files that ship with the package."""

from importlib import resources
from pathlib import Path


def asset(name: str) -> Path:
    """The path of a file or folder under config/, worlds/ or models/, however the package was installed."""
    return Path(str(resources.files("sweeper_common") / "data" / name))
