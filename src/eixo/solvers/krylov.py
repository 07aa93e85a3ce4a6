"""Find the leading eigenpairs of an operator by the block Lanczos method with thick restarts.

The operator multiplies a few vectors at a time by a positive semi-definite matrix A, which is never
formed. Each call is one pass over the data, so the method aims to make few calls.

See Golub and Underwood (1977), "The block Lanczos method for computing eigenvalues", and Wu and
Simon (2000), "Thick-restart Lanczos method for large symmetric eigenvalue problems". The error
bounds are in Parlett (1998), The Symmetric Eigenvalue Problem, chapter 11.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eixo.arrays import EPSILON, BoolArray, FloatArray
from eixo.memory import require_memory
from eixo.messages import Option, note
from eixo.solvers.problem import TRUSTED_SHARE, falling_eigenpairs

Operator = Callable[[FloatArray], FloatArray]

WIDTH = 8
MOST_PASSES = 5000
# A restart keeps the wanted vectors and some blocks more, and leaves space for some new ones.
BLOCKS_KEPT, BLOCKS_ADDED = 6, 16
# Among many equal eigenvalues any vector has a small residual, even if a larger one is still to
# be found. That one grows out of the residual within a few more passes.
PASSES_TO_CONFIRM = 3


class SlowConvergenceError(Exception):
    """The passes allowed will not be enough. The caller takes another route, or reports it."""


@dataclass(frozen=True)
class Tolerance:
    value: float = 1e-9  # bound on the relative error of an eigenvalue
    angle: float = 1e-5  # bound on the error of an eigenvector; its true error is far smaller


EXACT = Tolerance()


def leading_eigenpairs(
    operator: Operator,
    dimension: int,
    count: int | Callable[[FloatArray], int],
    tolerance: Tolerance = EXACT,
    *,
    width: int = WIDTH,
    most_passes: float = MOST_PASSES,
    seed: int = 0,
) -> tuple[FloatArray, FloatArray]:
    """Return at least `count` decreasing eigenvalues, and their eigenvectors as columns.

    More are returned if they have converged too. `operator` takes a matrix V of `dimension` rows
    and returns A V. `count` may be a function of the eigenvalues found so far. As with any
    cross-product, eigenvalues below `TRUSTED_SHARE` of the first are not accurate, so check them
    with `Columns.trusted`.
    """
    space = _KrylovSubspace(operator, dimension, min(width, dimension), np.random.default_rng(seed))
    confirmed = 0
    for passes in range(1, MOST_PASSES + 1):
        ritz = space.grow()
        wanted = min(count if isinstance(count, int) else count(ritz.values), dimension)
        residual_ratio = ritz.residual_ratio(tolerance)[:wanted].max()
        has_converged = wanted <= len(ritz.values) and residual_ratio <= 1
        confirmed = confirmed + 1 if has_converged else 0
        if has_converged:
            found = max(ritz.count_accurate(tolerance), wanted)
            if space.size < dimension and confirmed <= PASSES_TO_CONFIRM:
                found = min(found, ritz.count_before_ties(tolerance))
                if found < wanted:
                    continue
            if space.size < dimension:
                found = min(found, _count_with_no_copy_missed(ritz.values, width, tolerance))
            if found >= wanted:
                return ritz.values[:found], space.eigenvectors(ritz, found)
            wider = min(4 * width, wanted)
            fewer = (most_passes - passes) * width / wider
            return leading_eigenpairs(
                operator, dimension, count, tolerance, width=wider, most_passes=fewer, seed=seed
            )
        if (
            passes > 2 * most_passes
            or ritz.passes_to_go(wanted, width, residual_ratio) > most_passes
        ):
            break
        kept = wanted + max(wanted // 2, BLOCKS_KEPT * width)
        if space.size >= kept + max(wanted // 2, BLOCKS_ADDED * width):
            space.restart(ritz, kept)
    raise SlowConvergenceError


@dataclass(frozen=True)
class _RitzPairs:
    """The Ritz pairs (θ, u), which are the best approximations to eigenpairs within a subspace."""

    values: FloatArray
    coefficients: FloatArray  # each vector u, in the basis of the subspace
    residual_coefficients: FloatArray  # each residual A u - θ u, in the basis of the next block

    @property
    def residuals(self) -> FloatArray:
        # `hypot` is used because the squares could overflow.
        return np.asarray(np.hypot.reduce(self.residual_coefficients, axis=0, initial=0))

    @property
    def sizes(self) -> FloatArray:
        return np.maximum(self.values, max(TRUSTED_SHARE * self.values[0], 1e-295))

    @property
    def gaps(self) -> FloatArray:
        """The distance from each value to the nearest other, allowing for the error of the next."""
        drops = -np.diff(self.values)
        below = np.append(drops - self.residuals[1:], 0)
        return np.asarray(np.minimum(np.append(np.inf, drops), below).clip(0))

    def residual_ratio(self, tolerance: Tolerance) -> FloatArray:
        """Divide each residual norm r by its limit. A vector's error is at most r / gap."""
        allowed = np.maximum(tolerance.value * self.sizes, tolerance.angle * self.gaps)
        return np.asarray(self.residuals / np.minimum(allowed, self._allowed_for_value(tolerance)))

    def count_accurate(self, tolerance: Tolerance) -> int:
        accurate: BoolArray = self.residuals <= self._allowed_for_value(tolerance)
        return int(np.cumprod(accurate).sum())

    def count_before_ties(self, tolerance: Tolerance) -> int:
        tied = -np.diff(self.values) <= 10 * tolerance.value * self.values[:-1]
        tied &= self.values[1:] > TRUSTED_SHARE * self.values[0]
        return int(tied.argmax()) if tied.any() else len(self.values)

    def _allowed_for_value(self, tolerance: Tolerance) -> FloatArray:
        """Return the limit on each residual r. A value's error is at most min(r, r² / gap)."""
        error = tolerance.value * self.sizes
        return np.asarray(np.maximum(error, np.sqrt(error) * np.sqrt(self.gaps)))

    def passes_to_go(self, wanted: int, width: int, residual_ratio: float) -> float:
        """Predict how many passes remain, from the Chebyshev rate of convergence for this gap."""
        if len(self.values) < wanted + 2 * width:
            return (wanted - len(self.values)) / width
        ratio = self.sizes[wanted - 1] / self.sizes[wanted - 1 + width]
        return float(np.log(residual_ratio) / max(np.arccosh(2 * ratio - 1), 0.1))


