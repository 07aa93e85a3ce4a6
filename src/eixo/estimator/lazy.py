"""Fit Dask arrays and frames without loading them, and score them lazily."""

from collections.abc import Callable
from typing import Any

import numpy as np

from eixo.arrays import AnyArray
from eixo.estimator.fitting import Fitted, Request, fitted, settings_of
from eixo.model.streaming.fitting import solve_head
from eixo.tables.sources import plain_table


def example_row(collection: Any) -> Any:
    """Make up one row with the same columns, for scikit-learn to check and to take names from."""
    if not hasattr(collection, "columns"):
        return np.zeros((1, *collection.shape[1:]), collection.dtype)
    return collection._meta_nonempty.head(1)


def fit_lazy(collection: Any, request: Request) -> Fitted:
    head = plain_table(collection)
    settings = settings_of(head, request, None)
    solved, rows = solve_head(head, settings)
    request.check(n_rows := solved.n_rows, len(head.names))
    return fitted(solved, settings, request, n_rows, n_rows, n_rows - 1, rows)


def map_lazily(collection: Any, method: Callable[[Any], AnyArray]) -> Any:
    """Apply an estimator's method to each block of rows, as a lazy Dask array."""
    one = method(example_row(collection))
    empty = one[:0]

    def on_block(block: Any) -> AnyArray:
        return method(block) if len(block) else empty

    if hasattr(collection, "columns"):
        return collection.map_partitions(on_block, meta=empty)
    rows = collection.rechunk({1: -1})
    lost = {"drop_axis": 1} if one.ndim == 1 else {}
    return rows.map_blocks(on_block, chunks=(rows.chunks[0], *one.shape[1:]), meta=empty, **lost)
