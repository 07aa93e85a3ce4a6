"""A `Reading` as a pandas frame. polars' own conversion needs pyarrow."""

from typing import Any

import pandas as pd
import polars as pl

from eixo.tables.files.records import Reading


def as_pandas(reading: Reading) -> pd.DataFrame:
    """The row labels become the index; the notes go to `attrs["notes"]`."""
    columns = {column.name: _values(column) for column in reading.frame}
    index = None
    if reading.labels is not None:
        index = pd.Index(columns.pop(reading.labels), name=reading.labels or None)
    frame = pd.DataFrame(columns, index=index)
    frame.attrs["notes"] = reading.notes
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
    return column.to_numpy()
