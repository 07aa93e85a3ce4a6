"""Some consecutive rows of a stream."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from eixo.arrays import ALL, Dense, IndexArray, Selection
from eixo.messages import InputError, Note, RowError, _
from eixo.tables.array_table import ArrayTable
from eixo.tables.detectors.summary_rows import find_summary_rows_in_chunk
from eixo.tables.plan import Plan
from eixo.tables.policy import plan_rows
from eixo.tables.table import Kind, Names, Table


@dataclass(frozen=True)
class Chunk:
    cells: Any  # a polars frame, a pandas frame or an array
    file: str | None = None
    start: int = 0  # rows before it in its file or array, as nearly as is known
    lines: IndexArray | None = None  # of a text file, one for each row
    names: Names | None = None  # for an array whose columns have names
    labels: str | None = None
    notes: tuple[Note, ...] = ()
    unreadable: Mapping[str, InputError] = field(default_factory=dict)
    plan: Plan = field(default_factory=Plan)
    parsed: Table | None = None  # these two are as in `Table`
    kept_rows: Selection = field(default_factory=lambda: ALL)

    def __len__(self) -> int:
        return len(self.cells)

    def table(self, first_row: int = 0) -> Table:
        table = self._as_table()
        table.borrowed, table.first_row = False, first_row
        table.notes, table.row_names, table.unreadable = self.notes, self.labels, self.unreadable
        table.plan, table.parsed, table.kept_rows = self.plan, self.parsed, self.kept_rows
        return table.with_categories(self.plan.left_out("period", "category"))

    def take(self, rows: IndexArray) -> "Chunk":
        cells = self.cells.iloc[rows] if hasattr(self.cells, "iloc") else self.cells[rows]
        return replace(self.bare(), cells=cells, lines=None)

    def bare(self) -> "Chunk":
        """The same rows, without the text that they were parsed from."""
        return replace(self, parsed=None, kept_rows=ALL)

    @contextmanager
    def saying_where(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if self.file is None:
                raise
            if isinstance(error, RowError) and self.lines is not None:
                line = int(self.lines[error.row])
                raise InputError(
                    _("In {file!q}, line {line:,}: {error}", file=self.file, line=line, error=error)
                ) from None
            raise in_file(self.file, error) from None

    def _as_table(self) -> Table:
        if isinstance(self.cells, np.ndarray):
            table = ArrayTable(Dense(self.cells), self.cells.dtype)
            table.names = self.names or table.names
            return table
        if hasattr(self.cells, "iloc"):
            from eixo.tables.pandas_table import PandasTable

            frame = PandasTable(self.cells)
            index = self.cells.index
            # A partition's row numbers give way to a column of names, as 0, 1, ... would.
            numbered = index.name is None and index.dtype.kind == "i"
            frame.index = None if numbered and Kind.TEXT in frame.kinds else index
            return frame
        from eixo.tables.polars_table import PolarsTable

        return PolarsTable(self.cells)


def without_summary_rows(table: Table, is_first: bool, is_last: bool) -> Table:
    """The rows of a chunk that are observations. It may lie at either end of its file."""
    kept = plan_rows(table, find_summary_rows_in_chunk(table, is_first, is_last))
    return kept.changed(plan=table.plan)


class Source(Protocol):
    """A file, or a span of one, that one worker can read alone."""

    @property
    def size(self) -> int:
        """In bytes, for the progress bar."""

    def chunks(self) -> Iterator[tuple[Callable[[], Chunk], int]]:
        """What parses each chunk, in any thread, and its share of `size`."""


def joined(chunks: Sequence[Chunk]) -> Chunk:
    parts = [chunk.cells for chunk in chunks if len(chunk)] or [chunks[0].cells]
    unreadable = {name: error for chunk in chunks[::-1] for name, error in chunk.unreadable.items()}
    if isinstance(parts[0], np.ndarray):
        cells: Any = np.concatenate(parts)
    elif hasattr(parts[0], "iloc"):
        import pandas as pd

        cells = pd.concat(parts)
    else:
        import polars as pl

        cells = pl.concat(parts, how="vertical_relaxed")
    notes = distinct([note for chunk in chunks for note in chunk.notes])
    first = chunks[0].bare()
    if parsed := [chunk.parsed for chunk in chunks if chunk.parsed is not None]:
        from eixo.tables.as_given import stacked

        table, rows = stacked(parsed, [chunk.kept_rows for chunk in chunks])
        first = replace(first, parsed=table, kept_rows=rows)
    return replace(
        first,
        cells=cells,
        file=None,
        start=0,
        lines=None,
        notes=notes,
        unreadable=unreadable,
    )


def distinct(notes: Sequence[Note]) -> tuple[Note, ...]:
    """The first of each kind: every chunk would otherwise repeat them."""
    kinds: dict[str, Note] = {}
    for note in notes:
        kinds.setdefault(note.template, note)
    return tuple(kinds.values())


@contextmanager
def naming_file(file: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise in_file(file, error) from None


def in_file(file: str, error: InputError) -> InputError:
    if file in str(error):
        return error
    return type(error)(_("In {file!q}: {error}", file=file, error=error))
