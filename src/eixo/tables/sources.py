"""Whatever a user passes as data, as a table. A library is imported only if the data is its own."""

import os
import sys
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from eixo.arrays import Dense, Stored
from eixo.devices import Device, is_device_array
from eixo.messages import InputError, _
from eixo.tables.array_table import ArrayTable, device_table, require_real, sparse_table
from eixo.tables.options import ReadOptions
from eixo.tables.planning import planned, with_options
from eixo.tables.table import Table

_TO_FRAME = ("to_pandas", "to_df", "toPandas")  # of xarray, AnnData and Spark


def as_table(data: object, streamed: bool = False, /, **read_options: Any) -> Table:
    return open_table(data, ReadOptions.of(read_options), streamed)


def as_rows(data: Any) -> Any:
    """Among rows to score, a series, a mapping of single values or a vector is one row."""
    if _is(data, "pandas", "Series"):
        data = data.to_frame().T.infer_objects()
    elif isinstance(data, Mapping):
        data = [data] if all(map(np.isscalar, data.values())) else data
    elif isinstance(data, np.ndarray | list | tuple) and len(data) and isinstance(data[0], Real):
        data = [data]
    return data


def open_table(
    data: object,
    options: ReadOptions,
    streamed: bool = False,
    *,
    on_cluster: bool = False,
    is_new: bool = False,
) -> Table:
    """Parse any source, make its plan, and join its labels and annotations.

    With `streamed`, a table too large to hold comes as its head, with the rest as `.stream`.
    """
    if isinstance(data, str | os.PathLike):
        from eixo.tables.streams.paths import open_path

        table = open_path(data, options, on_cluster)
    elif isinstance(data, Table):
        table = data
    else:
        table, source = plain_table(data, options), type(data).__name__
        is_bare = not table.has_names and (table.stream is not None or _is_stored(table))
        options.require_applicable(source, is_bare)
        if table.stream is None and not is_bare:
            table = planned(with_options(table, options, source), is_new)
    labels = options.labels
    is_split = isinstance(labels, str) and "," in labels and table.find(labels) is None
    is_joined = is_split or (isinstance(labels, list | tuple) and table.has_names)
    is_joined |= options.annotations is not None
    if table.stream is not None and (
        not streamed or is_joined or options.transpose or options.pivot
    ):
        table = table.stream.whole()
    if not is_joined or table.is_matrix:
        return table
    from eixo.tables.shapes.joining import annotated, with_joined_labels

    table = with_joined_labels(table)
    if options.annotations is None:
        return table
    return annotated(
        table, open_table(options.annotations, ReadOptions(matrix=False, totals="keep"))
    )


def plain_table(data: Any, options: ReadOptions | None = None) -> Table:
    """Data in memory or on Dask, with every cell taken as it is unless there are `options`."""
    if is_dask(data):
        from eixo.tables.streams.cluster import DaskStream

        return DaskStream(data, options).as_head()
    table = _in_memory(data)
    table.require_distinct_names()
    return table


def _is_stored(table: Table) -> bool:
    """Whether an array is sparse or on a GPU, where a change of its cells would need a copy."""
    return isinstance(table, ArrayTable) and isinstance(table.values, Stored)


def _in_memory(data: Any) -> Table:
    if type(data) is np.ndarray:
        return _of_array(data)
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
        frame = data if isinstance(data, pl.DataFrame) else pl.DataFrame(data)
        if declared := (getattr(getattr(data, "schema", None), "metadata", None) or {}).get(
            b"pandas"
        ):
            from eixo.tables.files.columnar import with_metadata

            return with_metadata(frame, declared).changed(borrowed=True)
        return PolarsTable(frame)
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
