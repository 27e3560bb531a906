"""The table of commands. Each imports what it needs only when it runs, so that `--help` is quick."""

import sys

import typer

from sweeper_cli.world import world
from sweeper_common.errors import InputError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
benchmark = typer.Typer(no_args_is_help=True, help="Score policies over many seeds.")

app.command()(world)
app.add_typer(benchmark, name="benchmark")


@app.callback()
def sweeper() -> None:
    """Patrol where things happen, and find the way by bumper alone."""


def main() -> None:
    try:
        app(prog_name="sweeper")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
