"""`sweeper doctor`."""

from pathlib import Path
from typing import Annotated

import typer

from sweeper_common.errors import InputError


def doctor(
    base: Annotated[str, typer.Option(help="A name from config/bases, or a preset file.")] = "",
    namespace: Annotated[str, typer.Option(help="The robot's namespace.")] = "",
    params: Annotated[Path | None, typer.Option(help="The parameter file that the nodes are given.")] = None,
    seconds: Annotated[float, typer.Option(min=1, max=600, help="How long to listen.")] = 8.0,
) -> None:
    """Check a running robot, and say what to change. It only listens. Exits with 1 if it finds a problem."""
    try:
        from sweeper_cli.ros.checks import examine
    except ModuleNotFoundError as error:
        raise InputError(f"the doctor needs ROS 2 ({error}); source your ROS installation first") from None

    verdicts = examine(base, namespace, params, seconds)
    for subject, problems in verdicts.items():
        typer.secho(f"{'FAIL' if problems else 'ok':<5}{subject}", fg="red" if problems else "green")
        for problem in problems:
            typer.echo(f"       {problem}")
    raise typer.Exit(any(verdicts.values()))
