"""Solve by the SVD of a square root of the correlation matrix, such as the standardised table.

Unlike a cross-product, this does not square the condition number, so small eigenvalues stay
accurate.
"""

import numpy as np

from eixo.arrays import ALL, EPSILON, NOTHING, FloatArray
from eixo.devices import HOST, Host
from eixo.memory import require_memory
from eixo.messages import EixoError, Option, _
from eixo.solvers.passes import Shifter, column_squares
from eixo.solvers.problem import Columns, NotFiniteError, Problem, Solution

# In the standardised table, a singular value below this share of the first means exact
# collinearity.
RANK_TOLERANCE = 1e-8
# A singular value below this share of the first may be only rounding error.
ARITHMETIC_SHARE = 1e-13
# A plain SVD holds singular values to ε·σ₁, which is enough down to this share of σ₁.
PLAIN_SVD_SHARE = 1e-6


def by_svd(problem: Problem) -> Solution:
    """Solve by the SVD of a standardised copy of the whole table."""
    n_rows, n_columns = problem.values.shape
    advice = _(
        "The weakest components need a copy of the table: keep fewer, with {option}.",
        option=Option("n_components"),
    )
    require_memory(4 * n_rows * n_columns, advice)
    table, mean, squares = centre(problem, ALL, Shifter())
    columns = problem.describe(mean, squares, ALL)
    table *= columns.standardiser / np.sqrt(problem.divisor)
    return from_root(table, columns)


def centre(
    problem: Problem, part: slice, shift: Shifter, device: Host = HOST
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return some columns centred and times √weight, with their means and sums of squares."""
    block = device.read(problem.values, ALL, part)
    weights = np.ones(block.shape[0]) if problem.weights is None else problem.weights
    shares = device.put(weights / weights.sum(), shift.dtype)
    # Centre in two steps, because the rounding error of a large mean can exceed a small spread.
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
    """Solve from any F for which FᵀF is the correlation matrix, so units do not affect the rank."""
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
        # Changing the units mixes the directions, so those beyond the rank still affect the result.
        spread = axes[varies] * singular
        axes[varies], singular = _graded_svd(spread, std[varies], rank)
        if rank < len(singular):  # a collinear direction can outrank a variable with small units
            weakest = _graded_svd(spread[:, :rank], std[varies], rank)[1][-1]
            rank = int(np.sum(singular > weakest / 2))

    dependent = NOTHING
    if rank < varies.sum() <= len(root):
        dependent = np.flatnonzero(varies & (unexplained > 1e-10))
    return Solution(columns, singular[:rank] ** 2, axes[:, :rank], dependent=dependent)


def _graded_svd(matrix: FloatArray, sizes: FloatArray, count: int) -> tuple[FloatArray, FloatArray]:
    """Find the left singular vectors and singular values of diag(sizes) @ matrix.

    They are accurate even if the sizes differ widely, when it uses LAPACK's dgejsv. See Drmač and
    Veselić (2008), "New fast and accurate Jacobi SVD algorithm I", SIAM Journal on Matrix Analysis
    and Applications 29.
    """
    vectors, singular, _right = np.linalg.svd(matrix * sizes[:, None], full_matrices=False)
    if singular[count - 1] > PLAIN_SVD_SHARE * singular[0]:
        return vectors, singular
    from scipy.linalg.lapack import dgejsv

    # In triangular form, a row that depends on earlier rows ends in entries that are only rounding
    # error. Set them to zero, or a large size would make them look like real variance.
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
