"""Fits of a sample of the rows, for figures and intervals that would be slow with them all."""

from dataclasses import replace

import numpy as np

from eixo.arrays import IndexArray, positions, subset
from eixo.messages import _
from eixo.model.components import problem_of
from eixo.model.data import Data
from eixo.model.fit import Fit
from eixo.model.row_labels import RowLabels
from eixo.model.supplements import Grouping, Measure
from eixo.model.weights import effective_rows
from eixo.plots.picking import sample
from eixo.solvers.solve import solve
from eixo.tables.array_table import ArrayTable


def with_rows(fit: Fit, drawn: IndexArray, extra: IndexArray | None = None) -> Fit:
    """Keep the axes, and only some rows. The `extra` rows are scored but not counted as fitted."""
    data = fit.require_data(_("scores"))
    rows = drawn if extra is None else np.union1d(drawn, extra)
    weights = np.zeros(data.table.n_rows)
    weights[data.fitted] = 1 if data.weights is None else data.weights
    fitted = drawn[weights[drawn] > 0]
    values = subset(data.values(), rows)
    table = ArrayTable(values, np.dtype(np.float64))
    some = Data(
        table,
        RowLabels.listed(table, data.labels.texts(rows)),
        values,
        data.precision,
        fitted=np.searchsorted(rows, fitted),
        weights=None if data.weights is None else weights[fitted] / weights[fitted].mean(),
        incomplete=np.flatnonzero(np.isin(rows, data.incomplete)),
        supplementary_rows=np.flatnonzero(np.isin(rows, data.supplementary_rows)),
        supplements=tuple(_some(column, rows) for column in data.supplements),
    )
    return fit.with_data(some)


def refitted(fit: Fit, drawn: IndexArray, count: int) -> Fit:
    """Fit the PCA again on `count` of the fitted rows in `drawn`, with the whole table's signs."""
    data = fit.require_data(_("scores"))
    fitted = drawn[np.isin(drawn, positions(data.fitted, data.table.n_rows))]
    some = with_rows(fit, fitted[sample(len(fitted), count)])
    problem = replace(problem_of(some, _("scores")), wanted=fit.n_components)
    found = solve(problem)
    agreement = np.sum(found.loadings * fit.loadings[:, : found.loadings.shape[1]], axis=0)
    n_rows = problem.values.shape[0]
    return some.with_solution(found).with_decomposition(
        loadings=np.where(agreement < 0, -found.loadings, found.loadings),
        n_rows=n_rows,
        effective_rows=n_rows if problem.weights is None else effective_rows(problem.weights),
    )


def _some(column: Measure | Grouping, rows: IndexArray) -> Measure | Grouping:
    if isinstance(column, Measure):
        return replace(column, values=column.values[rows])
    return replace(column, codes=column.codes[rows])
