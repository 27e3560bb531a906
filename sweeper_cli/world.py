"""`sweeper world`."""

from pathlib import Path
from typing import Annotated

import typer


def world(
    source: Annotated[Path, typer.Argument(metavar="MAP.yaml", help="A map_server map, or a floor plan.")],
    output: Annotated[Path, typer.Option(help="The folder to write to.")] = Path(),
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
) -> None:
    """Make a Gazebo world from a map. A floor plan also gives its map and keepout mask."""
    from sweeper_sim.gazebo.export import export

    for path in export(source, output, overwrite=force):
        print(path)
