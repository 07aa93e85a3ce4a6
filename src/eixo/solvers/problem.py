"""The input of a solver, `Problem`, and its output, `Solution`."""

from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from eixo.arrays import ALL, EPSILON, NOTHING, Blocks, BoolArray, FloatArray, IndexArray
from eixo.solvers.threads import SINGLE_THREADED_BLAS

# From a cross-product, an eigenvalue has an error of some dozens of ε·λ₁. Its relative error is
# thus within 1e-8 down to this share of λ₁.
TRUSTED_SHARE = 1e-6
# Squares of numbers within these limits neither overflow nor vanish.
SMALLEST_MAGNITUDE, LARGEST_MAGNITUDE = 1e-140, 1e140
NEGLIGIBLE_BESIDE = 1e-70


class NotFiniteError(Exception):
    """A cell is missing or infinite. It was noticed in the sums, so its position is not known."""


class MagnitudeError(Exception):
    """The numbers of a column are too large or too small to square."""

    def __init__(self, column: int) -> None:
        super().__init__(column)
        self.column = column


@dataclass(frozen=True)
class Columns:
    """The statistics of each column that one pass over the table gives."""

    mean: FloatArray
    std: FloatArray  # exactly zero for a constant
    factor: FloatArray  # multiplies the centred column to give Z; zero for a constant
    rounding: FloatArray  # the largest error from storing a value in its type

    @cached_property
    def varies(self) -> BoolArray:
        return self.std > 0

    @property
    def analysed_std(self) -> FloatArray:
        return self.std * self.factor

    @property
    def standardiser(self) -> FloatArray:
        return self.varies / np.where(self.varies, self.std, 1)

    @cached_property
    def total_variance(self) -> float:
        return float(np.square(self.analysed_std).sum())

    def trusted(self, eigenvalues: FloatArray) -> int:
        """Count the decreasing eigenvalues of a cross-product that meet the accuracy promise."""
        noise = (self.rounding * self.factor).max() ** 2
        return int(np.count_nonzero(eigenvalues > max(TRUSTED_SHARE * eigenvalues[0], noise)))


@dataclass(frozen=True)
class Problem:
    """A request for the eigenpairs of the covariance or correlation matrix of `values`."""

    values: Blocks
    divisor: float
    scale: bool
    wanted: int | float | None = None  # all components, a count, or a share of the variance
    weights: FloatArray | None = None
    column_weights: FloatArray | None = None
    precision: FloatArray | float = EPSILON  # the machine epsilon of each column's stored type
    # Only `routes.fastest_route` turns on these two shortcuts.
    partial: bool = False  # the eigenvalues past the wanted ones may be left out
    single: bool = False  # products may be in float32, with a looser accuracy promise

    @property
    def dtype(self) -> type[np.floating]:
        return np.float32 if self.single else np.float64

    def describe(self, mean: FloatArray, squares: FloatArray, part: slice) -> Columns:
        """Build the `Columns` of `part` from their means and centred sums of squares."""
        std = np.sqrt(np.maximum(squares, 0) / self.divisor)
        magnitude = np.abs(mean) + std
        too_small = (magnitude > 0) & (magnitude < SMALLEST_MAGNITUDE)
        unusable = ~(magnitude < LARGEST_MAGNITUDE)
        # Without scaling, a tiny column beside far larger ones counts as constant and is no error.
        if self.scale or (part is ALL and magnitude.max() < NEGLIGIBLE_BESIDE):
            unusable |= too_small
        if unusable.any():
            raise MagnitudeError((part.start or 0) + int(unusable.argmax()))
        precision = self.precision if isinstance(self.precision, float) else self.precision[part]
        varies = std > np.maximum(2 * precision, 8 * EPSILON) * magnitude
        varies &= ~too_small
        factor = varies / np.where(varies & self.scale, std, 1)
        if self.column_weights is not None:
            factor *= np.sqrt(self.column_weights[part])
        return Columns(mean, std * varies, factor, precision * magnitude / 2)


@dataclass(frozen=True)
class Solution:
    """The decreasing eigenvalues, and the eigenvectors (columns) of at least the wanted ones."""

    columns: Columns
    eigenvalues: FloatArray
    loadings: FloatArray
    dispersion: FloatArray | None = None  # the covariance matrix of Z, if the route formed it
    complete: bool = True  # the eigenvalues go on to the numerical rank
    dependent: IndexArray = field(default_factory=lambda: NOTHING)  # linearly dependent columns

    def keeping(self, kept: IndexArray) -> "Solution":
        """Keep only the columns `kept`. The others must have had no part in the solution."""
        old = self.columns
        return Solution(
            Columns(old.mean[kept], old.std[kept], old.factor[kept], old.rounding[kept]),
            self.eigenvalues,
            self.loadings[kept],
            None if self.dispersion is None else self.dispersion[np.ix_(kept, kept)],
            self.complete,
        )


def count_wanted(wanted: int | float | None, eigenvalues: FloatArray, total: float) -> int:
    """Turn `wanted` into a number of components, which may exceed the eigenvalues given."""
    if wanted is None:
        return len(eigenvalues)
    if isinstance(wanted, int):
        return wanted
    return int(np.sum(np.cumsum(eigenvalues) < wanted * total * (1 - 1e-12))) + 1


def falling_eigenpairs(symmetric: FloatArray) -> tuple[FloatArray, FloatArray]:
    # At these sizes BLAS threads gain nothing, and they would keep the cores busy in the next pass.
    with SINGLE_THREADED_BLAS.held() if 25 < len(symmetric) < 600 else nullcontext():
        eigenvalues, vectors = np.linalg.eigh(symmetric)
    return eigenvalues[::-1], vectors[:, ::-1]
