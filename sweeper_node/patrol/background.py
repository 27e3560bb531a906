"""Slow work, off the node's thread."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")

GRACE = 0.02  # seconds: most jobs end this soon, and then cost no tick


def in_background(work: Callable[[], T]) -> Future[T]:
    """Unlike a thread pool's, this thread does not hold up the process's exit."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    wait([future], GRACE)
    return future
