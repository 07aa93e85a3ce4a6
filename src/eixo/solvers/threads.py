"""One thread for each core, with BLAS held to one thread meanwhile.

BLAS shares out a thin product poorly, and centring is not BLAS at all, so a pass over the data
runs faster as independent spans.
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
    callers = copy_context()  # its language, and how it spells options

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
    """An import may load another BLAS, as SciPy's does, so the search is repeated after one."""
    return _find_blas(len(sys.modules))


@lru_cache(maxsize=1)
def _find_blas(_n_modules: int) -> list["LibController"]:
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@cache
def _giving_back_control() -> Any:
    """threadpoolctl ignores other threads until the one that set a limit leaves its context.

    This context limits no library: one that did would add a tenth to the time of a small fit.
    """
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api=[]).limit()


def _hold_to_one_thread() -> None:
    for library in _blas():
        library.set_num_threads(1)


@cache
def has_small_kernels() -> bool:
    """OpenBLAS for AVX-512 multiplies small matrices where they lie, without packing them first."""
    kernels = {getattr(library, "architecture", None) for library in _blas()}
    return bool(kernels) and kernels <= {"SkylakeX", "Cooperlake", "SapphireRapids"}


class _SharedLimit:
    """The limit belongs to the process, and only the thread that set it may lift it.

    So one caller at a time owns it. Others neither wait nor touch it: they run under it.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._owner: int | None = None
        self._cores = os.cpu_count() or 1

    @contextmanager
    def held(self) -> Iterator[int]:
        """Yields the number of threads that the user's settings allow BLAS."""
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
            with _giving_back_control():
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
        """MKL and OpenMP builds keep a limit for each thread, so a new thread must set its own."""
        return _hold_to_one_thread if self._owner == threading.get_ident() else None


SINGLE_THREADED_BLAS = _SharedLimit()
