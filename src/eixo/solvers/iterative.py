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
from eixo.solvers.room import require_room_to_iterate
from eixo.solvers.stable import RANK_TOLERANCE
from eixo.solvers.threads import SINGLE_THREADED_BLAS

# With the strong components taken out, products hold the others as an SVD does: down to here.
DEFLATED_SHARE = 1e-12
# Enough to tell whether two loadings of opposite sign are tied.
SIGN_TOLERANCE = Tolerance(EXACT.value, angle=1e-9)


def by_krylov(problem: Problem, most_passes: float = MOST_PASSES) -> Solution:
    """Raises `SlowConvergenceError` or `RoughError` rather than give a doubtful eigenvalue."""
    require_room_to_iterate(problem)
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
        if len(values) and (problem.single or total - values.sum() <= _floor(operator, values)):
            if problem.single or not _is_all_there_is(operator, values, vectors):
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
        vectors = np.hstack([vectors, _outside(vectors, axes[:, :trusted])])

    count = count_with_ties(values, count)
    loadings = operator.loadings(values[:count], vectors[:, :count])
    return Solution(columns, values[:rank], loadings, complete=len(values) >= rank)


def _count_trusted(operator: CrossProduct, found: FloatArray, more: FloatArray) -> int:
    problem, columns = operator.problem, operator.tiles.columns
    if len(found) == 0:
        # In float32, taking the means off the products leaves noise in proportion to the first.
        return count_trusted(problem, columns, more, max(more[0] / 100, 0))
    return min(columns.trusted(more), int(np.sum(more > _floor(operator, found))))


def _floor(operator: CrossProduct, found: FloatArray) -> float:
    means = np.abs(operator.tiles.offset * operator.tiles.columns.factor)
    return float(DEFLATED_SHARE * max(found[0], means.max() ** 2))


def _is_all_there_is(operator: CrossProduct, values: FloatArray, vectors: FloatArray) -> bool:
    """Whether what is left lies well under the rank's tolerance, in whichever units."""
    probes = np.random.default_rng(0).standard_normal((operator.dimension, 8))
    left = np.sum(probes * deflated(operator, vectors)(probes)) / 8
    std = operator.tiles.columns.analysed_std[operator.tiles.columns.varies]
    return bool(abs(left) < values[0] * (RANK_TOLERANCE * std.min() / std.max()) ** 2 / 100)


def deflated(operator: Operator, axes: FloatArray) -> Operator:
    """The operator on what is left once some orthonormal `axes` are taken out."""
    if axes.shape[1] == 0:
        return operator
    return lambda vectors: _outside(axes, operator(_outside(axes, vectors)))


def _outside(axes: FloatArray, vectors: FloatArray) -> FloatArray:
    return vectors - axes @ (axes.T @ vectors)
