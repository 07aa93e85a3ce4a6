"""A table that is gone through a chunk at a time."""

import operator
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import partial, reduce
from pathlib import Path
from typing import Any, TypeVar

from eixo.arrays import NOTHING, IndexArray
from eixo.memory import require_memory
from eixo.messages import InputError, _
from eixo.messages.progress import progress
from eixo.tables.detectors.identifiers import watched_columns
from eixo.tables.detectors.summaries import Summary
from eixo.tables.plan import Plan
from eixo.tables.planning import planned
from eixo.tables.policy import plan_columns
from eixo.tables.streams.chunk import Chunk, Source, joined
from eixo.tables.table import Kind, Table

Answer = TypeVar("Answer")
Work = Callable[[Chunk], Answer]
MOST_SPELLED_CELLS = 2**25


@dataclass(frozen=True)
class _Summarised:
    """An answer and the summary of the same rows, which add up together."""

    answer: Any
    summary: Summary

    @classmethod
    def of(cls, work: Work[Any], head: Table, watched: IndexArray, chunk: Chunk) -> "_Summarised":
        table = chunk.table()
        pairs = zip(table.names, table.kinds, head.kinds, strict=True)
        late = frozenset(name for name, now, before in pairs if now is not before is Kind.NUMBER)
        return cls(work(chunk), replace(Summary.of(table, watched), late_text=late))

    def __add__(self, later: "_Summarised") -> "_Summarised":
        return _Summarised(self.answer + later.answer, self.summary + later.summary)


class Stream(ABC):
    head: Chunk  # some early rows, which show the names and kinds of the columns
    cells: float  # how many there are, roughly
    copies = 3  # of them that are in memory while the whole is read
    source: str | None = None
    files: Sequence[str] = ()
    first_row = 0
    is_lazy = False  # tables with a line for each row are to come back uncomputed

    plan: Plan | None = None  # None where every cell is taken as it is
    _parsed: Chunk  # the head as its parser left it
    _summary: Summary | None = None  # of all the rows, once they have been gone through

    @abstractmethod
    def _each(self, work: Work[Answer], task: str) -> Iterator[Answer]: ...

    @abstractmethod
    def _total(self, work: Work[Answer], task: str) -> Answer: ...

    def each(self, work: Work[Answer], task: str) -> Iterator[Answer]:
        """The answer for each chunk, in order. `task` names the progress bar."""
        return self._each(partial(with_plan, self.plan, work), task)

    def total(self, work: Work[Answer], task: str) -> Answer:
        """The answers added up, in order. The first such pass also summarises the columns."""
        work = partial(with_plan, self.plan, work)
        if self.plan is None or self._summary is not None:
            return self._total(work, task)
        head = self._parsed.table()
        both = self._total(
            partial(_Summarised.of, work, head.take(NOTHING), watched_columns(head)), task
        )
        answer: Answer = both.answer
        self._summary = both.summary
        return answer

    def each_with_shift(self, work: Work[Answer], task: str) -> Iterator[tuple[Answer, int]]:
        """Each answer, with what to add to the numbers of its rows to count them from the start."""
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
        # The text of small files is kept, so that `augment` can write their cells as spelled.
        is_small = not self.is_lazy and self.cells <= MOST_SPELLED_CELLS
        return joined(list(self.each(replace if is_small else Chunk.bare, _("Reading"))))

    def start_plan(self) -> None:
        """From now on the detectors look at this stream."""
        self._parsed, self.plan = self.head, self.head.plan

    def as_head(self) -> Table:
        """The first rows, with the plan that they suggest or, after a pass, that all rows show."""
        if self.plan is None:
            return self.as_table(self.head).changed(stream=self)
        table = plan_columns(self.as_table(self._parsed), self._summary)
        self.plan, self.head = table.plan, replace(self.head, plan=table.plan)
        numeric = set(table.names_at(table.of_kind(Kind.NUMBER))).difference(table.plan.left_out())
        would_stop = not numeric or any(one.action == "stop" for one in table.plan.findings)
        if would_stop and self._summary is None:  # the first rows are not enough for that
            self.total(len, _("Reading"))
            return self.as_head()
        return table.changed(stream=self)

    def as_table(self, chunk: Chunk) -> Table:
        table = chunk.table(self.first_row)
        if self.source is not None:  # a folder or a pattern too, where outputs need a mark
            table.source, table.files = self.source, [self.source, *self.files]
        return table

    def _whole(self) -> Table:
        if self.plan is None:
            return self.as_table(self.joined())
        return planned(self.as_table(replace(self.joined(), plan=self._parsed.plan)))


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
        self.parts = parts
        self.on_cluster: Callable[[Sequence[Source], Work[Any]], Any] | None = None  # adds up there
        self._read_whole, self._stamps = read_whole, list(map(_stamp, files))

    def _each(self, work: Work[Answer], task: str) -> Iterator[Answer]:
        self._require_unchanged()
        yield from in_order(self.parts, work, task)
        self._require_unchanged()

    def _total(self, work: Work[Answer], task: str) -> Answer:
        if self.on_cluster is None:
            return reduce(operator.add, self._each(work, task))
        self._require_unchanged()
        total: Answer = self.on_cluster(self.parts, work)
        return total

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


def with_plan(plan: Plan | None, work: Work[Answer], chunk: Chunk) -> Answer:
    return work(chunk if plan is None else replace(chunk, plan=plan))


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