def _count_with_no_copy_missed(values: FloatArray, width: int, tolerance: Tolerance) -> int:
    """Count the leading values among which no copy of a repeated eigenvalue can be missing.

    A block of `width` vectors finds at most `width` copies. If it finds that many, more may exist.
    """
    first, last = values[: len(values) - width + 1], values[width - 1 :]
    tied = (first - last <= 100 * tolerance.value * first) & (last > TRUSTED_SHARE * values[0])
    if not tied.any():
        return len(values)
    return int(tied.argmax()) + width


class _KrylovSubspace:
    """An orthonormal basis V (rows) of the Krylov subspace, and the next block N.

    They satisfy A Vᵀ = Vᵀ projected + Nᵀ coupling.
    """

    def __init__(
        self, operator: Operator, dimension: int, width: int, random: np.random.Generator
    ) -> None:
        self._operator, self._random = operator, random
        self._rows = np.empty((min(BLOCKS_ADDED * width, dimension), dimension))
        self._projected, self._coupling = np.empty((0, 0)), np.empty((width, 0))
        self._next = np.linalg.qr(random.standard_normal((dimension, width)))[0].T
        self.size = 0

    def grow(self) -> _RitzPairs:
        old, self.size = self.size, self.size + len(self._next)
        if self.size > len(self._rows):
            advice = note("Keep fewer components, with {option}.", option=Option("n_components"))
            require_memory(3 * self._rows.size + 8 * self.size**2, advice)
            self._rows = np.concatenate([self._rows, np.empty_like(self._rows)])
        self._rows[old : self.size] = self._next
        basis = self._rows[: self.size]

        image = self._operator(np.ascontiguousarray(self._next.T)).T
        inside = image @ basis.T
        self._projected = np.hstack([np.vstack([self._projected, self._coupling]), inside.T])
        outside = image - inside @ basis
        self._next = self._new_directions(outside, basis)
        self._coupling = np.zeros((len(self._next), self.size))
        self._coupling[:, old:] = self._next @ outside.T

        values, coefficients = falling_eigenpairs((self._projected + self._projected.T) / 2)
        return _RitzPairs(values, coefficients, self._coupling @ coefficients)

    def _new_directions(self, outside: FloatArray, basis: FloatArray) -> FloatArray:
        """Return orthonormal rows that span `outside`. Random rows replace negligible ones."""
        size, dimension = basis.shape
        directions, lengths, _mix = np.linalg.svd(outside.T, full_matrices=False)
        spent = lengths <= 64 * EPSILON * np.abs(self._projected).max()
        directions[:, spent] = self._random.standard_normal((dimension, spent.sum()))
        directions = directions[:, : dimension - size]
        for _again in range(1 + spent.any()):
            directions = np.linalg.qr(directions - basis.T @ (basis @ directions))[0]
        return directions.T

    def restart(self, ritz: _RitzPairs, kept: int) -> None:
        self._rows[:kept] = ritz.coefficients[:, :kept].T @ self._rows[: self.size]
        self._projected, self._coupling = (
            np.diag(ritz.values[:kept]),
            ritz.residual_coefficients[:, :kept],
        )
        self.size = kept

    def eigenvectors(self, ritz: _RitzPairs, count: int) -> FloatArray:
        """Return A u / θ = u + r / θ, which is more accurate than u and needs no further pass."""
        vectors = self._rows[: self.size].T @ ritz.coefficients[:, :count]
        vectors += self._next.T @ (ritz.residual_coefficients / ritz.sizes)[:, :count]
        return np.asarray(np.linalg.qr(vectors)[0])
