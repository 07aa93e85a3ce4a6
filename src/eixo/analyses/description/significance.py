"""The tests behind a description, as in FactoMineR's `dimdesc`.

Weighted rows count as Kish's effective number, so only the ratios of the weights matter.
"""

from dataclasses import dataclass

import numpy as np

from eixo.analyses.common.observed import known_shares
from eixo.analyses.supplementary import formulas as supplementary
from eixo.analyses.supplementary.formulas import Grouped
from eixo.analyses.variables import formulas as variables
from eixo.arrays import FloatArray
from eixo.model.fit import Fit


@dataclass(frozen=True, eq=False)
class Tested:
    """Both have a column for each kept component."""

    values: FloatArray
    p_values: FloatArray


def correlation_tests(fit: Fit) -> Tested:
    """The active variables, then the supplementary. An imputed cell is not an observation."""
    others = supplementary.correlated(fit)
    correlations = np.vstack([variables.correlations(fit), *(one.correlations for one in others)])
    rows = np.append((fit.effective_rows or 0) * known_shares(fit), [one.n_rows for one in others])
    return Tested(correlations, _p_values(correlations**2, 1, rows[:, None]))


def grouping_test(column: Grouped) -> Tested:
    """η², by a one-way analysis of variance."""
    return Tested(column.eta2, _p_values(column.separation, len(column.levels) - 1, column.n_rows))


def category_tests(column: Grouped) -> Tested:
    """Each category's mean less the plain mean of the means; tested against all other rows."""
    count = len(column.levels)
    explained = column.v_tests**2 / max(column.n_rows - 1, 1)  # the R² of being a member
    estimates = column.coordinates - column.coordinates.sum(axis=0) / max(count, 1)
    return Tested(estimates, _p_values(explained, min(count - 1, 1), column.n_rows))


def _p_values(explained: FloatArray, terms: int, rows: FloatArray | float) -> FloatArray:
    """Of the F test of an R², which for one term is the two-sided t test. NaN with too few rows."""
    from scipy.special import betainc

    freedom = np.asarray(rows - terms - 1.0)
    freedom = np.where((freedom > 0) & (terms > 0), freedom, np.nan)
    return np.asarray(betainc(freedom / 2, max(terms, 1) / 2, (1 - explained).clip(0, 1)))
