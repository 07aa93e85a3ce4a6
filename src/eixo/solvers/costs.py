"""Estimate the time that each route takes, in seconds on two cores.

Only the ratios between estimates matter, and these change little from one machine to another.
"""

from dataclasses import dataclass
from math import acosh

import numpy as np

from eixo.devices import HOST, OnDevice, device_of
from eixo.solvers.problem import Problem
from eixo.solvers.sparse_passes import row_spans
from eixo.sparse import Sparse


@dataclass(frozen=True)
class Rates:
    """The seconds that one unit of each kind of work takes in float64."""

    read: float  # to centre and sum one cell
    multiply_add: float  # for one term of a large cross-product, counting both triangles
    thin: float  # for one cell and one vector, in both products of a Krylov pass


PROCESSOR = Rates(read=5e-10, multiply_add=7.5e-12, thin=3e-11)
# These come from the manufacturers' specifications, and were not measured.
GPU = Rates(read=2e-11, multiply_add=1e-13, thin=2e-13)
MOVE_TO_GPU = 1e-9  # seconds per cell
SPARSE_THIN = 3.5e-10  # seconds per stored value and vector, in a Krylov pass
SPARSE_PAIR = 2e-9  # seconds per pair of stored values in a row, in a sparse cross-product
WIDE_READ_FACTOR = 1.7  # a wide table is slower to read, as its tiles are not contiguous
# When a share of the variance is wanted, this is the first guess at the number of components.
COUNT_FOR_A_SHARE = 40
# This is the usual ratio of the last wanted eigenvalue to the one a block further down, in a table
# with a few strong components.
TYPICAL_GAP_RATIO = 1.8
# LAPACK finds a few eigenvectors in this share of the time for all.
SOME_OF_EIGH = 0.4


def likely_count(problem: Problem) -> int:
    """Return the number of components wanted, or a guess if a share of the variance is wanted."""
    side = min(problem.values.shape)
    if isinstance(problem.wanted, float):
        return min(COUNT_FOR_A_SHARE, side) if problem.wanted < 1 else side
    return min(problem.wanted or side, side)


def block_width(problem: Problem) -> int:
    """Choose the number of vectors per Krylov pass. A few cost little more than one."""
    count = likely_count(problem)
    if isinstance(problem.values, OnDevice) or count > 200:
        return 32
    if count > 64:
        return 16
    if isinstance(problem.values, Sparse):
        return 10 if count > 24 else 8
    return 12 if count > (8 if problem.single else 12) else 8 if count > 5 else 4


def likely_passes(problem: Problem, gap_ratio: float = TYPICAL_GAP_RATIO) -> float:
    """Estimate the passes needed to fill the Krylov subspace and then to converge.

    The rate of convergence is the growth of a Chebyshev polynomial across the spectral gap.
    """
    rate = acosh(2 * min(max(gap_ratio, 1.002), 100) - 1)
    filling = 1 + likely_count(problem) / block_width(problem)
    return filling + (6 if problem.single else 12) / rate


def reading(problem: Problem) -> float:
    """Estimate the time to read the table once."""
    values = problem.values
    if isinstance(values, Sparse):
        return float(2e-9 * values.matrix.nnz)
    moved = isinstance(values, OnDevice) and not values.resident
    return _cells(problem) * (MOVE_TO_GPU if moved else _rates(problem).read)


def krylov_pass(problem: Problem) -> float:
    """Estimate the time of one Krylov pass over the table."""
    values, width = problem.values, block_width(problem)
    if isinstance(values, Sparse):
        products = (values.matrix.nnz + 2 * sum(values.shape)) * width * SPARSE_THIN
    else:
        products = 0.8 * reading(problem) + _cells(problem) * width * _rates(problem).thin
        products *= WIDE_READ_FACTOR if values.shape[0] <= values.shape[1] else 1
    return float(products + 3e-4 + _krylov_algebra(problem))


def matrix_pass(problem: Problem) -> float:
    """Estimate the time of one Krylov pass over a cross-product that is already formed."""
    side = min(problem.values.shape)
    return side**2 * (3e-10 + block_width(problem) * 4e-11) + _krylov_algebra(problem)


def _krylov_algebra(problem: Problem) -> float:
    width = block_width(problem)
    basis = 1.5 * likely_count(problem) + 10 * width
    return 1e-4 + min(problem.values.shape) * width * (basis * 3e-10 + 4e-8) + eigh(basis) / 2


def cross_product(problem: Problem) -> float:
    """Estimate the time to form the smaller of Xᵀ X and X Xᵀ."""
    values = problem.values
    side = min(values.shape)
    cost = _cells(problem) * (_rates(problem).read + side * _rates(problem).multiply_add)
    if isinstance(values, Sparse):
        cost = min(cost, sparse_cross_product(values)) if side == values.shape[1] else cost
    elif isinstance(values, OnDevice):
        cost += reading(problem)
    elif side == values.shape[0]:
        # Each block is centred, measured and scaled.
        cost += 3 * WIDE_READ_FACTOR * reading(problem)
    return cost + side**2 * 1.5e-8


def sparse_cross_product(values: Sparse) -> float:
    lengths = np.diff(values.by_row.indptr).astype(np.float64)
    sums = len(row_spans(values.by_row)) * values.shape[1] ** 2
    return float(SPARSE_PAIR * (np.sum(lengths**2) + sums) + 1e-8 * values.matrix.nnz)


def is_quicker_sparse(values: Sparse) -> bool:
    """Tell whether Xᵀ X is quicker to form from the stored values than from dense blocks."""
    return sparse_cross_product(values) < dense_cross_product(*values.shape)


def dense_cross_product(n_rows: int, n_columns: int) -> float:
    """Estimate the time to form Xᵀ X when each dense block must first be assembled."""
    return n_rows * n_columns * (2 * PROCESSOR.read + n_columns * PROCESSOR.multiply_add)


def eigh(side: float) -> float:
    """Estimate the time to find all the eigenpairs of a symmetric matrix of this order."""
    return 5e-8 * side**2 + 6e-11 * side**3


def _cells(problem: Problem) -> float:
    """Count the cells. One in float32 counts as half, since it takes half the time."""
    n_rows, n_columns = problem.values.shape
    return n_rows * n_columns / (2 if problem.single else 1)


def _rates(problem: Problem) -> Rates:
    return PROCESSOR if device_of(problem.values) is HOST else GPU
