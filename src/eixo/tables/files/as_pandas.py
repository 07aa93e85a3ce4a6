"""A `Reading` as a pandas frame. polars' own conversion needs pyarrow."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import polars as pl

from eixo.messages import InputError, Option, _
from eixo.tables.files.names import check_known
from eixo.tables.files.records import Reading


def as_pandas(reading: Reading, exclude: Sequence[str] = ()) -> pd.DataFrame:
    """The row labels become the index. `attrs` holds plain values, so that it can be saved."""
    check_known(exclude, reading.frame.columns, "exclude")
    for name, error in reading.unreadable.items():
        if name not in exclude:
            hint = _("To get the column as it is written, give {text}.", text=Option("text", name))
            raise InputError(f"{error} {hint}")
    left_out = set(exclude)
    columns = {c.name: _values(c) for c in reading.frame if c.name not in left_out}
    index = None
    if reading.labels in columns:
        index = pd.Index(columns.pop(reading.labels), name=reading.labels or None)
    frame = pd.DataFrame(columns, index=index)
    if reading.is_matrix and index is not None:
        frame = frame.drop(index=list(left_out))
    frame.attrs = {"notes": list(map(str, reading.notes)), "is_matrix": reading.is_matrix}
    return frame


def _values(column: pl.Series) -> Any:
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
