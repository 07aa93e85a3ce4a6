"""Cronbach's alpha of the scale that the items of each component would make."""

from dataclasses import dataclass

import numpy as np

from eixo.analyses.common.observed import imputed_with, lost_gaps, problem_with_gaps
from eixo.analyses.variables.formulas import require_square
from eixo.arrays import NOTHING, FloatArray, subset
from eixo.messages import Note, _, note
from eixo.model.components import problem_of
from eixo.model.fit import Fit
from eixo.model.projection import scores_of


@dataclass(frozen=True, eq=False)
class Reliability:
    """Each array has an entry for each component. It is NaN with fewer than two items."""

    alpha: FloatArray  # of the items in their own units
    standardized_alpha: FloatArray
    notes: tuple[Note, ...] = ()


def reliability(fit: Fit, keys: FloatArray) -> Reliability:
    """`keys` is variables × components: 1 for an item, -1 for a reversed item, and else 0."""
    unknown = np.full(keys.shape[1], np.nan)
    if lost_gaps(fit) is not None:
        why = note("Alpha is not given: the model cannot tell imputed cells from measured ones.")
        return Reliability(unknown, unknown, (why,))
    if fit.decomposition.dispersion is None and not fit.rows.exist:
        why = note("Alpha is not given: the model holds neither the rows nor their covariances.")
        return Reliability(unknown, unknown, (why,))
    if imputed_with(fit) is not None:
        how = note("Alpha comes from the measured cells alone, taken pair by pair.")
        raw, standardized = np.transpose([_of_measured_cells(fit, key) for key in keys.T])
        return Reliability(raw, standardized, (how,))

    counts, std = np.count_nonzero(keys, axis=0), fit.standardisation.std
    # Each column of `sums` makes the sum of the standardised items from the table as analysed.
    sums = keys / np.sqrt(np.where(fit.variances > 0, fit.variances, np.inf))[:, None]
    raw = _alpha(counts, std**2 @ keys**2, _variances(fit, sums * std[:, None]))
    return Reliability(raw, _alpha(counts, counts, _variances(fit, sums)))


def _alpha(count: object, item_variance: object, variance_of_sum: object) -> FloatArray:
    """α = k / (k - 1) × (1 - Σ of the items' variances / the variance of their sum)."""
    k, items, total = np.array([count, item_variance, variance_of_sum], dtype=np.float64)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where((k > 1) & (total > 0), k / (k - 1) * (1 - items / total), np.nan)


def _variances(fit: Fit, sums: FloatArray) -> FloatArray:
    """Give the variance of each weighted sum of the variables as analysed."""
    if (matrix := fit.decomposition.dispersion) is not None:
        return np.asarray(np.sum(sums * (matrix @ sums), axis=0))
    problem = problem_of(fit, _("Cronbach's alpha"))
    squares = scores_of(fit, problem.values, NOTHING, sums) ** 2
    total = squares.sum(axis=0) if problem.weights is None else problem.weights @ squares
    return np.asarray(total / problem.divisor)


def _of_measured_cells(fit: Fit, key: FloatArray) -> FloatArray:
    """Imputed cells lie on the components, and would raise alpha. Gives both kinds of alpha."""
    if len(items := np.flatnonzero(key)) < 2:
        return np.full(2, np.nan)
    require_square(len(items))
    problem = problem_with_gaps(fit, _("Cronbach's alpha"))
    table = (subset(problem.values, columns=items).read() - fit.require_center("")[items]) * key[
        items
    ]
    known, table = ~np.isnan(table), np.nan_to_num(table)
    weights = known * (1.0 if problem.weights is None else problem.weights[:, None])
    # Entry (i, j) of each matrix is over the rows that have both the item i and the item j.
    weight, squared_weight = weights.T @ known, weights.T @ weights
    with np.errstate(divide="ignore", invalid="ignore"):
        means = (weights * table).T @ known / weight
        products = (weights * table).T @ table / weight - means * means.T
        squares = (weights * table**2).T @ known / weight - means**2
        covariances = products / (1 - squared_weight / weight**2)
        correlations = products / np.sqrt(squares * squares.T)
    totals = [covariances.sum(), correlations.sum()]
    return _alpha([len(items)] * 2, [covariances.trace(), len(items)], totals)
