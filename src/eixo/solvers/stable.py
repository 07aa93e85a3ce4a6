"""Eigenpairs from a square root of the correlation matrix, which squares no condition number."""

import numpy as np

from eixo.arrays import ALL, EPSILON, NOTHING, FloatArray
from eixo.devices import HOST, Host
from eixo.memory import require_memory
from eixo.messages import EixoError, Option, _
from eixo.solvers.passes import Shifter, column_squares
from eixo.solvers.problem import Columns, NotFiniteError, Problem, Solution

# A direction of the standardised table this much thinner than the first is an exact dependency.
RANK_TOLERANCE = 1e-8
# One this much thinner may be no more than the rounding of our own arithmetic.
ARITHMETIC_SHARE = 1e-13
# A plain SVD holds singular values to ε·σ₁, which is enough down to this share of σ₁.
PLAIN_SVD_SHARE = 1e-6


def by_svd(problem: Problem) -> Solution:
    """The SVD of a standardised copy of the whole table."""
    n_rows, n_columns = problem.values.shape
    way_on = _(
        "The weakest components need a copy of the table: keep fewer, with {option}.",
        option=Option("n_components"),
    )
    require_memory(4 * n_rows * n_columns, way_on)
    table, mean, squares = centre(problem, ALL, Shifter())
    columns = problem.describe(mean, squares, ALL)
    table *= columns.standardiser / np.sqrt(problem.divisor)
    return from_root(table, columns)


def centre(
    problem: Problem, part: slice, shift: Shifter, device: Host = HOST
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Some columns, centred and with rows times √weight; their means; their sums of squares."""
    block = device.read(problem.values, ALL, part)
    weights = np.ones(block.shape[0]) if problem.weights is None else problem.weights
    shares = device.put(weights / weights.sum(), shift.dtype)
    # Two steps, since a large mean is itself rounded too coarsely to centre a small spread.
    origin = device.put(block[int(weights.argmax()), :], shift.dtype)
    with np.errstate(all="ignore"):
        centred = shift(block, origin)
        offset = shares @ centred
        mean = device.fetch(origin).astype(np.float64) + device.fetch(offset)
        if not np.isfinite(mean).all():
            raise NotFiniteError
        centred -= offset
        if problem.weights is not None:
            centred *= device.put(np.sqrt(weights)[:, None], shift.dtype)
        return centred, mean, column_squares(centred, device)


def from_root(root: FloatArray, columns: Columns) -> Solution:
    """Solve from any F with FᵀF = R. The rank is that of F, so units have no say in it."""
    varies = columns.varies
    axes, singular, _left = np.linalg.svd(root.T, full_matrices=False)
    rounding = (columns.rounding * columns.standardiser) ** 2
    noise = np.sqrt(np.einsum("j,jk,jk->k", rounding, axes, axes))
    real = singular > np.maximum(ARITHMETIC_SHARE * singular[0], noise)
    axes, singular = (axes, singular) if real.all() else (axes[:, real], singular[real])
    axes[~varies] = 0
    rank = int(np.sum(singular > RANK_TOLERANCE * singular[:1]))
    unexplained = 1 - np.einsum("jk,jk->j", axes[:, :rank], axes[:, :rank])

    std = columns.analysed_std
    if rank and not np.allclose(std[varies], 1, rtol=1e-14, atol=0):
        # In other units the directions mix, so those past the rank still bear on the last ones.
        spread = axes[varies] * singular
        axes[varies], singular = _graded_svd(spread, std[varies], rank)
        if rank < len(singular):  # one of large variables can even come before a small variable
            weakest = _graded_svd(spread[:, :rank], std[varies], rank)[1][-1]
            rank = int(np.sum(singular > weakest / 2))

    dependent = NOTHING
    if rank < varies.sum() <= len(root):
        dependent = np.flatnonzero(varies & (unexplained > 1e-10))
    return Solution(columns, singular[:rank] ** 2, axes[:, :rank], dependent=dependent)


def _graded_svd(matrix: FloatArray, sizes: FloatArray, count: int) -> tuple[FloatArray, FloatArray]:
    """Left vectors and singular values of diag(sizes) @ matrix, however unlike the sizes."""
    vectors, singular, _right = np.linalg.svd(matrix * sizes[:, None], full_matrices=False)
    if singular[count - 1] > PLAIN_SVD_SHARE * singular[0]:
        return vectors, singular
    from scipy.linalg.lapack import dgejsv

    # In triangular form a large row that repeats larger ones ends in pure rounding. Clear it, or
    # its size would pass it off as a small variable's variance.
    order = np.argsort(-sizes)
    triangle = np.asarray(np.linalg.qr(matrix[order].T, mode="r")).T
    triangle[np.abs(triangle) < 64 * EPSILON] = 0
    # Jacobi's method with full pivoting finds small singular values to high relative accuracy.
    singular, vectors[order], _right, work, _counts, failed = dgejsv(
        triangle * sizes[order, None], joba=2, jobu=0, jobv=0, jobr=0, jobp=0
    )
    if failed:
        raise EixoError(
            _(
                "The units of the variables differ too much to solve exactly. Use {option}.",
                option=Option("scale", True),
            )
        )
    return vectors, singular * (work[0] / work[1])
