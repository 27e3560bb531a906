"""The `sweeper_node` executable. It makes the settings that must come before numpy is imported."""

import ctypes
import os

# The node shares a small computer with Nav2: one thread for linear algebra, and no half-empty huge pages.
THRIFT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "NUMPY_MADVISE_HUGEPAGE": "0"}
M_ARENA_MAX = -8  # from malloc.h


def main() -> None:
    os.environ.update(THRIFT)
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(M_ARENA_MAX, 1)  # glibc cannot trim the heap that it would give each further thread
    from sweeper_node.ros import node

    node.main()


if __name__ == "__main__":
    main()
