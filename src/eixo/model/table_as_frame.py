"""A table that was read, as a pandas frame. polars' own conversion needs pyarrow."""

from typing import Any

import pandas as pd
import polars as pl

from eixo.messages import InputError, Option, _
from eixo.model.column_notes import notes_on_findings
from eixo.tables.options import listed
from eixo.tables.polars_table import as_integers, as_polars
from eixo.tables.table import Kind, Table


def as_pandas(table: Table) -> pd.DataFrame:
    """The row labels become the index. `attrs` holds plain values, so that it can be saved."""
    plan, row_names = table.plan, table.row_names
    asked = (name for name in listed(plan.options.exclude) if name not in plan.excluded)
    excluded = list(table.names_at(table.locate(asked, "exclude")))
    dropped, columns = {*excluded, *plan.left_out("total", "empty")}, {}
    for column, kind in zip(as_polars(table).frame, table.kinds, strict=True):
        if column.name in dropped:
            continue
        if kind is not Kind.NUMBER and column.name in table.unreadable:
            hint = _(
                "To get the column as it is written, give {text}.", text=Option("text", column.name)
            )
            raise InputError(f"{table.unreadable[column.name]} {hint}")
        if column.name == row_names:
            column = as_integers(column)
        elif kind is Kind.CATEGORY and not isinstance(column.dtype, pl.Enum):
            column = as_integers(column).cast(pl.String).cast(pl.Categorical)
        columns[column.name] = as_pandas_column(column)
    index = None
    if row_names in columns:
        index = pd.Index(columns.pop(str(row_names)), name=row_names or None)
    frame = pd.DataFrame(columns, index=index)
    if table.is_matrix and index is not None:
        frame = frame.drop(index=excluded)
    changed = notes_on_findings(table, [*plan.left_out("total", "empty", "period")][::-1])
    codes = (one.evidence for one in plan.findings if one.kind == "missing code")
    frame.attrs = {
        "notes": list(map(str, (*table.notes, *changed, *codes))),
        "is_matrix": table.is_matrix,
    }
    return frame


def as_pandas_column(column: pl.Series) -> Any:
    if isinstance(column.dtype, pl.Enum):
        return pd.Categorical(column.to_list(), column.dtype.categories.to_list())
    if isinstance(column.dtype, pl.Categorical):
        return pd.Categorical(column.to_list())
    if column.dtype == pl.String:
        return pd.array(column.to_list(), dtype="str")
    if column.dtype == pl.Boolean and column.has_nulls():
        return pd.array(column.to_list(), dtype="boolean")
    if column.dtype.is_nested():
        return pd.Series(column.to_list(), dtype=object).to_numpy()
    return column.to_numpy()
