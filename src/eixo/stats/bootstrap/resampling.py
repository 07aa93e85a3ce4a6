"""Draw rows with replacement, and centre, scale and decompose each draw afresh.

A row keeps its weight, and every row is equally likely to be drawn.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from eixo.arrays import AnyArray, FloatArray, subset
from eixo.messages.progress import Advance
from eixo.model.fit import Fit
from eixo.solvers.problem import Problem
from eixo.solvers.routes import fastest_route
from eixo.solvers.solve import solve
from eixo.solvers.threads import cut
from eixo.stats.observed import imputed_with, refilled

ROWS_AT_A_TIME = 256  # a power of two, and few enough for the counts to stay in the cache
# A resampled variance this small beside the variable's own is the rounding of a constant.
CONSTANT = 1e-12


@dataclass(frozen=True, eq=False)
class Resamples:
    """The first axis of each array is the draw. A component that a draw lacks is all zeros."""

    eigenvalues: FloatArray
    loadings: FloatArray
    variances: FloatArray


def by_products(
    fit: Fit, problem: Problem, draws: int, random: np.random.Generator, advance: Advance
) -> Resamples:
    """Few variables: all draws' sums at once, as counts of rows times the rows' products."""
    n_rows, p = problem.values.shape
    assert fit.center is not None
    per_std = np.divide(1, fit.std, out=np.zeros(p), where=fit.std > 0)
    blocks = cut(n_rows, ROWS_AT_A_TIME)
    sizes = np.array([rows.stop - rows.start for rows in blocks])
    left, right = np.triu_indices(p + 1)
    sums = np.zeros((draws, len(left) + 1))
    totals = random.multinomial(n_rows, sizes / n_rows, draws)
    for rows, size, drawn in zip(blocks, sizes.tolist(), totals.T, strict=True):
        # With a first variable of ones, the products hold the weight and the means as well.
        block = np.ones((p + 1, size))
        block[1:] = ((problem.values.read(rows) - fit.center) * per_std).T
        if problem.weights is not None:
            block *= np.sqrt(problem.weights[rows])
        products = np.empty((len(left) + 1, size))
        np.multiply(block[left], block[right], out=products[:-1])
        products[-1] = products[0] ** 2
        sums += _counts(random, drawn, size) @ products.T
        advance(draws * size / n_rows)

    raw = np.empty((draws, p + 1, p + 1))
    raw[:, left, right] = raw[:, right, left] = sums[:, :-1]
    weight, total = raw[:, :1, :1], raw[:, :1, 1:]
    matrices = raw[:, 1:, 1:] - total.mT * (total / weight)
    matrices /= weight - fit.ddof * sums[:, -1, None, None] / weight
    relative = matrices.diagonal(axis1=1, axis2=2)
    varies = relative > CONSTANT
    factor = varies * np.sqrt(fit.variances / np.where(varies & fit.scaled, relative, 1))
    matrices *= factor[:, :, None] * factor[:, None, :]
    eigenvalues, vectors = np.linalg.eigh(matrices)
    variances = matrices.diagonal(axis1=1, axis2=2)
    return Resamples(np.maximum(eigenvalues[:, ::-1], 0), vectors[:, :, ::-1], variances)


def by_solving(fit: Fit, problem: Problem, random: np.random.Generator) -> Resamples:
    """One draw of any table: a row drawn twice is a row of twice the weight."""
    n_rows, p = problem.values.shape
    assert isinstance(problem.wanted, int)
    counts = np.bincount(random.integers(n_rows, size=n_rows))
    rows, imputing = np.flatnonzero(counts), imputed_with(fit)
    times = counts[rows]
    if imputing is not None:  # its shrinkage goes by the number of rows, so spell them out
        rows, times = np.repeat(rows, times), np.ones(n_rows, dtype=np.intp)
    own = np.ones(len(rows)) if problem.weights is None else problem.weights[rows]
    weights = times * own
    divisor = float(weights.sum() - fit.ddof * (weights @ own) / weights.sum())
    drawn = replace(problem, values=subset(problem.values, rows), weights=weights, divisor=divisor)
    drawn = drawn if imputing is None else refilled(drawn, imputing)
    solution = solve(drawn, fastest_route(drawn))
    found = solution.loadings.shape[1]
    eigenvalues, loadings = np.zeros((1, problem.wanted)), np.zeros((1, p, problem.wanted))
    eigenvalues[0, :found], loadings[0, :, :found] = solution.eigenvalues[:found], solution.loadings
    return Resamples(eigenvalues, loadings, solution.columns.analysed_std[None] ** 2)


def _counts(random: np.random.Generator, drawn: AnyArray, size: int) -> FloatArray:
    """Draws × rows: how often each of `size` rows comes up, given each draw's total."""
    cells = np.repeat(np.arange(len(drawn)) * size, drawn)
    if size == ROWS_AT_A_TIME:
        # A power of two takes plain random bits, four rows to a word, with none rejected.
        bits = random.bit_generator.random_raw(len(cells) // 4 + 1).view(np.uint16)
        cells += bits[: len(cells)] & (size - 1)
    else:
        cells += random.integers(size, size=len(cells))
    return np.bincount(cells, minlength=len(drawn) * size).reshape(-1, size).astype(np.float64)
