"""Run a stream's work on Dask. Scheduling, and recovery from a lost worker, are Dask's own."""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import dask
import numpy as np

from eixo.messages import InputError, _, command_line, current_language, language
from eixo.messages.progress import progress
from eixo.messages.wording import on_command_line
from eixo.tables.options import ReadOptions
from eixo.tables.planning import with_options
from eixo.tables.streams.chunk import Chunk, Source, joined, without_summary_rows
from eixo.tables.streams.stream import Answer, Stream, Work, in_order, with_plan

FAN_IN = 16
HEAD_ROWS = 256


class DaskStream(Stream):
    """A Dask array or frame, whose chunks are its blocks of rows."""

    is_lazy = True

    def __init__(self, collection: Any, options: ReadOptions | None = None) -> None:
        """Without `options`, every cell is taken as it is."""
        self._is_array = not hasattr(collection, "columns")
        if self._is_array:
            if collection.ndim != 2 or collection.dtype.kind not in "biuf":
                raise InputError(_("A Dask array must hold real numbers, in rows and columns."))
            if np.isnan(collection.shape[1]):
                collection = collection[:].compute_chunk_sizes()
            collection = collection.rechunk({1: -1}) if collection.numblocks[1] > 1 else collection
        self._collection, self._blocks = collection, list(np.ravel(collection.to_delayed()))
        self._lengths = collection.chunks[0] if self._is_array else [np.nan] * len(self._blocks)
        self._starts = np.nan_to_num(np.cumsum([0, *self._lengths[:-1]])).astype(int).tolist()
        self.head, self._options = self._head(), None if self._is_array else options
        if self._options is not None:
            self.head = _prepared(self.head, self._options, True, False)
            self.start_plan()
        self.cells = float(np.nan_to_num(np.sum(self._lengths))) * self.head.cells.shape[1]

    def _each(self, work: Work[Answer], task: str) -> Iterator[Answer]:
        with progress(task, len(self._blocks)) as advance:
            answers = self._answers(work)
            for start in range(0, len(answers), FAN_IN):
                yield from dask.compute(*answers[start : start + FAN_IN])
                advance(FAN_IN)

    def _total(self, work: Work[Answer], task: str) -> Answer:
        total: Answer = _sum(self._answers(work)).compute()
        return total

    def gather(self, work: Work[Any], task: str) -> Any:
        """A Dask array of an array's numbers, and a Dask frame otherwise."""
        work = partial(with_plan, self.plan, work)
        empty = work(self.head.take(np.arange(0)))
        if not self._is_array or empty.to_numpy().dtype != np.float64:
            import dask.dataframe as dd

            return dd.from_delayed(self._answers(work), meta=empty, verify_meta=False)
        import dask.array as da

        blocks = self._answers(lambda chunk: work(chunk).to_numpy())
        shapes = [(length, *empty.shape[1:]) for length in self._lengths]
        arrays = [da.from_delayed(*pair, np.float64) for pair in zip(blocks, shapes, strict=True)]
        return da.concatenate(arrays)

    def _answers(self, work: Work[Any]) -> list[Any]:
        # As a node of its own, the work travels once and not once for each block.
        shared, run = dask.delayed(_Carried(work), traverse=False), dask.delayed(_on_block)
        options, last = dask.delayed(self._options, traverse=False), len(self._blocks) - 1
        return [
            run(shared, block, self._starts[at], options, at == 0, at == last)
            for at, block in enumerate(self._blocks)
        ]

    def _head(self) -> Chunk:
        if self._is_array:
            return Chunk(np.zeros((0, self._collection.shape[1]), self._collection.dtype))
        tops = [dask.delayed(operator.methodcaller("head", HEAD_ROWS))(b) for b in self._blocks]
        found: list[Chunk] = []
        while sum(map(len, found)) < HEAD_ROWS and len(found) < len(tops):
            found += map(Chunk, dask.compute(*tops[len(found) : 4 * len(found) + 1]))
        return joined(found)


class _Carried:
    """This wraps work, so that a worker words its errors as the client would."""

    def __init__(self, work: Callable[[Any], Any]) -> None:
        self.work, self.language, self.flags = work, current_language(), on_command_line()

    def run(self, argument: Any) -> Any:
        with language(self.language), command_line() if self.flags else nullcontext():
            return self.work(argument)


def _on_block(
    work: _Carried, block: Any, start: int, options: ReadOptions | None, *edges: bool
) -> Any:
    chunk = Chunk(block.toarray() if hasattr(block, "toarray") else block, start=start)
    return work.run(chunk if options is None else _prepared(chunk, options, *edges))


def _prepared(chunk: Chunk, options: ReadOptions, is_first: bool, is_last: bool) -> Chunk:
    table: Any = with_options(chunk.table(), options, "dask")
    table = without_summary_rows(table, is_first, is_last)
    return replace(
        chunk,
        cells=table.frame,
        notes=table.notes,
        plan=table.plan,
        parsed=table.parsed,
        kept_rows=table.kept_rows,
    )


def total_of_parts(parts: Sequence[Source], work: Work[Answer]) -> Answer:
    """Each worker reads its own parts, so the files must lie where the workers see them."""
    shared = dask.delayed(_Carried(partial(_of_part, work)), traverse=False)
    run = dask.delayed(_Carried.run)
    total: Answer = _sum(
        [run(shared, dask.delayed(part, traverse=False)) for part in parts]
    ).compute()
    return total


def _of_part(work: Work[Answer], part: Source) -> Answer:
    return reduce(operator.add, in_order([part], work, None))


def _sum(answers: list[Any]) -> Any:
    """Add the answers in a tree, in order, so that only the total reaches the client."""
    add = dask.delayed(partial(reduce, operator.add))
    while len(answers) > 1:
        answers = [add(answers[start : start + FAN_IN]) for start in range(0, len(answers), FAN_IN)]
    return answers[0]
