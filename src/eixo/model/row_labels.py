"""The labels of the rows, and the search for rows by label."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from eixo.arrays import ALL, NOTHING, AnyArray, IndexArray, Selection, positions
from eixo.messages import InputError, Option, _
from eixo.tables.table import Table, as_texts

if TYPE_CHECKING:
    import pandas as pd


class IndexLabels(tuple[Hashable, ...]):
    """Labels taken from a pandas index, as in `scores.index[:3]` or from a mask."""

    name: Hashable = None
    mask: Any = None  # the mask that chose them; it tells apart rows with the same label

    @classmethod
    def of_index(cls, index: Any) -> "IndexLabels":
        labels = cls(index)
        labels.name = index.name
        return labels

    @classmethod
    def of_mask(cls, mask: Any) -> "IndexLabels":
        """Take the labels that a boolean Series marks. A plain array has none, so it is kept."""
        is_series = hasattr(mask, "iloc")
        mask = mask.fillna(False) if is_series else mask
        labels = cls.of_index(mask.index[mask]) if is_series else cls(mask)
        labels.mask = mask
        return labels

    def rows_of(self, table: Table) -> IndexArray | None:
        """Return the rows that the mask marks, or None if it is not aligned with the table."""
        if self.mask is None or len(self.mask) != table.n_rows:
            return None
        is_aligned = not hasattr(self.mask, "iloc") or self.mask.index.equals(table.own_index)
        return np.flatnonzero(self.mask) if is_aligned else None


@dataclass(frozen=True)
class RowLabels:
    """The row labels, which may repeat: a column, a given index, or else the row numbers."""

    table: Table
    column: int | None = None
    given: "pd.Index[Any] | None" = None
    chosen: bool = False  # whether the user chose them with `labels=`

    @classmethod
    def of(cls, table: Table, column: int | None, chosen: bool = False) -> "RowLabels":
        return cls(table, column, table.index if column is None else None, chosen)

    @classmethod
    def listed(cls, table: Table, labels: Any) -> "RowLabels":
        """Build the labels from a list that has one for each row, in the table's order."""
        import pandas as pd

        return cls(table, None, pd.Index(labels, copy=True), chosen=True)

    @property
    def are_numbers(self) -> bool:
        """Whether the rows have no labels of their own, and so are only numbered."""
        return self.column is None and self.given is None

    @property
    def name(self) -> Hashable | None:
        if self.column is not None:
            return self.table.names[self.column]
        return None if self.given is None else self.given.name

    @property
    def index(self) -> "pd.Index[Any]":
        """The index of a table of rows. A frame keeps its own, so that results join back to it."""
        return self.names if self.chosen or self.table.own_index is None else self.table.own_index

    @cached_property
    def names(self) -> "pd.Index[Any]":
        """The labels, as an index."""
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
            return as_texts(cells)
        return [as_text(cell) for cell in cells.tolist()]

    def text(self, row: int) -> str:
        return self.texts(slice(row, row + 1))[0]

    def matching(self, labels: Iterable[Hashable]) -> IndexArray:
        """Return the positions of the rows that have any of these labels."""
        if isinstance(labels, IndexLabels) and (rows := labels.rows_of(self.table)) is not None:
            return rows
        if not (wanted := {as_text(label) for label in labels}):
            return NOTHING
        return np.flatnonzero([text in wanted for text in self.texts_like(labels)])

    def locate(self, labels: Iterable[Hashable], option: str) -> IndexArray:
        """Find the rows as `matching` does, but raise an error for a label that no row has."""
        if isinstance(labels, IndexLabels) and (rows := labels.rows_of(self.table)) is not None:
            return rows
        if (wanted := set(map(as_text, labels))) and (
            unknown := wanted.difference(texts := self.texts_like(labels))
        ):
            raise InputError(
                _(
                    "{option} names {unknown!q}, and no row has that label. The labels are "
                    "{labels!q}.",
                    option=Option(option),
                    unknown=sorted(unknown),
                    labels=texts,
                )
            )
        return self.matching(labels)

    def texts_like(self, labels: Iterable[Hashable]) -> list[str]:
        """Return as text the frame's own index if `labels` came from it, or else the row labels."""
        own = self.table.own_index
        if isinstance(labels, IndexLabels) and own is not None and labels.name == own.name:
            texts = list(map(as_text, own))
            if not set(texts).isdisjoint(map(as_text, labels)):
                return texts
        return self.texts()


def as_text(cell: object) -> str:
    """Write a label as it was typed: a whole number has no `.0`, and a missing label is empty."""
    if isinstance(cell, float):
        return "" if np.isnan(cell) else repr(float(cell)).removesuffix(".0")
    return "" if cell is None else str(cell).removesuffix(" 00:00:00")


def _are_whole(numbers: AnyArray) -> bool:
    return bool(np.all((numbers == numbers.round()) & (np.abs(numbers) < 2**53)))
