"""Read Parquet, Arrow and NumPy files, whose columns carry their types."""

import io
import json
from typing import Any

import numpy as np
import polars as pl

from eixo.arrays import AnyArray
from eixo.messages import InputError, _, note
from eixo.tables.files.names import numbered_names
from eixo.tables.plan import Finding
from eixo.tables.polars_table import PolarsTable
from eixo.tables.policy import with_findings
from eixo.tables.shapes.joining import joined_labels

_PANDAS_INDEX = "__index_level_0__"


def read_parquet(data: bytes) -> PolarsTable:
    return with_metadata(pl.read_parquet(data), pl.read_parquet_metadata(data).get("pandas"))


def read_arrow(data: bytes) -> PolarsTable:
    """polars passes over the metadata of the schema, which is plain JSON at the file's start."""
    read = pl.read_ipc if data.startswith(b"ARROW1") else pl.read_ipc_stream
    start = data.find(b'{"index_columns": [')
    return with_metadata(read(data), data[start : data.find(b"\0", start)] if start > 0 else None)


def with_metadata(frame: pl.DataFrame, pandas: str | bytes | None, start: int = 0) -> PolarsTable:
    """A table with the index and the categories that pandas declared. Its rows begin at `start`."""
    declared: dict[str, Any] = json.loads(pandas or "{}")
    index, columns = declared.get("index_columns", [_PANDAS_INDEX]), frame.get_columns()
    levels = [at for at, name in enumerate(frame.columns) if name in index]
    labels = joined_labels(PolarsTable(frame), levels) if levels else None
    for counted in index:  # of a range, only the ends are stored
        if isinstance(counted, dict) and counted["name"] not in (None, *frame.columns):
            numbers = counted["start"] + counted["step"] * np.arange(start, start + frame.height)
            labels = pl.Series(str(counted["name"]), numbers)
    if labels is not None:
        is_unnamed = _PANDAS_INDEX in labels.name and "" not in frame.columns
        others = [column for column in columns if column.name != labels.name]
        columns = [labels := labels.alias("" if is_unnamed else labels.name), *others]
    table = PolarsTable.of(columns, row_names=None if labels is None else labels.name)
    kinds = {one.get("field_name"): one.get("pandas_type") for one in declared.get("columns", [])}
    categories = [
        Finding(
            "category",
            "metadata",
            note("The file declares {name!q} a category or a label.", name=name),
            name,
        )
        for name in (column.name for column in columns if column.dtype.is_numeric())
        if name != table.row_names and (name in index or kinds.get(name) == "categorical")
    ]
    return with_findings(table, categories)


def read_npy(data: bytes) -> PolarsTable:
    if b"|O" in data[: data.find(b"\n", 10)]:
        raise InputError(
            _("The array holds Python objects, which could run code. Save it as floats.")
        )
    array = np.load(io.BytesIO(data), allow_pickle=False)
    if array.dtype.names:
        return PolarsTable.of(_series(name, array[name]) for name in array.dtype.names)
    if array.ndim not in (1, 2) or array.dtype.kind not in "biuf":
        raise InputError(
            _(
                "The array has shape {shape} and type {dtype}. Save a table of real numbers.",
                shape=str(array.shape),
                dtype=array.dtype,
            )
        )
    columns = np.atleast_2d(array.T)
    return PolarsTable.of(map(_series, numbered_names(len(columns)), columns))


def _series(name: str, values: AnyArray) -> pl.Series:
    if values.dtype.kind in "biuf":
        values = values.astype(np.float32 if values.dtype == np.float32 else np.float64)
    return pl.Series(name, values)
