"""A few components of a large table, from its products with a few vectors at a time."""

from dataclasses import replace

import numpy as np

from eixo.arrays import FloatArray
from eixo.solvers import costs
from eixo.solvers.conventions import count_with_ties, has_doubtful_sign
from eixo.solvers.krylov import EXACT, MOST_PASSES, Operator, Tolerance, leading_eigenpairs
from eixo.solvers.leading import SINGLE, RoughError, count_trusted, counter, require_single_range
from eixo.solvers.operators import CrossProduct
from eixo.solvers.problem import Problem, Solution, count_wanted
from eixo.solvers.threads import SINGLE_THREADED_BLAS

# With the strong components taken out, products hold the others as an SVD does: down to here.
DEFLATED_SHARE = 1e-12
# Enough to tell whether two loadings of opposite sign are tied.
SIGN_TOLERANCE = Tolerance(EXACT.value, angle=1e-9)


def by_krylov(problem: Problem, most_passes: float = MOST_PASSES) -> Solution:
    """Raises `SlowConvergenceError` or `RoughError` rather than give a doubtful eigenvalue."""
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

    # Where one variable's unit dwarfs the others', each round finds those of one magnitude.
    values, vectors = np.empty(0), np.empty((operator.dimension, 0))
    while len(values) < (count := min(count_wanted(problem.wanted, values, total), rank)):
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
        vectors = np.hstack([vectors, axes[:, :trusted]])

    count = count_with_ties(values, count)
    loadings = operator.loadings(values[:count], vectors[:, :count])
    return Solution(columns, values[:rank], loadings, complete=len(values) >= rank)


def _count_trusted(operator: CrossProduct, found: FloatArray, more: FloatArray) -> int:
    problem, columns = operator.problem, operator.tiles.columns
    if len(found) == 0:
        # In float32, taking the means off the products leaves noise in proportion to the first.
        return count_trusted(problem, columns, more, max(more[0] / 100, 0))
    reach = max(found[0], np.max(np.abs(operator.tiles.offset * columns.factor)) ** 2)
    return (
        0
        if problem.single
        else min(columns.trusted(more), int(np.sum(more > DEFLATED_SHARE * reach)))
    )


def deflated(operator: Operator, axes: FloatArray) -> Operator:
    """The operator on what is left once some orthonormal `axes` are taken out."""

    def outside(vectors: FloatArray) -> FloatArray:
        return vectors - axes @ (axes.T @ vectors)

    return (lambda vectors: outside(operator(outside(vectors)))) if axes.shape[1] else operator
