"""A table that is gone through a chunk at a time."""

import operator
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from contextvars import copy_context
from functools import partial, reduce
from pathlib import Path
from typing import Any, TypeVar

from eixo.memory import require_memory
from eixo.messages import InputError, _
from eixo.messages.progress import progress
from eixo.tables.streams.chunk import Chunk, Source, joined
from eixo.tables.table import Table

Answer = TypeVar("Answer")
Work = Callable[[Chunk], Answer]


class Stream(ABC):
    head: Chunk  # some early rows, which show the names and kinds of the columns
    cells: float  # how many there are, roughly
    copies = 3  # of them that are in memory while the whole is read
    source: str | None = None
    files: Sequence[str] = ()
    first_row = 0
    is_lazy = False  # tables with a line for each row are to come back uncomputed

    @abstractmethod
    def each(self, work: Work[Answer], task: str) -> Iterator[Answer]:
        """The answer for each chunk, in order. `task` names the progress bar."""

    @abstractmethod
    def total(self, work: Work[Answer], task: str) -> Answer:
        """The answers added up, in order."""

    def each_with_shift(self, work: Work[Answer], task: str) -> Iterator[tuple[Answer, int]]:
        """With what to add to the numbers of a chunk's rows, now that those before are counted."""
        before = 0
        for answer, start, length in self.each(lambda c: (work(c), c.start, len(c)), task):
            yield answer, before - start
            before += length

    def gather(self, work: Work[Any], task: str) -> Any:
        """One labelled table from the pandas tables that `work` gives for the chunks."""
        import pandas as pd

        tables = []
        for table, shift in self.each_with_shift(work, task):
            is_numbered = table.index.name is None and table.index.dtype.kind == "i"
            tables.append(table.set_axis(table.index + shift) if is_numbered else table)
        return pd.concat(tables)

    def whole(self, purpose: str | None = None) -> Table:
        """All the rows in memory, if there is room. `purpose` says what needs them."""
        way_on = _("This table is too large to hold at once. Work on a sample of its rows.")
        if purpose is not None:
            way_on = _(
                "All the rows are needed at once for {purpose}. Work on a sample of them.",
                purpose=purpose,
            )
        require_memory(int(self.cells * self.copies), way_on)
        return self._whole()

    def joined(self) -> Chunk:
        return joined(list(self.each(lambda chunk: chunk, _("Reading"))))

    def as_head(self) -> Table:
        table = self.as_table(self.head)
        table.stream = self
        return table

    def as_table(self, chunk: Chunk) -> Table:
        table = chunk.table(self.first_row)
        if self.source is not None:  # a folder or a pattern too, where outputs need a mark
            table.source, table.files = self.source, [self.source, *self.files]
        return table

    def _whole(self) -> Table:
        return self.as_table(self.joined())


class FileStream(Stream):
    def __init__(
        self,
        source: str,
        files: Sequence[str],
        parts: Sequence[Source],
        head: Chunk,
        cells: float,
        read_whole: Callable[[], Table] | None,
    ) -> None:
        self.source, self.files, self.head, self.cells = source, files, head, cells
        self.parts, self.on_cluster = parts, False
        self._read_whole, self._stamps = read_whole, list(map(_stamp, files))

    def each(self, work: Work[Answer], task: str) -> Iterator[Answer]:
        self._require_unchanged()
        yield from in_order(self.parts, work, task)
        self._require_unchanged()

    def total(self, work: Work[Answer], task: str) -> Answer:
        if not self.on_cluster:
            return reduce(operator.add, self.each(work, task))
        from eixo.tables.streams.cluster import total_of_parts

        self._require_unchanged()
        return total_of_parts(self.parts, work)

    def _whole(self) -> Table:
        if self._read_whole is None:
            return super()._whole()
        self._require_unchanged()
        table = self._read_whole()
        table.first_row = self.first_row
        return table

    def _require_unchanged(self) -> None:
        for file, stamp in zip(self.files, self._stamps, strict=True):
            if _stamp(file) != stamp:
                raise InputError(
                    _("{file!q} has changed since it was first read. Analyse it again.", file=file)
                )


def in_order(parts: Sequence[Source], work: Work[Answer], task: str | None) -> Iterator[Answer]:
    """Two chunks are at work while a third is read: parsing one hides the others' serial steps."""

    def run(load: Callable[[], Chunk]) -> Answer:
        chunk = load()
        with chunk.saying_where():
            return work(chunk)

    pending: deque[tuple[Future[Answer], int]] = deque()
    bar = (
        nullcontext(lambda size: None)
        if task is None
        else progress(task, sum(part.size for part in parts))
    )
    with bar as advance, ThreadPoolExecutor(2) as pool:
        for part in parts:
            for load, size in part.chunks():
                pending.append((pool.submit(copy_context().run, partial(run, load)), size))
                while len(pending) > 2:
                    answer, size = pending.popleft()
                    yield answer.result()
                    advance(size)
        for answer, _size in pending:
            yield answer.result()


def _stamp(file: str) -> tuple[int, int] | None:
    try:
        status = Path(file).stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
