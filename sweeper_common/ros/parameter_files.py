"""Lets parameter files be written as people write YAML, where ROS's own parser is stricter.

ROS refuses `[1, 2.5]` and nested lists, reads `null` as text, and stops matching a bare node name
inside a namespace. So each `--params-file` is read here, and ROS is handed a tidy copy.
"""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import yaml
from rclpy.node import Node

from sweeper_common.errors import InputError
from sweeper_common.ros.parameters import to_parameter
from sweeper_common.settings import node_sections, read_yaml


def with_tidy_files(arguments: Sequence[str], folder: Path) -> list[str]:
    """The command line, with each parameter file replaced by a tidy copy written to `folder`."""
    tidied = list(arguments)
    for index, path in _files(arguments):
        tidied[index] = str(folder / f"{index}.yaml")
        Path(tidied[index]).write_text(yaml.safe_dump(sections(path), sort_keys=False))
    return tidied


def check_files_reach(node: Node, arguments: Sequence[str]) -> None:
    """Refuse a file that misspells the node's name. One meant for other nodes gets a warning."""
    name = node.get_name()
    for _, path in _files(arguments):
        names = [pattern.rpartition("/")[2] for pattern in sections(path)]
        if not names or any(fnmatch(name, pattern) for pattern in names):
            continue
        if close := difflib.get_close_matches(name, [other.lower() for other in names], n=1, cutoff=0.85):
            raise InputError(f"{path}: no node is called '{close[0]}' as written there; did you mean '{name}'?")
        node.get_logger().warning(f"{path} has no section for '{name}', so nothing in it applies")


def _files(arguments: Sequence[str]) -> list[tuple[int, Path]]:
    return [(i + 1, Path(arguments[i + 1])) for i, word in enumerate(arguments[:-1]) if word == "--params-file"]


def sections(path: Path) -> dict[str, Any]:
    """The file as ROS would have it written: by node pattern, and with flat keys."""
    flat = ((pattern, dict(_flatten(values))) for pattern, values in node_sections(read_yaml(path), path))
    return {pattern: {"ros__parameters": values} for pattern, values in flat if values}


def _flatten(values: dict[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        elif value is not None:
            yield f"{prefix}{key}", to_parameter(value)
