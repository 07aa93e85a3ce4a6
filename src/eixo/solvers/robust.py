"""Find the rows of a table that are not outliers, by a variant of ROBPCA.

See Hubert, Rousseeuw and Vanden Branden (2005), "ROBPCA: a new approach to robust principal
component analysis", Technometrics 47.
"""

import numpy as np
from scipy.special import chdtri, ndtri

from eixo.arrays import BoolArray, Dense, FloatArray, IndexArray
from eixo.memory import require_memory
from eixo.messages import _
from eixo.solvers.problem import Problem, Solution, count_wanted
from eixo.solvers.solve import solve

CORE_SHARE = 0.75  # so up to a quarter of the rows may be outliers
DIRECTIONS = 500
SAMPLED_ROWS = 4000
DEFAULT_SHARE, MOST_COMPONENTS = 0.8, 10
REWEIGHTING_LEVEL = 0.975
# Very few clean rows lie past this level, so leaving them out does not shrink the eigenvalues.
EXCLUSION_LEVEL = 0.999
SMALLEST_GROUP, FARTHEST_CODE = 0.01, 10
NORMAL_MAD = 0.6744897501960817


def regular_rows(problem: Problem, seed: int = 0) -> BoolArray:
    """Mark the rows whose orthogonal distance and score distance are both within their cutoffs."""
    n_rows, n_columns = problem.values.shape
    require_memory(4 * n_rows * n_columns, _("A robust fit needs the table in memory."))
    random = np.random.default_rng(seed)
    table = _robustly_standardised(problem)
    # Drawing from the rows in order of size makes the draw independent of their order in the table.
    by_size = np.argsort(np.einsum("ij,ij->i", table, table), kind="stable")
    sample = by_size[random.permutation(n_rows)[:SAMPLED_ROWS]]
    core = sample[_core_positions(_outlyingness(table[sample], random))]

    subspace = _subspace(table[core], problem.wanted)
    count = subspace.loadings.shape[1]
    if count == 0:
        return np.ones(n_rows, dtype=bool)
    near = np.flatnonzero(_within_orthogonal_cutoff(table, subspace, core, REWEIGHTING_LEVEL))
    if (refitted := _subspace(table[near], count)).loadings.size:  # none if the rows are equal
        subspace = refitted
    scores = (table - subspace.columns.mean) @ subspace.loadings
    return _within_orthogonal_cutoff(table, subspace, near, EXCLUSION_LEVEL) & _within_score_cutoff(
        scores, sample, core
    )


def _robustly_standardised(problem: Problem) -> FloatArray:
    table = np.array(problem.values.read(), dtype=np.float64, order="F")  # medians go by column
    table -= np.median(table, axis=0)
    spread = np.median(np.abs(table), axis=0) / NORMAL_MAD
    tied = np.flatnonzero(spread == 0)
    spread[tied] = table[:, tied].std(axis=0)
    for column in tied if table.shape[1] - len(tied) >= 2 else ():
        table[_in_groups(table[:, column]), column] = 0
    if problem.scale:
        table /= np.where(spread > 0, spread, 1)
    return table if problem.column_weights is None else table * np.sqrt(problem.column_weights)


def _in_groups(deviations: FloatArray) -> BoolArray:
    """Mark the values that many rows share, in a column that is mostly one value.

    In a code or a count, such values identify groups and are not outliers.
    """
    values, which, counts = np.unique(deviations, return_inverse=True, return_counts=True)
    shared = counts >= max(SMALLEST_GROUP * len(deviations), 3)
    return np.asarray((shared & (np.abs(values) <= FARTHEST_CODE))[which])


def _outlyingness(table: FloatArray, random: np.random.Generator) -> FloatArray:
    """Compute the Stahel-Donoho outlyingness of each row.

    It is the row's largest robust z-score over directions that pass through two random rows.
    """
    first, second = random.integers(len(table), size=(2, DIRECTIONS))
    if table.shape[1] > len(table):
        gram = table @ table.T
        projections = gram[first] - gram[second]
    else:
        projections = (table[first] - table[second]) @ table.T
    projections = np.abs(projections - np.median(projections, axis=1, keepdims=True))
    spread = np.median(projections, axis=1, keepdims=True)
    return np.asarray((projections / np.where(spread > 0, spread, np.inf)).max(axis=0))


