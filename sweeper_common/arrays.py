"""Array types, and the decorators for inner loops."""

import logging
import os
import re
import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Point = tuple[float, float]

Function = TypeVar("Function", bound=Callable[..., Any])

ROOT = Path(__file__).parents[1]
USER_CACHE = numba.config.CACHE_DIR or os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
CACHES = Path(USER_CACHE, "continual_sweeper")
OUR_IMPORT = re.compile(r"^\s*from ((?:sweeper|roomba)[\w.]+) import", re.MULTILINE)


def compiled(function: Function) -> Function:
    """Compile with numba, cache the result on disk, and keep the signature for the type checker."""
    # Every fast-math flag but those that assume away infinity and NaN.
    return _compile(function, nogil=True, fastmath={"reassoc", "contract", "arcp", "nsz"})


def inlined(function: Function) -> Function:
    """Like `compiled`, but always merged into the caller, whose loop can then be vectorised."""
    return _compile(function, forceinline=True)


def cache_marker(module: str) -> Path | None:
    """A file to touch once all that a module needs is in the cache, or None if there is no cache."""
    name = f"{_fingerprint(module)}-{sys.implementation.cache_tag}-numba{numba.__version__}.done"
    return CACHES / name if _can_cache() else None


def _compile(function: Function, **options: Any) -> Function:
    # numba notices a change to a function's own file, but not to what it calls, so the folder's name covers that.
    folder, theirs = CACHES / _fingerprint(function.__module__), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)
    try:
        compiler = numba.njit(cache=_can_cache(), error_model="numpy", no_cfunc_wrapper=True, **options)
        return cast(Function, compiler(function))
    finally:
        numba.config.CACHE_DIR = theirs


@cache
def _can_cache() -> bool:
    try:
        CACHES.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=CACHES).close()
    except OSError as error:
        problem = f"cannot keep compiled code in {CACHES} ({error.strerror}), so every start is slow"
        logging.getLogger(__name__).warning("warning: %s; set XDG_CACHE_HOME to a folder that can be written", problem)
        return False
    return True


@cache
def _fingerprint(module: str) -> str:
    """Of a module's source, and of all of ours that it imports."""
    sources, waiting = dict[str, str](), [module]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = _source(name)
            waiting += OUR_IMPORT.findall(sources[name])
    return f"{zlib.crc32(''.join(sources.values()).encode()):08x}"


@cache
def _source(module: str) -> str:
    """A package counts as all of its modules."""
    path = ROOT.joinpath(*module.split("."))
    files = path.glob("*.py") if path.is_dir() else path.parent.glob(f"{path.name}.py")
    return "".join(file.read_text("utf-8") for file in sorted(files))
