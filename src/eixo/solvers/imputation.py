"""Impute missing cells by regularised iterative PCA, as `imputePCA` of the R package missMDA does.

See Josse and Husson (2012), "Handling missing values in exploratory multivariate data analysis
methods", Journal de la Société Française de Statistique 153.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from eixo.arrays import ALL, Dense, FloatArray, IndexArray, Patched, subset
from eixo.memory import require_memory
from eixo.messages import Option, _
from eixo.solvers.covariance import dispersion_from
from eixo.solvers.fixed_point import fixed_point
from eixo.solvers.moments import moments
from eixo.solvers.passes import centred_product, row_blocks
from eixo.solvers.problem import Columns, Problem, Solution, falling_eigenpairs
from eixo.solvers.solve import solve
from eixo.solvers.threads import SINGLE_THREADED_BLAS

TOLERANCE = 1e-9  # the largest change of an imputed cell at convergence, in standard deviations
MOST_PASSES = 2000

# The number of components is chosen by cross-validation on a sample of the table.
HIDDEN_SHARE = 0.1
ENOUGH_HIDDEN_CELLS = 3000
MOST_ROUNDS = 8
SAMPLED_ROWS, SAMPLED_COLUMNS = 2000, 300
MOST_COMPONENTS = 15


@dataclass(frozen=True)
class Imputation:
    completed: FloatArray  # the incomplete rows, filled
    axes: FloatArray  # A = loadings · √shrinkage; a row z is imputed from A Aᵀ z
    passes: int
    converged: bool

    @property
    def n_components(self) -> int:
        return int(self.axes.shape[1])


def impute(
    problem: Problem,
    incomplete: IndexArray,
    count: int,
    tolerance: float = TOLERANCE,
    most_passes: int = MOST_PASSES,
) -> Imputation:
    """Impute from `count` shrunken components and refit, until the imputed cells converge."""
    n_rows, n_columns = problem.values.shape
    advice = _("Fit on the complete rows, with {option}.", option=Option("missing", "complete"))
    require_memory(3 * len(incomplete) * n_columns + 8 * min(n_rows, n_columns) ** 2, advice)
    table = np.array(problem.values.read(incomplete), dtype=np.float64, order="C")
    cells = np.flatnonzero(np.isnan(table))
    rows, columns = np.divmod(cells, n_columns)
    count = max(min(count, n_rows - 2, n_columns - 1), 0)

    # The iteration works on standardised cells, which start at zero, the observed mean.
    start = _observed_moments(problem)
    origin, unit = start.mean[columns], start.std[columns]
    per_unit = start.standardiser[columns]
    leading = _solver(problem, incomplete, table, count)

    axes = np.zeros((n_columns, count))

    def refill(filled: FloatArray) -> FloatArray:
        table.ravel()[cells] = origin + filled * unit
        solution = leading()
        mean, factor = solution.columns.mean, solution.columns.factor
        found = solution.loadings.shape[1]
        axes[:, :found] = solution.loadings * np.sqrt(_shrinkage(solution, n_rows))
        axes[:, found:] = 0
        scores = centred_product(Dense(table), mean, factor[:, None] * axes)
        back = axes / np.where(factor > 0, factor, 1)[:, None]
        fitted = np.einsum("ik,ik->i", scores.take(rows, axis=0), back.take(columns, axis=0))
        refilled: FloatArray = (fitted + (mean - start.mean).take(columns)) * per_unit
        return refilled

    # The tolerance cannot be finer than the floating-point spacing of a column's values.
    tolerance = max(
        tolerance, float(np.max(np.spacing(np.abs(start.mean)) * start.standardiser)) * 4
    )
    with SINGLE_THREADED_BLAS.held():
        filled, passes, converged = fixed_point(
            refill, np.zeros(len(cells)), tolerance, most_passes
        )
    table.ravel()[cells] = origin + filled * unit
    return Imputation(table, axes, passes, converged)


def choose_count(problem: Problem, seed: int = 0) -> int:
    """Choose the number of components that best predicts known cells when they are hidden."""
    random = np.random.default_rng(seed)
    n_rows, n_columns = problem.values.shape
    rows = np.sort(random.permutation(n_rows)[:SAMPLED_ROWS])
    columns = np.sort(random.permutation(n_columns)[:SAMPLED_COLUMNS])
    table = np.array(problem.values.read(rows, columns), dtype=np.float64)
    measured = np.sum(~np.isnan(table), axis=0) >= 3
    table, columns = table[:, measured], columns[measured]
    if table.size == 0:
        return 0
    weights = None if problem.weights is None else problem.weights[rows]
    column_weights = None if problem.column_weights is None else problem.column_weights[columns]
    sample = Problem(Dense(table), len(table), problem.scale, None, weights, column_weights)
    factor = _observed_moments(sample).factor

    rounds = int(np.clip(ENOUGH_HIDDEN_CELLS / (HIDDEN_SHARE * table.size), 1, MOST_ROUNDS))
    draws = np.where(np.isnan(table), np.nan, random.random(table.shape))
    # Keep one known cell of each column visible in every fold.
    draws[np.nanargmax(draws, axis=0), np.arange(table.shape[1])] = np.nan
    folds = [draws // HIDDEN_SHARE == fold for fold in range(rounds)]

    def error(count: int) -> float:
        squares = np.zeros(len(table))
        for hidden in filter(np.any, folds):
            masked = np.where(hidden, np.nan, table)
            incomplete = np.flatnonzero(np.isnan(masked).any(axis=1))
            guess = impute(
                replace(sample, values=Dense(masked)), incomplete, count, 1e-2, 30
            ).completed
            squares[incomplete] += np.nansum(((guess - table[incomplete]) * factor) ** 2, axis=1)
        return float(np.average(squares, weights=weights))

    errors: list[float] = []
    for count in range(min(MOST_COMPONENTS, len(table) - 2, table.shape[1] - 1) + 1):
        errors.append(error(count))
        if count - np.argmin(errors) >= 2:
            break
    return int(np.argmax(np.array(errors) <= 1.005 * min(errors)))


def _observed_moments(problem: Problem) -> Columns:
    """Compute the mean and standard deviation of the observed cells of each column."""
    n_rows, n_columns = problem.values.shape
    weights = np.ones(n_rows) if problem.weights is None else problem.weights
    blocks = row_blocks(problem.values.shape)
    known, mean, squares = np.zeros((3, n_columns))
    for rows in blocks:
        block = problem.values.read(rows)
        seen = ~np.isnan(block)
        known += weights[rows] @ seen
        mean += weights[rows] @ np.where(seen, block, 0)
    mean /= known
    offset = np.zeros(n_columns)
    for rows in blocks:
        centred = np.nan_to_num(problem.values.read(rows) - mean, copy=False)
        offset += weights[rows] @ centred / known
        squares += weights[rows] @ centred**2
    return problem.describe(mean + offset, (squares / known - offset**2) * n_rows, ALL)


def _solver(
    problem: Problem, incomplete: IndexArray, table: FloatArray, count: int
) -> Callable[[], Solution]:
    """Return a function that finds the leading axes from the current contents of `table`.

    `table` holds the incomplete rows, and the caller changes it in place between calls.
    """
    n_rows, n_columns = problem.values.shape
    if n_rows <= n_columns:
        patched = replace(problem, values=Patched(problem.values, incomplete, table), wanted=count)
        return lambda: solve(patched)

    def weights(rows: IndexArray) -> FloatArray | None:
        return None if problem.weights is None else problem.weights[rows]

    complete = np.delete(np.arange(n_rows), incomplete)
    settled, changing = (
        moments(subset(problem.values, complete), weights(complete)),
        weights(incomplete),
    )

    def leading() -> Solution:
        record = settled + moments(Dense(table), changing)
        columns = problem.describe(record.mean, record.scatter.diagonal(), ALL)
        dispersion = dispersion_from(record, columns.factor, problem.divisor)
        eigenvalues, vectors = falling_eigenpairs(dispersion)
        return Solution(columns, eigenvalues, vectors[:, :count])

    return leading


def _shrinkage(solution: Solution, n: int) -> FloatArray:
    """Return 1 - σ² / λ for each component, with σ² estimated from the discarded eigenvalues."""
    k, p = solution.loadings.shape[1], int(solution.columns.varies.sum())
    kept, rest = solution.eigenvalues[:k], solution.eigenvalues[k:].clip(0)
    noise = 0.0
    if len(rest) and p > k:
        noise = min(rest[0], n * p / min(p, n - 1) * rest.sum() / ((n - 1 - k) * (p - k)))
    return np.asarray((kept > noise) * (1 - noise / np.where(kept > noise, kept, 1)))
