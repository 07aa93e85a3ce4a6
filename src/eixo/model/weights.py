"""Weights of rows and of columns."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from eixo.arrays import FloatArray, IndexArray
from eixo.messages import InputError, Option, RowError, _, number
from eixo.model.alignment import aligned
from eixo.model.columns import require_numeric
from eixo.model.row_labels import RowLabels
from eixo.tables.table import Table


def row_weights(
    table: Table, column: int | None, given: Any, labels: RowLabels
) -> FloatArray | None:
    """Check the row weights, and return them in a new array with one for each row of the table."""
    if column is not None:
        require_numeric(table, np.array([column]))
        weights = table.floats(column)
    elif given is None:
        return None
    else:
        is_plain = isinstance(given, np.ndarray) and given.shape == (table.n_rows,)
        weights = _numbers(given if is_plain else aligned(given, labels, "weights"), "weights")
    if not (weights.min(initial=0) >= 0 and weights.max(initial=0) < np.inf):
        row = int(np.argmin((weights >= 0) & (weights < np.inf)))
        raise RowError(
            _(
                "The weight of row {row!q} is {weight}, in {source}. Every row needs a finite "
                "weight of zero or more.",
                row=labels.text(row),
                weight=_("missing") if np.isnan(weights[row]) else number(weights[row], "g"),
                source=Option("weights", None if column is None else str(table.names[column])),
            ),
            row,
        )
    return weights


def column_weights(
    table: Table, active: IndexArray, given: Mapping[Hashable, float] | None
) -> FloatArray | None:
    """Return one weight for each active column. A column that is not named has weight 1."""
    if given is None:
        return None
    option = Option("column_weights")
    if not hasattr(given, "items"):
        raise InputError(_("{option} takes a mapping from column names to weights.", option=option))
    weights, is_active = np.ones(len(table.names)), np.zeros(len(table.names), dtype=bool)
    is_active[active] = True
    for name, weight in given.items():
        [column] = table.locate([name], "column_weights")
        if not is_active[column]:
            raise InputError(
                _("{option} names {name!q}, which is not analysed.", option=option, name=name)
            )
        [weights[column]] = _numbers([weight], "column_weights")
        if not 0 < weights[column] < np.inf:
            raise InputError(
                _(
                    "The weight of the column {name!q} is {weight:g}, and it must be above zero. "
                    "To leave a column out, use {exclude}.",
                    name=name,
                    weight=weights[column],
                    exclude=Option("exclude"),
                )
            )
    return weights[active]


def effective_rows(weights: FloatArray) -> float:
    """Return Kish's effective sample size: the number of equal weights with the same precision."""
    return float(weights.sum() ** 2 / np.einsum("i,i", weights, weights))


def divisor_for(n_rows: int, weights: FloatArray | None, ddof: int) -> float:
    """Return n - ddof or, for weights of mean 1, the divisor that R's `cov.wt` uses."""
    if weights is None:
        return n_rows - ddof
    return weighted_divisor(n_rows, effective_rows(weights), ddof)


def weighted_divisor(total_weight: float, effective: float, ddof: int) -> float:
    divisor = total_weight - ddof * (total_weight / effective)
    if divisor < 1e-6 * total_weight:
        raise InputError(_("One row has nearly all the weight, so there is no variance to find."))
    return divisor


def _numbers(given: Any, option: str) -> FloatArray:
    try:
        return np.array(given, dtype=np.float64).reshape(len(given))
    except (TypeError, ValueError) as error:
        raise InputError(_("{option} takes numbers.", option=Option(option))) from error
