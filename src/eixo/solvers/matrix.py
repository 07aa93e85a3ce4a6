"""Solve a covariance or correlation matrix that is given without its table."""

from dataclasses import replace

import numpy as np

from eixo.arrays import FloatArray
from eixo.solvers.problem import Columns, Solution, falling_eigenpairs
from eixo.solvers.solve import conventional
from eixo.solvers.stable import from_root

# Without the rows, an eigenvalue below this share of the first cannot be computed to 1e-8.
MATRIX_RANK_TOLERANCE = 5e-8


def correlation_of(dispersion: FloatArray) -> FloatArray:
    """Convert covariances to correlations. A constant variable gets 0, even with itself."""
    std = np.sqrt(dispersion.diagonal())
    std = np.where(std > 0, std, 1)
    correlation: FloatArray = dispersion / std / std[:, None]
    return correlation


def solve_matrix(dispersion: FloatArray, wanted: int | float | None) -> Solution:
    """Find the positive eigenvalues and their axes. Rounded entries can cause negative ones."""
    std = np.sqrt(dispersion.diagonal())
    columns = Columns(np.zeros_like(std), std, np.sign(std), np.zeros_like(std))
    eigenvalues, vectors = falling_eigenpairs(dispersion)
    if columns.trusted(eigenvalues) < len(std):
        unitless, axes = falling_eigenpairs(correlation_of(dispersion))
        floor = MATRIX_RANK_TOLERANCE * unitless[0]
        if unitless[-1] > -floor:
            root = np.sqrt(np.where(unitless > floor, unitless, 0))[:, None] * axes.T
            return conventional(replace(from_root(root, columns), dispersion=dispersion), wanted)
    rank = columns.trusted(eigenvalues)
    return conventional(
        Solution(columns, eigenvalues[:rank], vectors[:, :rank], dispersion), wanted
    )
