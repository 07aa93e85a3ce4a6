"""The data rows as columns, before their text is read as numbers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import polars as pl

from eixo.arrays import BoolArray, FloatArray, IndexArray
from eixo.tables.files.names import ragged_row
from eixo.tables.files.rows import Row

_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Body:
    columns: list[pl.Series]  # text, or Float64 where the parser has read the numbers already
    lines: IndexArray  # where each row starts in the file
    stored: FloatArray | None = None  # a workbook's numeric cells; NaN elsewhere
    # What the columns that are already numbers showed: cells by decimal mark, and gaps.
    votes: dict[str, int] = field(default_factory=dict)
    gaps: frozenset[str] = frozenset()

    def where(self, keep: BoolArray) -> "Body":
        mask = pl.Series(keep)
        stored = None if self.stored is None else self.stored[keep]
        columns = [column.filter(mask) for column in self.columns]
        return Body(columns, self.lines[keep], stored, self.votes, self.gaps)


def body_from_rows(rows: Iterable[Row], width: int) -> Body:
    """Blank lines are passed over; a row of another length is an error."""
    fitted = _fitted(rows, width)
    lines: list[int] = []
    columns = [pl.Series(dtype=pl.String) for _position in range(width)]
    while batch := list(islice(fitted, max(1, _CELLS_AT_ONCE // width))):
        lines += [row.line for row in batch]
        by_column = zip(*(row.cells for row in batch), strict=True)
        for column, cells in zip(columns, by_column, strict=True):
            column.append(pl.Series(cells, dtype=pl.String))
    return Body(columns, np.array(lines, dtype=np.intp))


def _fitted(rows: Iterable[Row], width: int) -> Iterator[Row]:
    for row in rows:
        if len(row.cells) == width:
            yield row
        elif len(row.cells) > width and not any(row.cells[width:]):
            yield Row(row.line, row.cells[:width])
        elif any(row.cells):
            raise ragged_row(row, width)