def _core_positions(sizes: FloatArray) -> IndexArray:
    """Return the positions of the smallest `CORE_SHARE` of the values."""
    return np.sort(np.argsort(sizes, kind="stable")[: int(np.ceil(CORE_SHARE * len(sizes)))])


def _subspace(rows: FloatArray, wanted: int | float | None) -> Solution:
    most = wanted if isinstance(wanted, int) else MOST_COMPONENTS
    # Distances within a subspace mean little unless the rows far outnumber its dimensions.
    most = max(min(most, len(rows) // 4), 1)
    solution = solve(Problem(Dense(rows), len(rows) - 1, scale=False, wanted=most))
    total = float(np.sum(solution.columns.std**2))
    count = count_wanted(wanted or DEFAULT_SHARE, solution.eigenvalues, total)
    return Solution(solution.columns, solution.eigenvalues, solution.loadings[:, :count])


def _within_orthogonal_cutoff(
    table: FloatArray, subspace: Solution, fitted: IndexArray, level: float
) -> BoolArray:
    """Mark the rows whose orthogonal distance to the subspace is within the cutoff.

    The distance to the power 2/3 is close to normal (the Wilson-Hilferty approximation).
    """
    residuals = table - subspace.columns.mean
    scores = residuals @ subspace.loadings
    residuals -= scores @ subspace.loadings.T
    squares = np.einsum("ij,ij->i", residuals, residuals)
    rounding = 1e-20 * np.sum(subspace.eigenvalues)

    # The fitted rows lie closer to the subspace than the others do. Without a correction for
    # leverage, all the other rows of a wide table would look like outliers.
    leverage = np.sum(scores**2 / subspace.eigenvalues[: scores.shape[1]], axis=1) + 1
    expected = np.minimum(1 + leverage / len(fitted), 2)
    expected[fitted] = np.maximum(2 - expected[fitted], 0.1)
    roots = np.cbrt(squares / expected)
    middle = np.median(roots)
    spread = np.median(np.abs(roots - middle)) / NORMAL_MAD or roots.std()
    return np.asarray(
        (roots <= middle + _small_sample_factor(len(table)) * ndtri(level) * spread)
        | (squares <= rounding)
    )


def _within_score_cutoff(scores: FloatArray, sample: IndexArray, start: IndexArray) -> BoolArray:
    """Mark the rows whose robust Mahalanobis distance within the subspace is within the cutoff.

    It uses the reweighted minimum covariance determinant estimator, found by the concentration
    steps of Rousseeuw and Van Driessen (1999), Technometrics 41.
    """
    core, sampled = start, scores[sample]
    for _step in range(50):
        previous, core = core, sample[_core_positions(_mahalanobis(sampled, scores[core]))]
        if np.array_equal(core, previous):
            break
    allowance = _small_sample_factor(len(scores) / scores.shape[1]) ** 2
    for level in (REWEIGHTING_LEVEL, EXCLUSION_LEVEL):
        squares = _mahalanobis(scores, scores[core])
        # The core varies less than the population, so match the median to that of χ².
        limit = (
            np.median(squares) * chdtri(scores.shape[1], 1 - level) / chdtri(scores.shape[1], 0.5)
        )
        inside = squares <= (allowance * limit or np.inf)
        core = np.flatnonzero(inside)
    return np.asarray(inside)


def _mahalanobis(scores: FloatArray, core: FloatArray) -> FloatArray:
    """Compute squared Mahalanobis distances, using the mean and covariance of the core."""
    mean, spread = core.mean(axis=0), core.std(axis=0)
    spread[spread == 0] = 1
    core, scores = (core - mean) / spread, (scores - mean) / spread
    precision = np.linalg.pinv(core.T @ core / len(core), hermitian=True)
    return np.asarray(np.einsum("ij,ij->i", scores @ precision, scores))


def _small_sample_factor(n_rows: float) -> float:
    """Return a factor that widens a cutoff when the spread is estimated from few rows."""
    return 1 + 6 / n_rows
