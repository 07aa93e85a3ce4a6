"""Read Parquet, Arrow and NumPy files, whose columns carry their types."""

import io

import numpy as np
import polars as pl

from eixo.arrays import AnyArray
from eixo.messages import InputError, _
from eixo.tables.files.names import numbered_names
from eixo.tables.files.records import Reading, frame_of

_PANDAS_INDEX = "__index_level_0__"


def read_parquet(data: bytes) -> Reading:
    return with_index(pl.read_parquet(data))


def read_arrow(data: bytes) -> Reading:
    read = pl.read_ipc if data.startswith(b"ARROW1") else pl.read_ipc_stream
    return with_index(read(data))


def with_index(frame: pl.DataFrame) -> Reading:
    if _PANDAS_INDEX not in frame.columns or "" in frame.columns:
        return Reading(frame)
    labels = frame.drop_in_place(_PANDAS_INDEX).alias("")
    return Reading(frame.insert_column(0, labels), labels="")


def read_npy(data: bytes) -> Reading:
    if b"|O" in data[: data.find(b"\n", 10)]:
        raise InputError(
            _("The array holds Python objects, which could run code. Save it as floats.")
        )
    array = np.load(io.BytesIO(data), allow_pickle=False)
    if array.dtype.names:
        return Reading(frame_of([_series(name, array[name]) for name in array.dtype.names]))
    if array.ndim not in (1, 2) or array.dtype.kind not in "biuf":
        raise InputError(
            _(
                "The array has shape {shape} and type {dtype}. Save a table of real numbers.",
                shape=str(array.shape),
                dtype=array.dtype,
            )
        )
    columns = np.atleast_2d(array.T)
    return Reading(frame_of(list(map(_series, numbered_names(len(columns)), columns))))


def _series(name: str, values: AnyArray) -> pl.Series:
    if values.dtype.kind in "biuf":
        values = values.astype(np.float32 if values.dtype == np.float32 else np.float64)
    return pl.Series(name, values)
