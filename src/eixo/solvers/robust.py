"""Find the regular rows of a table, after the ROBPCA of Hubert, Rousseeuw and Vanden Branden."""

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
# So few clean rows lie past this that leaving them out does not shrink the eigenvalues.
EXCLUSION_LEVEL = 0.999
SMALLEST_GROUP, FARTHEST_CODE = 0.01, 10
NORMAL_MAD = 0.6744897501960817


def regular_rows(problem: Problem, seed: int = 0) -> BoolArray:
    """Those near the robust subspace, and not far out within it."""
    n_rows, n_columns = problem.values.shape
    require_memory(4 * n_rows * n_columns, _("A robust fit needs the table in memory."))
    random = np.random.default_rng(seed)
    table = _robustly_standardised(problem)
    # Drawing from the rows in order of size makes the draw independent of their order in the table.
    by_size = np.argsort(np.einsum("ij,ij->i", table, table), kind="stable")
    sample = by_size[random.permutation(n_rows)[:SAMPLED_ROWS]]
    core = sample[_smallest(_outlyingness(table[sample], random))]

    subspace = _subspace(table[core], problem.wanted)
    count = subspace.loadings.shape[1]
    if count == 0:
        return np.ones(n_rows, dtype=bool)
    near = np.flatnonzero(_near(table, subspace, core, REWEIGHTING_LEVEL))
    if (refitted := _subspace(table[near], count)).loadings.size:  # else those rows are all alike
        subspace = refitted
    scores = (table - subspace.columns.mean) @ subspace.loadings
    return _near(table, subspace, near, EXCLUSION_LEVEL) & _within(scores, sample, core)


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
    """In a code or a count that is mostly one value, near values that rows share mark groups."""
    values, which, counts = np.unique(deviations, return_inverse=True, return_counts=True)
    shared = counts >= max(SMALLEST_GROUP * len(deviations), 3)
    return np.asarray((shared & (np.abs(values) <= FARTHEST_CODE))[which])


def _outlyingness(table: FloatArray, random: np.random.Generator) -> FloatArray:
    """Stahel and Donoho's: a row's largest robust z-score along lines through two rows."""
    first, second = random.integers(len(table), size=(2, DIRECTIONS))
    if table.shape[1] > len(table):
        gram = table @ table.T
        shadows = gram[first] - gram[second]
    else:
        shadows = (table[first] - table[second]) @ table.T
    shadows = np.abs(shadows - np.median(shadows, axis=1, keepdims=True))
    spread = np.median(shadows, axis=1, keepdims=True)
    return np.asarray((shadows / np.where(spread > 0, spread, np.inf)).max(axis=0))


def _smallest(sizes: FloatArray) -> IndexArray:
    return np.sort(np.argsort(sizes, kind="stable")[: int(np.ceil(CORE_SHARE * len(sizes)))])


def _subspace(rows: FloatArray, wanted: int | float | None) -> Solution:
    most = wanted if isinstance(wanted, int) else MOST_COMPONENTS
    # Distances within a subspace mean little unless the rows far outnumber its dimensions.
    most = max(min(most, len(rows) // 4), 1)
    solution = solve(Problem(Dense(rows), len(rows) - 1, scale=False, wanted=most))
    total = float(np.sum(solution.columns.std**2))
    count = count_wanted(wanted or DEFAULT_SHARE, solution.eigenvalues, total)
    return Solution(solution.columns, solution.eigenvalues, solution.loadings[:, :count])


def _near(table: FloatArray, subspace: Solution, fitted: IndexArray, level: float) -> BoolArray:
    """Whose orthogonal distance is ordinary. Its power 2/3 is close to normal."""
    residuals = table - subspace.columns.mean
    scores = residuals @ subspace.loadings
    residuals -= scores @ subspace.loadings.T
    squares = np.einsum("ij,ij->i", residuals, residuals)
    rounding = 1e-20 * np.sum(subspace.eigenvalues)

    # A subspace leans towards its own rows, which in a wide table would condemn all the others.
    leverage = np.sum(scores**2 / subspace.eigenvalues[: scores.shape[1]], axis=1) + 1
    expected = np.minimum(1 + leverage / len(fitted), 2)
    expected[fitted] = np.maximum(2 - expected[fitted], 0.1)
    roots = np.cbrt(squares / expected)
    middle = np.median(roots)
    spread = np.median(np.abs(roots - middle)) / NORMAL_MAD or roots.std()
    return np.asarray(
        (roots <= middle + _allowance(len(table)) * ndtri(level) * spread) | (squares <= rounding)
    )


def _within(scores: FloatArray, sample: IndexArray, start: IndexArray) -> BoolArray:
    """Whose distance is ordinary under the reweighted minimum covariance determinant."""
    core, sampled = start, scores[sample]
    for _step in range(50):
        previous, core = core, sample[_smallest(_mahalanobis(sampled, scores[core]))]
        if np.array_equal(core, previous):
            break
    allowance = _allowance(len(scores) / scores.shape[1]) ** 2
    for level in (REWEIGHTING_LEVEL, EXCLUSION_LEVEL):
        squares = _mahalanobis(scores, scores[core])
        # The core is narrower than the population: rescale to the median that χ² has.
        limit = (
            np.median(squares) * chdtri(scores.shape[1], 1 - level) / chdtri(scores.shape[1], 0.5)
        )
        inside = squares <= (allowance * limit or np.inf)
        core = np.flatnonzero(inside)
    return np.asarray(inside)


def _mahalanobis(scores: FloatArray, core: FloatArray) -> FloatArray:
    """Squared, by the mean and covariance of the core."""
    mean, spread = core.mean(axis=0), core.std(axis=0)
    spread[spread == 0] = 1
    core, scores = (core - mean) / spread, (scores - mean) / spread
    precision = np.linalg.pinv(core.T @ core / len(core), hermitian=True)
    return np.asarray(np.einsum("ij,ij->i", scores @ precision, scores))


def _allowance(n_rows: float) -> float:
    """Widens a cutoff for the error in a spread taken from few rows, as Student's t does."""
    return 1 + 6 / n_rows
