"""Find a few components of a large table by a Krylov method, without forming a cross-product."""

from dataclasses import replace

import numpy as np

from eixo.arrays import FloatArray
from eixo.solvers import costs
from eixo.solvers.conventions import count_with_ties, has_doubtful_sign
from eixo.solvers.krylov import EXACT, MOST_PASSES, Operator, Tolerance, leading_eigenpairs
from eixo.solvers.leading import SINGLE, RoughError, count_trusted, counter, require_single_range
from eixo.solvers.memory_checks import require_memory_for_krylov
from eixo.solvers.operators import CrossProduct
from eixo.solvers.problem import Problem, Solution, count_wanted
from eixo.solvers.stable import RANK_TOLERANCE
from eixo.solvers.threads import SINGLE_THREADED_BLAS

# After deflation, eigenvalues are accurate down to this share of the first, as in an SVD.
DEFLATED_SHARE = 1e-12
# This tolerance is tight enough to tell whether two loadings of opposite sign are tied.
SIGN_TOLERANCE = Tolerance(EXACT.value, angle=1e-9)


def by_krylov(problem: Problem, most_passes: float = MOST_PASSES) -> Solution:
    """Solve by block Lanczos. Raise `SlowConvergenceError` or `RoughError` if that fails."""
    require_memory_for_krylov(problem)
    with SINGLE_THREADED_BLAS.held():
        operator = CrossProduct.of(problem)
        require_single_range(problem, operator.tiles.columns)
        solution = _solve(operator, SINGLE if problem.single else EXACT, most_passes)
        if not problem.single and has_doubtful_sign(solution.loadings, EXACT.angle):
            return _solve(operator, SIGN_TOLERANCE, 2 * most_passes)
        return solution


def _solve(operator: CrossProduct, tolerance: Tolerance, most_passes: float) -> Solution:
    problem, columns = operator.problem, operator.tiles.columns
    rank = min(problem.values.shape[0] - 1, int(columns.varies.sum()))
    total = columns.total_variance
    if not isinstance(problem.wanted, float):
        problem = replace(problem, wanted=min(problem.wanted or rank, rank))

    # If the eigenvalues span many orders of magnitude, each round finds the largest that remain and
    # deflates them.
    values, vectors = np.empty(0), np.empty((operator.dimension, 0))
    while len(values) < (count := min(count_wanted(problem.wanted, values, total), rank)):
        if len(values) and (problem.single or total - values.sum() <= _floor(operator, values)):
            if problem.single or not _is_remainder_negligible(operator, values, vectors):
                raise RoughError
            rank = len(values)
            continue
        more, axes = leading_eigenpairs(
            deflated(operator, vectors),
            operator.dimension,
            counter(problem, total, values),
            tolerance,
            width=costs.block_width(problem),
            most_passes=most_passes,
        )
        trusted = _count_trusted(operator, values, more)
        if trusted == 0:
            raise RoughError
        values = np.concatenate([values, more[:trusted]])
        vectors = np.hstack([vectors, _project_out(vectors, axes[:, :trusted])])

    count = count_with_ties(values, count)
    loadings = operator.loadings(values[:count], vectors[:, :count])
    return Solution(columns, values[:rank], loadings, complete=len(values) >= rank)


def _count_trusted(operator: CrossProduct, found: FloatArray, more: FloatArray) -> int:
    problem, columns = operator.problem, operator.tiles.columns
    if len(found) == 0:
        # In float32, subtracting the means from the products adds an error proportional to λ₁.
        return count_trusted(problem, columns, more, max(more[0] / 100, 0))
    return min(columns.trusted(more), int(np.sum(more > _floor(operator, found))))


def _floor(operator: CrossProduct, found: FloatArray) -> float:
    """Return the smallest eigenvalue that is still accurate after those `found` are deflated."""
    means = np.abs(operator.tiles.offset * operator.tiles.columns.factor)
    return float(DEFLATED_SHARE * max(found[0], means.max() ** 2))


def _is_remainder_negligible(
    operator: CrossProduct, values: FloatArray, vectors: FloatArray
) -> bool:
    """Tell whether the variance left after deflation is far below the rank tolerance.

    That variance is a trace, which is estimated from random probe vectors.
    """
    probes = np.random.default_rng(0).standard_normal((operator.dimension, 8))
    left = np.sum(probes * deflated(operator, vectors)(probes)) / 8
    std = operator.tiles.columns.analysed_std[operator.tiles.columns.varies]
    return bool(abs(left) < values[0] * (RANK_TOLERANCE * std.min() / std.max()) ** 2 / 100)


def deflated(operator: Operator, axes: FloatArray) -> Operator:
    """Restrict the operator to the orthogonal complement of some orthonormal `axes`."""
    if axes.shape[1] == 0:
        return operator
    return lambda vectors: _project_out(axes, operator(_project_out(axes, vectors)))


def _project_out(axes: FloatArray, vectors: FloatArray) -> FloatArray:
    return vectors - axes @ (axes.T @ vectors)
