"""Array types, and the decorator for inner loops."""

import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Point = tuple[float, float]

Function = TypeVar("Function", bound=Callable[..., Any])


def _cache_folder() -> str:
    """One for each version of the source. numba notices a change to a function's own file, but not to what it calls."""
    root, checksum = Path(__file__).parents[1], 0
    for package in ("sweeper_common", "sweeper_node", "roomba_pomdp_node", "sweeper_sim"):
        for source in sorted((root / package).rglob("*.py")):
            checksum = zlib.crc32(source.read_bytes(), checksum)
    caches = numba.config.CACHE_DIR or os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return str(Path(caches) / "continual_sweeper" / f"{checksum:08x}")


numba.config.CACHE_DIR = _cache_folder()


def compiled(function: Function) -> Function:
    """Compile with numba, cache the result on disk, and keep the signature for the type checker."""
    # Every fast-math flag but those that assume away infinity and NaN.
    reordering = {"reassoc", "contract", "arcp", "nsz"}
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath=reordering, error_model="numpy")(function))
