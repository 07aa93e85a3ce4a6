"""Solve a tall table by the eigendecomposition of its p × p covariance matrix."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from eixo.arrays import ALL, Blocks, FloatArray, Selection
from eixo.solvers.leading import RoughError, count_trusted, needed_eigenpairs, require_single_range
from eixo.solvers.memory_checks import require_room_to_form
from eixo.solvers.moments import Moments, moments
from eixo.solvers.problem import Columns, Problem, Solution, count_wanted, falling_eigenpairs
from eixo.solvers.stable import from_root

# This function takes a centre and axes, and returns the moments of (table - centre) @ axes.
SecondPass = Callable[[FloatArray, FloatArray], Moments]


def by_covariance(problem: Problem) -> Solution:
    """Solve in one pass, or in two if rounding in the cross-product hides weak components."""
    require_room_to_form(problem)
    return from_moments(problem, moments(problem.values, problem.weights, problem.dtype))


def from_moments(
    problem: Problem, record: Moments, second_pass: SecondPass | None = None
) -> Solution:
    """Solve from the means and cross-products of the columns.

    If the caller gives a `second_pass`, `problem.values` is never read.
    """
    columns = problem.describe(record.mean, record.scatter.diagonal(), ALL)
    require_single_range(problem, columns)
    varies = columns.varies
    dispersion = dispersion_from(record, columns.factor, problem.divisor)
    if not varies.any():
        return Solution(columns, np.empty(0), np.empty((len(varies), 0)), dispersion)
    if problem.partial or problem.single:
        if (quick := _partial_or_float32_solution(problem, columns, dispersion)) is not None:
            return quick
        if problem.single:
            raise RoughError
    eigenvalues, vectors = _eigenpairs_of_varying(dispersion, columns)
    if columns.trusted(eigenvalues) == len(eigenvalues):
        return Solution(columns, eigenvalues, vectors, dispersion)

    # The smallest eigenvalues are not accurate. Either the units differ widely, which standardising
    # cures, or some columns are nearly collinear, which needs a second pass.
    standardised = replace(columns, factor=columns.standardiser)
    if not np.array_equal(standardised.factor, columns.factor):
        correlation = dispersion_from(record, standardised.factor, problem.divisor)
        eigenvalues, vectors = _eigenpairs_of_varying(correlation, columns)
    if standardised.trusted(eigenvalues) == len(eigenvalues):
        root = np.sqrt(eigenvalues)[:, None] * vectors.T
    else:
        root = _root_by_second_pass(problem, columns, vectors, second_pass)
    return replace(from_root(root, columns), dispersion=dispersion)


def _partial_or_float32_solution(
    problem: Problem, columns: Columns, dispersion: FloatArray
) -> Solution | None:
    """Solve for the wanted components, or return None if one of them is not accurate enough."""
    eigenvalues, vectors = needed_eigenpairs(dispersion, problem)
    trusted = count_trusted(problem, columns, eigenvalues, dispersion.diagonal().max(), floor=1e-3)
    complete = trusted == columns.varies.sum()
    if not complete and trusted < count_wanted(problem.wanted, eigenvalues, dispersion.trace()):
        return None
    loadings = vectors[:, :trusted] * columns.varies[:, None]
    return Solution(columns, eigenvalues[:trusted], loadings, dispersion, bool(complete))


def dispersion_from(record: Moments, factor: FloatArray, divisor: float) -> FloatArray:
    """Return the covariance matrix of the columns after each is multiplied by its `factor`."""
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
    """Return F such that FᵀF is the correlation matrix, as accurately as QR would.

    The table is rotated onto its approximate eigenvectors. Each weak direction is then a column of
    its own, so rounding errors from the strong ones do not hide it. CholeskyQR2 is stable for the
    same reason (Yamamoto, Nakatsukasa, Yanagisawa and Fukaya, 2015, ETNA 44).
    """
    transform = columns.standardiser[:, None] * axes
    if second_pass is None:
        record = moments(Rotated(problem.values, columns.mean, transform), problem.weights)
    else:
        record = second_pass(columns.mean, transform)
    covariance = record.scatter / problem.divisor
    std = np.sqrt(np.maximum(covariance.diagonal(), np.finfo(float).tiny))
    eigenvalues, vectors = falling_eigenpairs(covariance / std / std[:, None])
    root: FloatArray = (np.sqrt(np.maximum(eigenvalues, 0))[:, None] * vectors.T * std) @ axes.T
    return root


@dataclass(frozen=True)
class Rotated:
    """The table (values - center) @ axes, which is computed one block at a time."""

    values: Blocks
    center: FloatArray
    axes: FloatArray

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape[0], self.axes.shape[1]

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> FloatArray:
        block: FloatArray = (self.values.read(rows) - self.center) @ self.axes[:, columns]
        return block
