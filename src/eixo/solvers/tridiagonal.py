"""Find all the eigenvalues and a few eigenvectors, in half the time that all the vectors take.

The matrix is reduced to tridiagonal form by Householder reflections, and the vectors are found by
inverse iteration. See Golub and Van Loan (2013), Matrix Computations, chapter 8.
"""

from collections.abc import Callable
from contextlib import nullcontext

import numpy as np

from eixo.arrays import FloatArray
from eixo.solvers.problem import falling_eigenpairs
from eixo.solvers.threads import SINGLE_THREADED_BLAS

# Above this share of the eigenvectors, LAPACK's full solver is faster than inverse iteration.
MOST_VECTORS = 0.25
BLOCK = 64  # the number of columns that LAPACK may reflect at once


def spectrum_and_vectors(
    symmetric: FloatArray, count: Callable[[FloatArray], int]
) -> tuple[FloatArray, FloatArray]:
    """Return the decreasing eigenvalues, and at least `count(eigenvalues)` eigenvectors."""
    from scipy.linalg import lapack

    side, size = len(symmetric), symmetric.diagonal().max()
    if size == 0:
        return falling_eigenpairs(symmetric)
    # SciPy has BLAS threads of its own, which at these sizes only compete with NumPy's.
    with SINGLE_THREADED_BLAS.held() if side < 1000 else nullcontext():
        reflectors, diagonal, off_diagonal, scales, _info = lapack.dsytrd(
            symmetric.T / size, lower=1, lwork=BLOCK * side, overwrite_a=1
        )
        rising, failed = lapack.dsterf(diagonal, off_diagonal)
        wanted = max(count(rising[::-1] * size), 1)
        if not failed and wanted <= MOST_VECTORS * side:
            one_block = np.ones(side, np.int32), np.full(side, side, np.int32)
            vectors, failed = lapack.dstein(diagonal, off_diagonal, rising[-wanted:], *one_block)
            if not failed:
                back = reflectors[1:, :-1], scales
                vectors[1:] = lapack.dormqr("L", "N", *back, vectors[1:], BLOCK * (side + BLOCK))[0]
                return rising[::-1] * size, vectors[:, ::-1]
    return falling_eigenpairs(symmetric)
