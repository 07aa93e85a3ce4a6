"""Dask arrays and frames: fitted where they lie, and scored lazily."""

from collections.abc import Callable
from typing import Any

import numpy as np

from eixo.arrays import AnyArray
from eixo.estimator.fitting import Fitted, Request, fitted, settings_of
from eixo.model.streaming.fitting import solve_head
from eixo.tables.sources import as_table


def stand_in(collection: Any) -> Any:
    """One made-up row with the same columns, for scikit-learn to check and to name."""
    if not hasattr(collection, "columns"):
        return np.zeros((1, *collection.shape[1:]), collection.dtype)
    return collection._meta_nonempty.head(1)


def fit_lazy(collection: Any, request: Request) -> Fitted:
    head = as_table(collection, True)
    settings = settings_of(head, request, None)
    solved, rows = solve_head(head, settings)
    request.check(n_rows := solved.n_rows, len(head.names))
    return fitted(solved, settings, request, n_rows, n_rows, n_rows - 1, rows)


def by_lazy_blocks(collection: Any, method: Callable[[Any], AnyArray]) -> Any:
    """A Dask array of what an estimator's method gives for each block of rows."""
    one = method(stand_in(collection))
    empty = one[:0]

    def on_block(block: Any) -> AnyArray:
        return method(block) if len(block) else empty

    if hasattr(collection, "columns"):
        return collection.map_partitions(on_block, meta=empty)
    rows = collection.rechunk({1: -1})
    lost = {"drop_axis": 1} if one.ndim == 1 else {}
    return rows.map_blocks(on_block, chunks=(rows.chunks[0], *one.shape[1:]), meta=empty, **lost)
