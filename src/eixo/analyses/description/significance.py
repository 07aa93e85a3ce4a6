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
    """Statistics and their p-values, each with a column for every kept component."""

    values: FloatArray
    p_values: FloatArray


def correlation_tests(fit: Fit) -> Tested:
    """Test the active and then the supplementary variables, counting only measured cells."""
    others = supplementary.correlated(fit)
    correlations = np.vstack([variables.correlations(fit), *(one.correlations for one in others)])
    rows = np.append((fit.effective_rows or 0) * known_shares(fit), [one.n_rows for one in others])
    return Tested(correlations, _p_values(correlations**2, 1, rows[:, None]))


def grouping_test(column: Grouped) -> Tested:
    """Test the correlation ratio η² by a one-way analysis of variance."""
    return Tested(column.eta2, _p_values(column.separation, len(column.levels) - 1, column.n_rows))


def category_tests(column: Grouped) -> Tested:
    """Test each category against all other rows. Its estimate is centred on the mean of means."""
    count = len(column.levels)
    explained = column.v_tests**2 / max(column.n_rows - 1, 1)  # the R² of being a member
    estimates = column.coordinates - column.coordinates.sum(axis=0) / max(count, 1)
    return Tested(estimates, _p_values(explained, min(count - 1, 1), column.n_rows))


def _p_values(explained: FloatArray, terms: int, rows: FloatArray | float) -> FloatArray:
    """Compute the p-value of the F test of an R², or NaN if the rows are too few.

    For one term, this is the two-sided t test.
    """
    from scipy.special import betainc

    freedom = np.asarray(rows - terms - 1.0)
    freedom = np.where((freedom > 0) & (terms > 0), freedom, np.nan)
    return np.asarray(betainc(freedom / 2, max(terms, 1) / 2, (1 - explained).clip(0, 1)))
