"""Regularised iterative PCA, the method of Josse and Husson's `imputePCA`."""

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

TOLERANCE = 1e-9  # on the change of every filled cell in a pass, in standard deviations
MOST_PASSES = 2000

# Choosing a count: hide some known cells of a sample of the table, and see which predicts them.
HIDDEN_SHARE = 0.1
ENOUGH_HIDDEN_CELLS = 3000
MOST_ROUNDS = 8
SAMPLED_ROWS, SAMPLED_COLUMNS = 2000, 300
MOST_COMPONENTS = 15


@dataclass(frozen=True)
class Imputation:
    completed: FloatArray  # the incomplete rows, filled
    axes: FloatArray  # A, the loadings times √shrinkage: a filled cell of z is that of A Aᵀ z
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
    """Refill the gaps from `count` shrunken components, refit, and repeat until nothing moves."""
    n_rows, n_columns = problem.values.shape
    way_on = _("Fit on the complete rows, with {option}.", option=Option("missing", "complete"))
    require_memory(3 * len(incomplete) * n_columns + 8 * min(n_rows, n_columns) ** 2, way_on)
    table = np.array(problem.values.read(incomplete), dtype=np.float64, order="C")
    cells = np.flatnonzero(np.isnan(table))
    rows, columns = np.divmod(cells, n_columns)
    count = max(min(count, n_rows - 2, n_columns - 1), 0)

    # The cells are held in standard units about their starting values, the observed means.
    start = _observed_columns(problem)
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

    # A cell cannot settle more finely than its column is stored.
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
    """The number of components whose imputation best predicts cells that are known."""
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
    factor = _observed_columns(sample).factor

    rounds = int(np.clip(ENOUGH_HIDDEN_CELLS / (HIDDEN_SHARE * table.size), 1, MOST_ROUNDS))
    draws = np.where(np.isnan(table), np.nan, random.random(table.shape))
    draws[np.nanargmax(draws, axis=0), np.arange(table.shape[1])] = np.nan  # each keeps a cell
    folds = [draws // HIDDEN_SHARE == fold for fold in range(rounds)]

    def error(count: int) -> float:
        squares = np.zeros(len(table))
        for hidden in filter(np.any, folds):
            masked = np.where(hidden, np.nan, table)
            gappy = np.flatnonzero(np.isnan(masked).any(axis=1))
            guess = impute(replace(sample, values=Dense(masked)), gappy, count, 1e-2, 30).completed
            squares[gappy] += np.nansum(((guess - table[gappy]) * factor) ** 2, axis=1)
        return float(np.average(squares, weights=weights))

    errors: list[float] = []
    for count in range(min(MOST_COMPONENTS, len(table) - 2, table.shape[1] - 1) + 1):
        errors.append(error(count))
        if count - np.argmin(errors) >= 2:
            break
    return int(np.argmax(np.array(errors) <= 1.005 * min(errors)))


def _observed_columns(problem: Problem) -> Columns:
    """The mean and spread of each column's known cells."""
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
    """What gives the leading axes as `table`, the incomplete rows, now stands."""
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
    """1 - noise / λ, with the noise estimated from the other eigenvalues' degrees of freedom."""
    k, p = solution.loadings.shape[1], int(solution.columns.varies.sum())
    kept, rest = solution.eigenvalues[:k], solution.eigenvalues[k:].clip(0)
    noise = 0.0
    if len(rest) and p > k:
        noise = min(rest[0], n * p / min(p, n - 1) * rest.sum() / ((n - 1 - k) * (p - k)))
    return np.asarray((kept > noise) * (1 - noise / np.where(kept > noise, kept, 1)))
