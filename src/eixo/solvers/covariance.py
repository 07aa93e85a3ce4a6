"""Tall tables: the eigenpairs of the p × p cross-product."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from eixo.arrays import ALL, Blocks, FloatArray, Selection
from eixo.solvers.leading import RoughError, count_trusted, needed_eigenpairs, require_single_range
from eixo.solvers.moments import Moments, moments
from eixo.solvers.problem import Columns, Problem, Solution, count_wanted, falling_eigenpairs
from eixo.solvers.room import require_room_to_form
from eixo.solvers.stable import from_root

# Given a centre and axes, the moments of (table - centre) @ axes.
SecondPass = Callable[[FloatArray, FloatArray], Moments]


def by_covariance(problem: Problem) -> Solution:
    """One pass over the data, and a second only if squaring lost the weakest components."""
    require_room_to_form(problem)
    return from_moments(problem, moments(problem.values, problem.weights, problem.dtype))


def from_moments(
    problem: Problem, record: Moments, second_pass: SecondPass | None = None
) -> Solution:
    """With a `second_pass` of the caller's own, `problem.values` is never read."""
    columns = problem.describe(record.mean, record.scatter.diagonal(), ALL)
    require_single_range(problem, columns)
    varies = columns.varies
    dispersion = dispersion_from(record, columns.factor, problem.divisor)
    if not varies.any():
        return Solution(columns, np.empty(0), np.empty((len(varies), 0)), dispersion)
    if problem.partial or problem.single:
        if (quick := _by_short_cuts(problem, columns, dispersion)) is not None:
            return quick
        if problem.single:
            raise RoughError
    eigenvalues, vectors = _eigenpairs_of_varying(dispersion, columns)
    if columns.trusted(eigenvalues) == len(eigenvalues):
        return Solution(columns, eigenvalues, vectors, dispersion)

    # Either the units differ wildly, which standardising cures, or columns are nearly dependent.
    standardised = replace(columns, factor=columns.standardiser)
    if not np.array_equal(standardised.factor, columns.factor):
        correlation = dispersion_from(record, standardised.factor, problem.divisor)
        eigenvalues, vectors = _eigenpairs_of_varying(correlation, columns)
    if standardised.trusted(eigenvalues) == len(eigenvalues):
        root = np.sqrt(eigenvalues)[:, None] * vectors.T
    else:
        root = _root_by_second_pass(problem, columns, vectors, second_pass)
    return replace(from_root(root, columns), dispersion=dispersion)


def _by_short_cuts(problem: Problem, columns: Columns, dispersion: FloatArray) -> Solution | None:
    eigenvalues, vectors = needed_eigenpairs(dispersion, problem)
    trusted = count_trusted(problem, columns, eigenvalues, dispersion.diagonal().max(), floor=1e-3)
    complete = trusted == columns.varies.sum()
    if not complete and trusted < count_wanted(problem.wanted, eigenvalues, dispersion.trace()):
        return None
    loadings = vectors[:, :trusted] * columns.varies[:, None]
    return Solution(columns, eigenvalues[:trusted], loadings, dispersion, bool(complete))


def dispersion_from(record: Moments, factor: FloatArray, divisor: float) -> FloatArray:
    """The covariance matrix of the columns times `factor`: scaling it spares scaling the table."""
    dispersion = np.outer(factor, factor)
    dispersion *= record.scatter
    dispersion /= divisor
    return dispersion


def _eigenpairs_of_varying(matrix: FloatArray, columns: Columns) -> tuple[FloatArray, FloatArray]:
    varies = columns.varies
    if varies.all():
        return falling_eigenpairs(matrix)
    vectors = np.zeros((len(varies), varies.sum()))
    eigenvalues, vectors[varies] = falling_eigenpairs(matrix[np.ix_(varies, varies)])
    return eigenvalues, vectors


def _root_by_second_pass(
    problem: Problem, columns: Columns, axes: FloatArray, second_pass: SecondPass | None
) -> FloatArray:
    """F with FᵀF = R, as accurate as a QR factorisation of the table at a fraction of its cost.

    Along rough axes the weak directions are columns of their own, so their cross-products are no
    longer drowned by the strong ones. It is the reason why Cholesky QR, done twice, is stable.
    """
    turn = columns.standardiser[:, None] * axes
    if second_pass is None:
        record = moments(Rotated(problem.values, columns.mean, turn), problem.weights)
    else:
        record = second_pass(columns.mean, turn)
    covariance = record.scatter / problem.divisor
    std = np.sqrt(np.maximum(covariance.diagonal(), np.finfo(float).tiny))
    eigenvalues, vectors = falling_eigenpairs(covariance / std / std[:, None])
    root: FloatArray = (np.sqrt(np.maximum(eigenvalues, 0))[:, None] * vectors.T * std) @ axes.T
    return root


@dataclass(frozen=True)
class Rotated:
    """(values - center) @ axes, a block at a time."""

    values: Blocks
    center: FloatArray
    axes: FloatArray

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape[0], self.axes.shape[1]

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> FloatArray:
        block: FloatArray = (self.values.read(rows) - self.center) @ self.axes[:, columns]
        return block
