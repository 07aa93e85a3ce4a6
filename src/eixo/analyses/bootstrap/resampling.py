"""Draw rows with replacement, and centre, scale and decompose each draw afresh.

A row keeps its weight, and every row is equally likely to be drawn. `blocks`, where given, says
which rows are drawn together.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from eixo.arrays import AnyArray, FloatArray, IndexArray, subset
from eixo.messages import _
from eixo.messages.progress import Advance
from eixo.model.fit import Fit
from eixo.solvers.maximum_likelihood import expected_moments
from eixo.solvers.problem import Problem
from eixo.solvers.routes import fastest_route
from eixo.solvers.solve import solve
from eixo.solvers.threads import cut

ROWS_AT_A_TIME = 256  # a power of two, and few enough for the counts to stay in the cache
# Below this share of its variance in the table, a variable is constant in a draw, up to rounding.
CONSTANT = 1e-12


@dataclass(frozen=True, eq=False)
class Resamples:
    """The PCAs of several draws, along the first axis. A component that a draw lacks is zero."""

    eigenvalues: FloatArray
    loadings: FloatArray
    variances: FloatArray


def by_products(
    fit: Fit,
    problem: Problem,
    draws: int,
    random: np.random.Generator,
    advance: Advance,
    blocks: IndexArray | None = None,
) -> Resamples:
    """Decompose many draws at once, from each row's products and how often it is drawn.

    This is the quick way for a table of few variables.
    """
    n_rows, p = problem.values.shape
    center, std = fit.require_center(_("the bootstrap")), fit.standardisation.std
    per_std = np.divide(1, std, out=np.zeros(p), where=std > 0)
    left, right = np.triu_indices(p + 1)
    sums = np.zeros((draws, len(left) + 1))
    for rows, counts in _counts_by_part(random, draws, n_rows, blocks):
        size = counts.shape[1]
        # With a first variable of ones, the products hold the weight and the means as well.
        block = np.ones((p + 1, size))
        block[1:] = ((problem.values.read(rows) - center) * per_std).T
        if problem.weights is not None:
            block *= np.sqrt(problem.weights[rows])
        products = np.empty((len(left) + 1, size))
        np.multiply(block[left], block[right], out=products[:-1])
        products[-1] = products[0] ** 2
        sums += counts @ products.T
        advance(draws * size / n_rows)

    raw = np.empty((draws, p + 1, p + 1))
    raw[:, left, right] = raw[:, right, left] = sums[:, :-1]
    weight, total = raw[:, :1, :1], raw[:, :1, 1:]
    matrices = raw[:, 1:, 1:] - total.mT * (total / weight)
    matrices /= weight - fit.decomposition.ddof * sums[:, -1, None, None] / weight
    return _decomposed(fit, matrices)


class WithGaps:
    """Resamples of a table with missing cells, each estimated from its measured cells alone.

    The filled cells lie on the components, so their eigenvalues would be too large in every draw.
    """

    def __init__(self, fit: Fit, problem: Problem) -> None:
        center, n_rows = fit.require_center(_("the bootstrap")), problem.values.shape[0]
        self._fit, self._tolerance = fit, 0.01 / np.sqrt(n_rows)
        std = fit.standardisation.std
        self._table = (problem.values.read() - center) / np.where(std > 0, std, np.inf)
        self._weights = np.ones(n_rows) if problem.weights is None else problem.weights
        self._unbiasing = self._weights.sum() / problem.divisor
        self._moments = expected_moments(self._table, self._weights, self._tolerance / 10)
        self.whole = _decomposed(fit, self._moments[None, :-1] * self._unbiasing)

    def draw(self, random: np.random.Generator, blocks: IndexArray | None) -> Resamples:
        rows, times = drawn_rows(random, len(self._table), blocks)
        weights = self._weights[rows] * times
        moments = expected_moments(self._table[rows], weights, self._tolerance, self._moments)
        return _decomposed(self._fit, moments[None, :-1] * self._unbiasing)


def _decomposed(fit: Fit, matrices: FloatArray) -> Resamples:
    """Find the draws' eigenpairs from their covariance matrices of the standardised variables."""
    relative = matrices.diagonal(axis1=1, axis2=2)
    varies = relative > CONSTANT
    factor = varies * np.sqrt(
        fit.variances / np.where(varies & fit.standardisation.scaled, relative, 1)
    )
    matrices = matrices * factor[:, :, None] * factor[:, None, :]
    eigenvalues, vectors = np.linalg.eigh(matrices)
    variances = matrices.diagonal(axis1=1, axis2=2)
    return Resamples(np.maximum(eigenvalues[:, ::-1], 0), vectors[:, :, ::-1], variances)


def by_solving(
    fit: Fit, problem: Problem, random: np.random.Generator, blocks: IndexArray | None = None
) -> Resamples:
    """Decompose one draw of any table. A row that is drawn twice gets twice the weight."""
    n_rows, p = problem.values.shape
    assert isinstance(problem.wanted, int)
    rows, times = drawn_rows(random, n_rows, blocks)
    own = np.ones(len(rows)) if problem.weights is None else problem.weights[rows]
    weights = times * own
    divisor = float(weights.sum() - fit.decomposition.ddof * (weights @ own) / weights.sum())
    drawn = replace(problem, values=subset(problem.values, rows), weights=weights, divisor=divisor)
    solution = solve(drawn, fastest_route(drawn))
    found = solution.loadings.shape[1]
    eigenvalues, loadings = np.zeros((1, problem.wanted)), np.zeros((1, p, problem.wanted))
    eigenvalues[0, :found], loadings[0, :, :found] = solution.eigenvalues[:found], solution.loadings
    return Resamples(eigenvalues, loadings, solution.columns.analysed_std[None] ** 2)


def drawn_rows(
    random: np.random.Generator, n_rows: int, blocks: IndexArray | None
) -> tuple[IndexArray, IndexArray]:
    """Return the distinct rows of one draw, and how often each was drawn."""
    n_units = n_rows if blocks is None else int(blocks.max()) + 1
    counts = np.bincount(random.integers(n_units, size=n_units), minlength=n_units)
    counts = counts if blocks is None else counts[blocks]
    return np.flatnonzero(counts), counts[counts > 0]


def _counts_by_part(
    random: np.random.Generator, draws: int, n_rows: int, blocks: IndexArray | None
) -> Iterator[tuple[slice, FloatArray]]:
    """Yield some rows at a time, with how often each of them is in each draw."""
    parts = cut(n_rows, ROWS_AT_A_TIME)
    if blocks is not None:
        n_blocks = int(blocks.max()) + 1
        counts = _counts(random, np.full(draws, n_blocks), n_blocks)
        return ((rows, counts[:, blocks[rows]]) for rows in parts)
    sizes = np.array([rows.stop - rows.start for rows in parts])
    totals = random.multinomial(n_rows, sizes / n_rows, draws).T
    return zip(parts, map(partial(_counts, random), totals, sizes.tolist()), strict=True)


def _counts(random: np.random.Generator, drawn: AnyArray, size: int) -> FloatArray:
    """Draw how often each of `size` rows occurs, given each draw's total, as draws × rows."""
    cells = np.repeat(np.arange(len(drawn)) * size, drawn)
    if size == ROWS_AT_A_TIME:
        # With a power of two of rows, each random 64-bit word gives four rows directly.
        bits = random.bit_generator.random_raw(len(cells) // 4 + 1).view(np.uint16)
        cells += bits[: len(cells)] & (size - 1)
    else:
        cells += random.integers(size, size=len(cells))
    return np.bincount(cells, minlength=len(drawn) * size).reshape(-1, size).astype(np.float64)
