"""Array types, and the decorator for inner loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Point = tuple[float, float]

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile with numba, cache the result on disk, and keep the signature for the type checker."""
    # Every fast-math flag but those that assume away infinity and NaN.
    reordering = {"reassoc", "contract", "arcp", "nsz"}
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath=reordering, error_model="numpy")(function))
