"""A progress bar on stderr: only on a terminal, and only once a run has proved to be long."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from eixo.messages.wording import printable

PATIENCE = 1.0  # seconds

Advance = Callable[[float], None]


@contextmanager
def progress(task: str, total: float | None) -> Iterator[Advance]:
    """Yields a function that any thread may call with the amount it has just done."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda amount: None
        return
    start, lock = time.monotonic(), threading.Lock()
    done = 0.0
    show: Advance | None = None

    def advance(amount: float) -> None:
        nonlocal done, show
        with lock:
            done += amount
            if show is None and time.monotonic() - start >= PATIENCE:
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
