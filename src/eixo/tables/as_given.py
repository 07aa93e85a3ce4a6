"""The cells of a table as the user gave them, in the form that each kind of output can hold."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from eixo.arrays import IndexArray, positions
from eixo.tables.polars_table import PolarsTable, as_integers
from eixo.tables.table import Table, as_texts

EXACT_INTEGERS = 2**53  # a float rounds the whole numbers from here on


def typed(table: Table) -> list[pl.Series]:
    """Give numbers as numbers, and codes such as 007 as text."""
    if not isinstance(table, PolarsTable):
        return [plain_column(table.series(column)) for column in range(len(table.names))]
    columns = table.frame.get_columns()
    if table.spelled is None:
        return columns
    is_long = [one.dtype.is_float() and (one.abs() >= EXACT_INTEGERS).any() for one in columns]
    texts = spelled(table) if any(is_long) else columns
    return [
        text if long and text.str.contains("^[0-9]{16,}$").any() else as_integers(column)
        for column, text, long in zip(columns, texts, is_long, strict=True)
    ]


def spelled(table: Table) -> list[pl.Series]:
    """Give the cells as they were written, where the source was text or a sheet."""
    return (
        typed(table)
        if table.spelled is None
        else [one.replace("", None) for one in table.spelled()]
    )


def mixed(table: Table) -> list[Any]:
    """Give numbers as numbers, with any mark such as "-" or "n.d." among them, as a sheet can."""
    if table.spelled is None:
        return typed(table)
    return [
        [text if cell is None else cell for cell, text in zip(cells, texts, strict=True)]
        for cells, texts in zip(typed(table), spelled(table), strict=True)
    ]


def plain_column(values: Any) -> pl.Series:
    """Convert a pandas column or index. A type that files do not have becomes text."""
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "fiubM":
        return pl.Series(values.to_numpy(), nan_to_null=True)
    cells = values.to_numpy(dtype=object, na_value=None)
    if set(map(type, cells)) <= {bool, type(None)} or values.dtype.kind in "fiu":
        return pl.Series(cells.tolist(), strict=False)
    return pl.Series(as_texts(cells), dtype=pl.String).replace("", None)


def stacked(parts: Sequence[Table], kept_rows: Sequence[Any]) -> tuple[Table, IndexArray]:
    """Put the parsed parts of a table one below the other, and give the rows that were kept."""
    frames = [part.frame for part in parts if isinstance(part, PolarsTable)]
    table = PolarsTable(pl.concat(frames, how="diagonal_relaxed"))
    starts = np.cumsum([0, *map(len, frames)])
    rows = [
        start + positions(kept, len(frame))
        for start, kept, frame in zip(starts, kept_rows, frames, strict=False)
    ]
    if all(part.spelled is not None for part in parts):
        table.spelled = partial(_stacked_texts, parts)
    return table, np.concatenate(rows)


def _stacked_texts(parts: Sequence[Table]) -> list[pl.Series]:
    frames = [
        pl.DataFrame(dict(zip(map(str, one.names), spelled(one), strict=True))) for one in parts
    ]
    return pl.concat(frames, how="diagonal").get_columns()


Form = Callable[[Table], list[Any]]
