"""One thread for each core, with BLAS held to one thread meanwhile.

BLAS shares out a thin product poorly, and centring is not BLAS at all, so a pass over the data
runs faster as independent spans.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Answer = TypeVar("Answer")

FEWEST_TASKS_PER_THREAD = 2


def cut(length: int, step: int) -> list[slice]:
    """Consecutive slices of `step` positions that cover `length`."""
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


def in_parallel(
    work: Callable[[Iterator[Task]], Answer],
    tasks: Sequence[Task],
    most_threads: int | None = None,
) -> list[Answer]:
    """Give each thread one run of consecutive tasks, and return their answers in order.

    The split is fixed, so the same call gives the same bits. When one thread fails, or on Ctrl-C,
    the others stop at their next task.
    """
    useful = min(len(tasks) // FEWEST_TASKS_PER_THREAD, most_threads or len(tasks))
    if useful < 2:
        return [work(iter(tasks))]
    from concurrent.futures import ThreadPoolExecutor

    stopped = threading.Event()

    def until_stopped(share: Sequence[Task]) -> Iterator[Task]:
        for index, task in enumerate(share):
            if index and stopped.is_set():
                return
            yield task

    def run(share: Sequence[Task]) -> Answer:
        try:
            return work(until_stopped(share))
        except BaseException:
            stopped.set()
            raise

    with SINGLE_THREADED_BLAS.held() as cores, ThreadPoolExecutor(cores) as pool:
        shares = cut(len(tasks), -(-len(tasks) // min(cores, useful)))
        try:
            return list(pool.map(run, [tasks[share] for share in shares]))
        finally:
            stopped.set()


@cache
def _blas() -> "ThreadpoolController":
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


class _SharedLimit:
    """The BLAS limit belongs to the process: the first caller in sets it, the last out lifts it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._cores = 1
        self._limit = ExitStack()

    @contextmanager
    def held(self) -> Iterator[int]:
        """Yields the number of threads that the user's settings allowed BLAS."""
        with self._lock:
            if self._holders == 0:
                allowed = [library["num_threads"] for library in _blas().info()]
                self._cores = min(allowed, default=os.cpu_count() or 1)
                self._limit.enter_context(_blas().limit(limits=1))
            self._holders += 1
        try:
            yield self._cores
        finally:
            with self._lock:
                self._holders -= 1
                if self._holders == 0:
                    self._limit.close()


SINGLE_THREADED_BLAS = _SharedLimit()
