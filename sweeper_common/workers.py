"""Spreads independent runs over the cores."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def process_pool(jobs: int) -> ProcessPoolExecutor:
    """Fresh processes, because onnxruntime and Rich run threads, which do not survive a fork."""
    return ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"))


class Workers:
    """A context with `jobs` processes, or one for each core that this process may use. One job starts none."""

    def __init__(self, jobs: int | None = None) -> None:
        self.count = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """In order. The very first runs here, so that bad input is met, and the code compiled, only once."""
        if self.count > 1 and self._pool is None:
            yield from map(function, items[:1])
            self._pool, items = process_pool(self.count), items[1:]
        yield from self._pool.map(function, items) if self._pool and len(items) > 1 else map(function, items)
