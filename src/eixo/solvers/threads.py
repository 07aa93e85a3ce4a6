"""Run a pass over the data on one thread per core, with BLAS limited to one thread meanwhile.

BLAS parallelises a product with few vectors poorly, and does not do the centring. It is faster to
give each thread its own part of the table.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from threadpoolctl import LibController

Task = TypeVar("Task")
Answer = TypeVar("Answer")

FEWEST_TASKS_PER_THREAD = 2


def cut(length: int, step: int) -> list[slice]:
    """Split `length` positions into consecutive slices of `step` positions."""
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
    callers = copy_context()  # workers use the caller's language and spelling of options

    def until_stopped(share: Sequence[Task]) -> Iterator[Task]:
        for index, task in enumerate(share):
            if index and stopped.is_set():
                return
            yield task

    def run(share: Sequence[Task]) -> Answer:
        try:
            return callers.copy().run(work, until_stopped(share))
        except BaseException:
            stopped.set()
            raise

    with (
        SINGLE_THREADED_BLAS.held() as cores,
        ThreadPoolExecutor(cores, initializer=SINGLE_THREADED_BLAS.for_workers()) as pool,
    ):
        first, *others = cut(len(tasks), -(-len(tasks) // min(cores, useful)))
        try:
            started = [pool.submit(run, tasks[share]) for share in others]
            return [run(tasks[first]), *(answer.result() for answer in started)]
        finally:
            stopped.set()


def _blas() -> list["LibController"]:
    """List the loaded BLAS libraries. Search again after any import, which may load another."""
    return _find_blas(len(sys.modules))


@lru_cache(maxsize=1)
def _find_blas(_n_modules: int) -> list["LibController"]:
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@cache
def _empty_limit() -> Any:
    """Return a threadpoolctl context that limits no library.

    threadpoolctl ignores other threads until the thread that set a limit leaves such a context. One
    that did limit the libraries would add a tenth to the time of a small fit.
    """
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api=[]).limit()


def _hold_to_one_thread() -> None:
    for library in _blas():
        library.set_num_threads(1)


@cache
def has_small_kernels() -> bool:
    """Tell whether BLAS is OpenBLAS for AVX-512, which is fast on small matrices."""
    kernels = {getattr(library, "architecture", None) for library in _blas()}
    return bool(kernels) and kernels <= {"SkylakeX", "Cooperlake", "SapphireRapids"}


class _SharedLimit:
    """A limit of one BLAS thread, which applies to the whole process.

    Only the thread that set the limit may lift it, so one caller owns it at a time. Other callers
    run under it, without waiting and without changing it.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._owner: int | None = None
        self._cores = os.cpu_count() or 1

    @contextmanager
    def held(self) -> Iterator[int]:
        """Hold the limit within a block, and yield the number of threads that BLAS had before."""
        is_first = self._lock.acquire(blocking=False)
        if not is_first and self._owner != threading.get_ident():
            yield self._cores
            return
        try:
            # The owner comes here again in a nested call, and may have loaded a library since.
            allowed = {library: library.num_threads for library in _blas()}
            if is_first:
                self._owner = threading.get_ident()
                self._cores = min(allowed.values(), default=self._cores)
            threaded = [library for library, count in allowed.items() if count != 1]
            with _empty_limit():
                try:
                    for library in threaded:
                        library.set_num_threads(1)
                    yield self._cores
                finally:
                    for library in threaded:
                        library.set_num_threads(allowed[library])
        finally:
            if is_first:
                self._owner = None
                self._lock.release()

    def for_workers(self) -> Callable[[], object] | None:
        """Return an initialiser for workers, since MKL and OpenMP keep a limit for each thread."""
        return _hold_to_one_thread if self._owner == threading.get_ident() else None


SINGLE_THREADED_BLAS = _SharedLimit()
