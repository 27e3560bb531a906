"""How commands hand over their results: as text, tables, JSON or files, with progress on standard error."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar

import typer

from sweeper_common.errors import InputError

if TYPE_CHECKING:
    from rich.progress import Progress

    from sweeper_common.workers import Workers

Item = TypeVar("Item")
Result = TypeVar("Result")

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Report = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a page that explains the result.")]
Csv = Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write every detection's time and place.")]
Jobs = Annotated[int | None, typer.Option(min=1, max=1024, help="Cores to use. By default, all.")]

PAGE, PICTURE, ANIMATION, SHEET = (".html", ".htm"), (".png", ".svg", ".pdf"), (".gif",), (".csv",)


class Table(NamedTuple):
    """Plain text, for the terminal and for a page alike."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


def check_writable(path: Path | None, suffixes: Sequence[str] = ()) -> None:
    """Before the work, so that none of it is lost. The suffix keeps a slip from replacing a map or a log."""
    if path is None:
        return
    if os.path.isdir(path) or not os.path.isdir(path.parent):
        raise InputError(f"cannot write {path}: name a file in a folder that exists")
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"cannot write {path}: the name should end in {' or '.join(suffixes)}")
    if not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")


def write_text(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", errors="replace")  # a file's name need not be valid Unicode
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def make_folder(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {out}: {error.strerror}; choose another --out") from None


def show(summary: Mapping[str, Any], as_json: bool) -> None:
    lines = (f"{name.replace('_', ' '):18}{value}" for name, value in summary.items())
    print(json.dumps(summary) if as_json else "\n".join(lines))


def print_tables(*tables: Table) -> None:
    from rich.console import Console
    from rich.table import Table as RichTable

    for table in tables:
        drawn = RichTable(*table.columns, title=table.title)
        for row in table.rows:
            drawn.add_row(*row)
        Console(width=110, markup=False, emoji=False).print(drawn)


def progress_bars() -> Progress:
    """On standard error, so that standard output holds only the result."""
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True))


def run_all(workers: Workers, run: Callable[[Item], Result], items: Sequence[Item], label: str) -> list[Result]:
    with progress_bars() as bars:
        return list(bars.track(workers.map(run, items), len(items), description=label))


def place_of(map_file: Path | None, params: Path | None) -> str:
    """Where a simulation ran, to begin a page's subtitle."""
    if params:
        return f"{map_file.name}, set up by {params.name}" if map_file else f"Set up by {params.name}"
    return map_file.name if map_file else "The apartment"
