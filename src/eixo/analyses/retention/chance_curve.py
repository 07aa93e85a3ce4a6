"""The threshold that each eigenvalue must exceed to be recommended, computed quickly.

Normal variables are the cheapest null model, and suit most tables. Where values are far from
normal, row totals differ or rows follow one another in time, chance gives larger eigenvalues, and
surrogates of the table itself show how much larger.
"""

import numpy as np

from eixo.analyses.common.noise import Noise, effort_of_draw, rows_have_unit_length
from eixo.analyses.permutation import formulas as permutation
from eixo.analyses.retention.eigenvalue_rules import largest_rank
from eixo.analyses.retention.verdict import ROUNDING, extended_curve, leading_above
from eixo.arrays import FloatArray, subset
from eixo.model.fit import Fit
from eixo.model.settings import SEED
from eixo.model.time_order import time_order

# Budgets are in the microseconds that `effort_of_draw` estimates.
NORMAL_BUDGET, FEWEST_NORMAL_DRAWS, MOST_NORMAL_DRAWS = 8e3, 30, 400
SURROGATE_BUDGET, MOST_SURROGATES = 5e4, 200
# The test for any structure gets more draws, and more time, than the later thresholds.
FEWEST_FOR_FIRST, LONGEST_FOR_FIRST = 100, 2e6
FEWEST_FOR_LATER, LONGEST_FOR_LATER = 20, 1e5
# In standard deviations of the draws: about 1% for there being any structure, then 5%.
FIRST_LEVEL, FIRST_MARGIN, LATER_MARGIN = 0.99, 2.8, 1.7
# The excess kurtosis of a correlation between unrelated variables, past which it is not normal.
HEAVY_TAILS = 0.05


def chance_curve(fit: Fit) -> FloatArray | None:
    """Return a threshold for each eigenvalue, or None if the table shows no structure at all."""
    in_time = time_order(fit) is not None
    is_plain = not in_time and not rows_have_unit_length(fit)
    is_evident = is_plain and _related_whatever_the_values(fit)
    draws = _surrogate_draws(fit, is_evident, in_time)
    if draws and is_plain and not _has_heavy_tails(fit):
        draws = 0

    noise = Noise.like(fit) if draws else Noise.like(fit).in_time(fit)
    curve = extended_curve(fit.spectrum, _normal_curve(noise))
    if leading_above(fit.spectrum, curve) == 0 and not _covariation_is_significant(fit, noise):
        return None
    if not draws:
        return curve

    drawn = permutation.shuffled(fit, draws, SEED)
    if not is_evident and not _is_significant(drawn):
        return None
    spectra = drawn.spectra / fit.total_variance  # so that no square overflows
    later = np.max(spectra.mean(axis=1) + LATER_MARGIN * spectra.std(axis=1), axis=0)
    return np.maximum(curve, extended_curve(fit.spectrum, later * fit.total_variance))


def _surrogate_draws(fit: Fit, is_evident: bool, in_time: bool) -> int:
    """Choose how many surrogates to draw: 0 if the rows are not in memory, or are too many."""
    n_rows = fit.n_rows or 0
    if not fit.rows.are_all_at_hand or n_rows > permutation.MOST_ROWS:
        return 0
    if permutation.why_untestable(fit) is not None:
        return 0
    effort = effort_of_draw(len(fit.variables), n_rows)
    if is_evident:
        return FEWEST_FOR_LATER if FEWEST_FOR_LATER * effort <= LONGEST_FOR_LATER else 0
    # A formula serves a large table in time, but a skewed table needs surrogates even if slow.
    if FEWEST_FOR_FIRST * effort > (2 * LONGEST_FOR_LATER if in_time else LONGEST_FOR_FIRST):
        return 0
    return int(np.clip(SURROGATE_BUDGET / effort, FEWEST_FOR_FIRST, MOST_SURROGATES))


