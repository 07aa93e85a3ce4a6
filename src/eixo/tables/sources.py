"""Whatever a user passes as data, as a table. A library is imported only if the data is its own."""

import os
import sys
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from eixo.arrays import Dense
from eixo.devices import Device, is_device_array
from eixo.messages import InputError, Option, _
from eixo.tables.array_table import ArrayTable, device_table, require_real, sparse_table
from eixo.tables.table import Table

_TO_FRAME = ("to_pandas", "to_df", "toPandas")  # of xarray, AnnData and Spark


def as_table(
    data: object, streamed: bool = False, labels: object = None, /, **read_options: Any
) -> Table:
    """With `streamed`, a table too large to hold comes as its head, with the rest as `.stream`."""
    if isinstance(data, str | os.PathLike):
        from eixo.tables.files.records import ReadOptions
        from eixo.tables.streams.paths import open_path

        table = open_path(data, ReadOptions.of(read_options, labels))
    elif read_options:
        raise InputError(
            _(
                "{options}: there is no such option for data that is already in memory.",
                options=[Option(name) for name in read_options],
            )
        )
    else:
        table = data if isinstance(data, Table) else _in_memory(data)
    table.require_distinct_names()
    return table if streamed or table.stream is None else table.stream.whole()


def as_new_table(
    data: Any, streamed: bool = False, labels: object = None, /, **read_options: Any
) -> Table:
    """Rows to score. A series, a mapping of single values or a vector is one row."""
    if _is(data, "pandas", "Series"):
        data = data.to_frame().T.infer_objects()
    elif isinstance(data, Mapping):
        data = [data] if all(map(np.isscalar, data.values())) else data
    elif isinstance(data, np.ndarray | list | tuple) and len(data) and isinstance(data[0], Real):
        data = [data]
    return as_table(data, streamed, labels, **read_options)


def _in_memory(data: Any) -> Table:
    if type(data) is np.ndarray:
        return _of_array(data)
    if is_dask(data):
        from eixo.tables.streams.cluster import DaskStream

        return DaskStream(data).as_head()
    if hasattr(type(data), "dims"):  # xarray's grids can pass for a mapping or a long Arrow table
        raise _unknown_type(data)
    if _is(data, "pandas", "DataFrame", "Series") or isinstance(data, Mapping):
        return _of_pandas(data)
    if _is(data, "polars", "LazyFrame"):
        data = data.collect()
    if hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__"):
        return _of_arrow(data)
    if _is(data, "scipy.sparse", "sparray", "spmatrix") and data.ndim == 2:
        return sparse_table(data)
    if is_device_array(data):
        return device_table(data) if data.ndim == 2 else _of_array(Device.of(data).fetch(data))
    # NumPy would walk through any other object item by item, which for some never ends.
    if isinstance(data, list | tuple):
        if data and len(getattr(data[0], "shape", ())) > 1:
            raise InputError(_("The data is a list of tables. Join them, and give one table."))
    elif not (hasattr(data, "__array__") and hasattr(data, "dtype")):
        raise _unknown_type(data)
    return _of_array(data)


def _unknown_type(data: object) -> InputError:
    kind = type(data).__name__
    if method := next((name for name in _TO_FRAME if hasattr(type(data), name)), None):
        return InputError(
            _(
                "eixo cannot read data of the type {kind!q}. Give a table of rows by columns, "
                "such as the frame that its method {method}() makes.",
                kind=kind,
                method=method,
            )
        )
    return InputError(
        _(
            "eixo cannot read data of the type {kind!q}. Give one table of rows by columns: a "
            "path, a pandas, polars or Arrow frame, an array or a sparse matrix.",
            kind=kind,
        )
    )


def is_dask(data: object) -> bool:
    return _is(data, "dask.array", "Array") or _is(data, "dask.dataframe", "DataFrame")


def _is(data: object, module: str, *classes: str) -> bool:
    loaded = sys.modules.get(module)
    return bool(loaded) and any(isinstance(data, getattr(loaded, name, ())) for name in classes)


def _of_pandas(data: Any) -> Table:
    import pandas as pd

    from eixo.tables.pandas_table import PandasTable

    try:
        table = PandasTable(data if isinstance(data, pd.DataFrame) else pd.DataFrame(data))
    except ValueError as error:
        raise InputError(_("The data is not a table: {reason}", reason=error)) from error
    if not isinstance(data, pd.DataFrame | pd.Series):
        table.own_index = table.index
    return table


def _of_arrow(data: Any) -> Table:
    import polars as pl

    from eixo.tables.polars_table import PolarsTable

    try:
        return PolarsTable(data if isinstance(data, pl.DataFrame) else pl.DataFrame(data))
    except pl.exceptions.PolarsError as error:
        raise InputError(_("The data is not a table: {reason}", reason=error)) from error


def _of_array(data: Any) -> Table:
    if _is(data, "numpy.ma", "MaskedArray"):
        data = data.astype(np.float64).filled(np.nan)
    if isinstance(data, list | tuple) and data and isinstance(data[0], Mapping):
        return _of_pandas(data)
    try:
        array = np.asarray(data)
    except ValueError as error:
        raise InputError(_("The rows do not all have the same number of values.")) from error
    except (RuntimeError, TypeError) as error:  # an array that does not let NumPy copy it
        raise _unknown_type(data) from error
    if array.dtype.names:
        return _of_pandas(array)
    if array.ndim != 2:
        raise InputError(
            _(
                "The data must be a table of rows by columns: a path, a frame or an array of two "
                "dimensions. This {kind} has the shape {shape}.",
                kind=type(data).__name__,
                shape=str(array.shape),
            )
        )
    require_real(array.dtype)
    if array.dtype.kind not in "fiub":
        return _of_pandas(data)
    if array.dtype.itemsize > 8:
        array = array.astype(np.float64)
    return ArrayTable(Dense(array), array.dtype)
