"""How far a long task has come. It goes to a callback or, by default, to a bar on a terminal."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from eixo.messages.wording import printable

PATIENCE = 1.0  # seconds before a bar appears

Advance = Callable[[float], None]
Callback = Callable[[str, float, float | None], object]

_callback: ContextVar[Callback | None] = ContextVar("progress", default=None)


@contextmanager
def reporting_to(callback: Callback) -> Iterator[None]:
    """Within this block, call `callback(task, done, total)` as each long task goes on.

    To cancel the task, the callback raises an exception, which comes out of the block.
    """
    token = _callback.set(callback)
    try:
        yield
    finally:
        _callback.reset(token)


@contextmanager
def progress(task: str, total: float | None, bar: bool = True) -> Iterator[Advance]:
    """Yield a function that any thread may call with the amount that it has just done.

    A task that is made of other tasks asks for no `bar`, as a terminal shows one at a time.
    """
    callback = _callback.get()
    if callback is None and not (bar and sys.stderr is not None and sys.stderr.isatty()):
        yield lambda amount: None
        return
    start, lock = time.monotonic(), threading.Lock()
    done = 0.0
    show: Advance | None = None

    def advance(amount: float) -> None:
        nonlocal done, show
        with lock:
            done += amount
            if callback is not None:
                callback(task, done, total)
            elif show is None and time.monotonic() - start >= PATIENCE:
                show = shown.enter_context(_bar(task, total))
            if show is not None:
                show(done)

    with ExitStack() as shown:
        yield advance


@contextmanager
def _bar(task: str, total: float | None) -> Iterator[Advance]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        line = bar.add_task(escape(printable(task)), total=total)
        yield lambda done: bar.update(line, completed=done)