def _has_heavy_tails(fit: Fit) -> bool:
    """Whether the tails are too heavy for normal theory to describe chance correlations.

    Shuffled variables of excess kurtosis κ have a correlation of excess kurtosis κ²/n.
    """
    assert fit.data is not None
    varies = np.flatnonzero(fit.variances)
    table = subset(fit.data.values(fit.data.fitted), columns=varies).read().astype(np.float64)
    table -= table.mean(axis=0)
    squares = (table / fit.standardisation.std[varies]) ** 2
    kurtosis = np.mean(squares * squares, axis=0) / np.mean(squares, axis=0) ** 2 - 3
    # In a covariance PCA, the variables that vary most are those that matter.
    typical = np.average(kurtosis.clip(0), weights=fit.variances[varies] / fit.total_variance)
    return bool(typical**2 > HEAVY_TAILS * (fit.effective_rows or 0))


def _is_significant(drawn: permutation.NullDistribution) -> bool:
    """Whether the first eigenvalue, or the covariation, is beyond nearly all the surrogates'."""

    def beyond(own: float, others: FloatArray) -> bool:
        return bool(own > ROUNDING * np.quantile(others, FIRST_LEVEL, 1, method="higher").max())

    return beyond(drawn.eigenvalues[0], drawn.spectra[..., 0]) or beyond(
        drawn.covariation, drawn.covariations
    )


def _normal_curve(noise: Noise) -> FloatArray:
    """Compute the thresholds for normal variables, by simulation or by the Tracy-Widom law."""
    if FEWEST_NORMAL_DRAWS * noise.effort > SURROGATE_BUDGET:
        return np.array([noise.ceiling(FIRST_LEVEL), noise.ceiling(0.95)])
    draws = int(np.clip(NORMAL_BUDGET / noise.effort, FEWEST_NORMAL_DRAWS, MOST_NORMAL_DRAWS))
    total = float(noise.variances.sum())
    spectra = noise.spectra(draws, SEED, threaded=False) / total
    margins = np.where(np.arange(spectra.shape[1]) == 0, FIRST_MARGIN, LATER_MARGIN)
    curve: FloatArray = spectra.mean(axis=0) + margins * spectra.std(axis=0)
    # With few rows the draws pile up against their largest possible value, and are far from normal.
    if draws == MOST_NORMAL_DRAWS:
        curve = np.minimum(curve, spectra.max(axis=0))
    return curve * total


def _covariation_is_significant(fit: Fit, noise: Noise) -> bool:
    """Test the sum of the squared covariances, which finds structure that λ₁ alone can miss.

    Such structure is spread over several components, or hidden by one large variance.
    """
    return noise.spreads is None and _covariation(fit) > noise.critical_covariation(FIRST_MARGIN)


def _related_whatever_the_values(fit: Fit) -> bool:
    """Whether the covariation is ten standard deviations above chance, for any distribution.

    Under shuffling, r² has the mean 1/(n - 1) and at most that variance. By Cantelli's inequality,
    chance passes the limit in under 1% of tables.
    """
    shares, freedom = fit.variances / fit.total_variance, max((fit.effective_rows or 0) - 1, 1)
    mean = 2 * shares[1:] @ np.cumsum(shares)[:-1] / freedom
    variance = 4 * shares[1:] ** 2 @ np.cumsum(shares**2)[:-1] / freedom
    # Markov's inequality gives the same promise, and a lower limit where the rows are many.
    return bool(_covariation(fit) > min(mean + 10 * np.sqrt(variance), 100 * mean))


def _covariation(fit: Fit) -> float:
    """Compute Σ sᵢⱼ² over i ≠ j, for a total variance of 1. A partial spectrum gives a bound."""
    shares, own = fit.spectrum / fit.total_variance, fit.variances / fit.total_variance
    uncomputed = (1 - shares.sum()) ** 2 / max(largest_rank(fit) - len(shares), 1)
    return float(shares @ shares + uncomputed - own @ own - 1e-13)
