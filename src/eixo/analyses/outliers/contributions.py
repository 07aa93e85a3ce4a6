"""Which variables make a row's T² or Q large."""

from collections.abc import Iterator

import numpy as np

from eixo.analyses.outliers.distances import Outliers
from eixo.arrays import FloatArray, IndexArray, Selection, subset
from eixo.memory import require_memory
from eixo.messages import Option, _
from eixo.model.fit import Fit
from eixo.model.projection import Standardised
from eixo.solvers.passes import row_blocks
from eixo.solvers.threads import in_parallel


def t2_contributions(outliers: Outliers, rows: Selection) -> FloatArray:
    """Split each row's T² among the variables. A variable's contribution can be negative."""
    return _of_t2(outliers.fit, _whole(_standardised(outliers, rows)))


def q_contributions(outliers: Outliers, rows: Selection) -> FloatArray:
    """Split each row's Q among the variables, as their squared residuals."""
    return _of_q(outliers.fit, _whole(_standardised(outliers, rows)))


def percent_contributions(outliers: Outliers, rows: IndexArray) -> FloatArray:
    """Compute each variable's percentage of T² or of Q, whichever is further past its limit."""
    require_memory(
        len(rows) * len(outliers.fit.variables),
        _("Flag fewer rows, with a higher {option}.", option=Option("level")),
    )
    by_q = (outliers.q_excess > outliers.t2_excess)[rows]
    shares = np.empty((len(rows), len(outliers.fit.variables)))
    table = _standardised(outliers, rows)

    def share_out(blocks: Iterator[slice]) -> None:
        for part in blocks:
            block, parts, is_q = table.read(part), shares[part], by_q[part]
            parts[is_q] = _of_q(outliers.fit, block[is_q])
            parts[~is_q] = _of_t2(outliers.fit, block[~is_q])
            parts *= 100 / parts.sum(axis=1, keepdims=True)

    in_parallel(share_out, row_blocks(table.shape))
    return shares


def _of_t2(fit: Fit, table: FloatArray) -> FloatArray:
    return table * (table @ fit.loadings / fit.eigenvalues @ fit.loadings.T)


def _of_q(fit: Fit, table: FloatArray) -> FloatArray:
    return (table - table @ fit.loadings @ fit.loadings.T) ** 2


def _whole(table: Standardised) -> FloatArray:
    require_memory(4 * table.shape[0] * table.shape[1], _("Ask for the flagged rows alone."))
    return table.read()


def _standardised(outliers: Outliers, rows: Selection) -> Standardised:
    fit = outliers.fit
    values = (
        fit.require_data(_("outliers")).values() if outliers.new is None else outliers.new.values
    )
    return Standardised(fit, subset(values, rows))
