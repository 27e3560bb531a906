"""The decorator for the small functions that inner loops are made of."""

from typing import cast

import numba

from sweeper_common.arrays import Function


def inlined(function: Function) -> Function:
    """Like `compiled`, but always merged into the caller, whose loop can then be vectorised."""
    return cast(Function, numba.njit(cache=True, forceinline=True, error_model="numpy")(function))
