"""Compute only the wanted eigenpairs, and check the accuracy of results from float32 products.

In the solvers, "single" means single precision, that is, float32.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from eixo.arrays import FloatArray
from eixo.solvers import costs
from eixo.solvers.conventions import count_with_ties
from eixo.solvers.krylov import SlowConvergenceError, Tolerance, leading_eigenpairs
from eixo.solvers.passes import row_blocks, thin_product
from eixo.solvers.problem import Columns, Problem, count_wanted, falling_eigenpairs
from eixo.solvers.threads import SINGLE_THREADED_BLAS
from eixo.solvers.tridiagonal import MOST_VECTORS, spectrum_and_vectors

SINGLE = Tolerance(value=1e-5, angle=1e-2)
SINGLE_ACCURACY = 1e-4
# Products in float32 move an eigenvalue by less than this share of the largest diagonal entry.
SINGLE_NOISE = 2e-6
# Below this share of the first, float32 cannot tell a weak component from none.
SINGLE_RANK = 1e-5
# Numbers between these limits can be squared and summed in float32 without overflow or underflow.
SINGLE_MAGNITUDES = 1e-9, 1e12


class RoughError(Exception):
    """A fast route cannot guarantee the accuracy of every wanted eigenvalue. Use a slower one."""


def counter(problem: Problem, total: float, found: FloatArray) -> Callable[[FloatArray], int]:
    """Return a function that counts the eigenvalues that are needed beyond those `found`."""

    def count(values: FloatArray) -> int:
        known = np.concatenate([found, values])
        if not isinstance(problem.wanted, float):
            return costs.likely_count(problem) - len(found)
        needed = count_wanted(problem.wanted, known, total) - len(found)
        if needed > len(values) >= 32:
            # The eigenvalues still missing are smaller than these, which bounds their number.
            lacking = problem.wanted * total - known.sum()
            needed += int(lacking / max(values[len(values) // 3], total * 1e-9))
        return needed

    return count


def needed_eigenpairs(matrix: FloatArray, problem: Problem) -> tuple[FloatArray, FloatArray]:
    """Find all the eigenpairs of a cross-product, or only those wanted if allowed and quicker."""
    if not problem.partial:
        return falling_eigenpairs(matrix)
    side = len(matrix)
    passes = costs.SOME_OF_EIGH * costs.eigh(side) / costs.matrix_pass(problem)
    if passes > 1.5 * costs.likely_passes(problem):
        with suppress(SlowConvergenceError), SINGLE_THREADED_BLAS.held():
            return leading_eigenpairs(
                partial(thin_product, matrix),
                side,
                counter(problem, float(matrix.trace()), np.empty(0)),
                Tolerance(1e-12, angle=1e-10),
                width=costs.block_width(problem),
                most_passes=passes / 2,
            )
    if costs.likely_count(problem) > MOST_VECTORS * side:
        return falling_eigenpairs(matrix)
    total = float(matrix.trace())
    return spectrum_and_vectors(
        matrix, lambda values: count_with_ties(values, count_wanted(problem.wanted, values, total))
    )


def count_trusted(
    problem: Problem, columns: Columns, eigenvalues: FloatArray, diagonal: float, floor: float = 0
) -> int:
    """Count the eigenvalues that meet the accuracy promise.

    In float32, the error is relative to the larger of the eigenvalue and `floor` times the first.
    """
    trusted = columns.trusted(eigenvalues)
    if not problem.single:
        return trusted
    allowed = SINGLE_ACCURACY * np.maximum(eigenvalues, floor * eigenvalues[0])
    sound = (allowed >= SINGLE_NOISE * diagonal) & (eigenvalues > SINGLE_RANK * eigenvalues[0])
    return min(trusted, int(sound.sum()))


def require_single_range(problem: Problem, columns: Columns) -> None:
    """Raise `RoughError` if a column's squares would overflow or underflow in float32.

    An underflow would make a variable with small values look constant.
    """
    if not problem.single:
        return
    magnitude, (smallest, largest) = np.abs(columns.mean) + columns.std, SINGLE_MAGNITUDES
    if ((magnitude > largest) | ((magnitude > 0) & (magnitude < smallest))).any():
        raise RoughError
    blank = np.flatnonzero(magnitude == 0)
    if problem.scale and len(blank):
        blocks = row_blocks((problem.values.shape[0], len(blank)))
        if any(problem.values.read(rows, blank).any() for rows in blocks):
            raise RoughError
