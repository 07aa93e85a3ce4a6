"""What a solver is asked, and what it answers."""

from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from eixo.arrays import ALL, EPSILON, NOTHING, Blocks, BoolArray, FloatArray, IndexArray
from eixo.solvers.threads import SINGLE_THREADED_BLAS

# A cross-product holds each eigenvalue to some dozens of ε·λ₁, so to 1e-8 down to this share of λ₁.
TRUSTED_SHARE = 1e-6
# Squares of numbers within these limits neither overflow nor vanish.
SMALLEST_MAGNITUDE, LARGEST_MAGNITUDE = 1e-140, 1e140
NEGLIGIBLE_BESIDE = 1e-70


class NotFiniteError(Exception):
    """A cell is missing or infinite. It showed in the sums, so its place is not known."""


class MagnitudeError(Exception):
    """The numbers of a column are too large or too small to square."""

    def __init__(self, column: int) -> None:
        super().__init__(column)
        self.column = column


@dataclass(frozen=True)
class Columns:
    """What a pass learns of each column."""

    mean: FloatArray
    std: FloatArray  # exactly zero for a constant
    factor: FloatArray  # takes the centred column into the analysis; zero for a constant
    rounding: FloatArray  # the most by which storing a value can have changed it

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
        """How many of a cross-product's falling eigenvalues keep the accuracy promise."""
        noise = (self.rounding * self.factor).max() ** 2
        return int(np.count_nonzero(eigenvalues > max(TRUSTED_SHARE * eigenvalues[0], noise)))


@dataclass(frozen=True)
class Problem:
    """Find the eigenpairs of the covariance or correlation matrix of `values`."""

    values: Blocks
    divisor: float
    scale: bool
    wanted: int | float | None = None  # all components, a count, or a share of the variance
    weights: FloatArray | None = None
    column_weights: FloatArray | None = None
    precision: FloatArray | float = EPSILON  # of the type in which each column is stored
    # Two short cuts, for `routes.fastest_route` to allow.
    partial: bool = False  # the eigenvalues past the wanted ones may be left out
    single: bool = False  # products may be in float32, to the looser promise for such data

    @property
    def dtype(self) -> type[np.floating]:
        return np.float32 if self.single else np.float64

    def describe(self, mean: FloatArray, squares: FloatArray, part: slice) -> Columns:
        """Some columns, from their means and centred sums of squares."""
        std = np.sqrt(np.maximum(squares, 0) / self.divisor)
        magnitude = np.abs(mean) + std
        too_small = (magnitude > 0) & (magnitude < SMALLEST_MAGNITUDE)
        unusable = ~(magnitude < LARGEST_MAGNITUDE)
        # Unscaled, and beside far larger ones, such a column is as good as constant.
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
    """Falling eigenvalues, and the eigenvectors (columns) of at least the wanted ones."""

    columns: Columns
    eigenvalues: FloatArray
    loadings: FloatArray
    dispersion: FloatArray | None = None  # where the route formed it
    complete: bool = True  # the eigenvalues go on to the numerical rank
    dependent: IndexArray = field(default_factory=lambda: NOTHING)  # columns that add up to zero

    def keeping(self, kept: IndexArray) -> "Solution":
        """Without some columns that had no part in it."""
        old = self.columns
        return Solution(
            Columns(old.mean[kept], old.std[kept], old.factor[kept], old.rounding[kept]),
            self.eigenvalues,
            self.loadings[kept],
            None if self.dispersion is None else self.dispersion[np.ix_(kept, kept)],
            self.complete,
        )


def count_wanted(wanted: int | float | None, eigenvalues: FloatArray, total: float) -> int:
    """The number of components that `wanted` stands for. It can exceed those at hand."""
    if wanted is None:
        return len(eigenvalues)
    if isinstance(wanted, int):
        return wanted
    return int(np.sum(np.cumsum(eigenvalues) < wanted * total * (1 - 1e-12))) + 1


def falling_eigenpairs(symmetric: FloatArray) -> tuple[FloatArray, FloatArray]:
    # At these sizes BLAS would wake threads that gain nothing, then spin through the next pass.
    with SINGLE_THREADED_BLAS.held() if 25 < len(symmetric) < 600 else nullcontext():
        eigenvalues, vectors = np.linalg.eigh(symmetric)
    return eigenvalues[::-1], vectors[:, ::-1]
