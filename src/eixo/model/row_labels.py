"""What each row is called."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from eixo.arrays import ALL, NOTHING, AnyArray, IndexArray, Selection, positions
from eixo.messages import InputError, Option, _
from eixo.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class RowLabels:
    """A column's cells, else given labels or a frame's index, else row numbers. They may repeat."""

    table: Table
    column: int | None = None
    given: "pd.Index[Any] | None" = None

    @classmethod
    def of(cls, table: Table, column: int | None, labels: Any = None) -> "RowLabels":
        if column is not None or labels is None:
            return cls(table, column, table.index if column is None else None)
        import pandas as pd

        require_one_for_each_row(table, len(labels), "labels")
        return cls(table, None, pd.Index(labels, copy=True))

    @property
    def are_numbers(self) -> bool:
        """True where rows have no labels of their own."""
        return self.column is None and self.given is None

    @property
    def name(self) -> Hashable | None:
        if self.column is not None:
            return self.table.names[self.column]
        return None if self.given is None else self.given.name

    @cached_property
    def index(self) -> "pd.Index[Any]":
        import pandas as pd

        if self.column is not None:
            index: pd.Index[Any] = pd.Index(self.table.series(self.column))
            # A file's numbers are all read as floats, and sample 12 is not sample 12.0.
            is_read = self.table.source is not None and index.dtype.kind == "f"
            return index.astype(np.int64) if is_read and _are_whole(index.to_numpy()) else index
        first = self.table.first_row
        return pd.RangeIndex(first, first + self.table.n_rows) if self.given is None else self.given

    def cells(self, rows: Selection = ALL) -> AnyArray:
        if self.column is not None:
            return self.table.cells(self.column, rows)
        if self.given is not None:
            return self.given[rows].to_numpy()
        return positions(rows, self.table.n_rows) + self.table.first_row

    def texts(self, rows: Selection = ALL) -> list[str]:
        cells = self.cells(rows)
        if cells.dtype.kind == "M":
            return [text.removesuffix("NaT") for text in np.datetime_as_string(cells, unit="auto")]
        return [as_text(cell) for cell in cells.tolist()]

    def text(self, row: int) -> str:
        return self.texts(slice(row, row + 1))[0]

    def locate(self, labels: Iterable[Hashable], option: str) -> IndexArray:
        """The rows that bear any of these labels."""
        if not (wanted := {as_text(label) for label in labels}):
            return NOTHING
        texts = np.array(self.texts(), dtype=object)
        rows = np.flatnonzero([text in wanted for text in texts])
        if unknown := sorted(wanted.difference(texts[rows])):
            raise InputError(
                _(
                    "{option} names {unknown!q}, and no row has that label. The labels are "
                    "{labels!q}.",
                    option=Option(option),
                    unknown=unknown,
                    labels=texts.tolist(),
                )
            )
        return rows


def as_text(cell: object) -> str:
    """A label as it was typed: whole numbers without `.0`, and nothing for a missing one."""
    if isinstance(cell, float):
        return "" if np.isnan(cell) else repr(float(cell)).removesuffix(".0")
    return "" if cell is None else str(cell).removesuffix(" 00:00:00")


def require_one_for_each_row(table: Table, count: int, option: str) -> None:
    if count != table.n_rows:
        raise InputError(
            _(
                "{option} has {count:,} values, and the table has {n_rows:,} rows. Give a column's "
                "name, or one value for each row.",
                option=Option(option),
                count=count,
                n_rows=table.n_rows,
            )
        )


def _are_whole(numbers: AnyArray) -> bool:
    return bool(np.all((numbers == numbers.round()) & (np.abs(numbers) < 2**53)))
