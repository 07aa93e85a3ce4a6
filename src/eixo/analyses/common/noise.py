"""The null model of parallel analysis: independent normal variables that resemble a fit's.

They have the variances, the number of rows and the row weights of the fit. Only their correlations
are random, and the variances stay as observed, so one model serves correlation, covariance and
weighted columns. It is the normal counterpart of shuffling the columns.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from eixo.analyses.common.seeds import in_batches
from eixo.analyses.common.serial import effective_length, power_spectrum
from eixo.arrays import BoolArray, FloatArray
from eixo.memory import require_memory
from eixo.messages import Option, _
from eixo.messages.progress import Advance
from eixo.model.fit import Fit
from eixo.model.transforms import TRANSFORMS
from eixo.model.weights import effective_rows
from eixo.solvers.passes import BLOCK_CELLS

TRACY_WIDOM = {0.95: 0.9793, 0.99: 2.0234}  # quantiles, for real matrices
VALUES_KEPT_APART = 256
# Larger draws are made one at a time, to save memory, and BLAS then uses its own threads.
LARGEST_THREADED_DRAW = 2**21


@dataclass(frozen=True, eq=False)
class Noise:
    """A null model, from which eigenvalues can be simulated or approximated."""

    variances: FloatArray  # none is zero
    rows: float  # the effective number
    weights: FloatArray | None
    scaled: bool
    # The direction that a transform removes from every row, and the variables' spreads before that.
    direction: FloatArray | None
    spreads: FloatArray | None

    @classmethod
    def like(cls, fit: Fit) -> Noise:
        assert fit.effective_rows is not None
        varies = fit.variances > 0
        direction = _removed_direction(fit, varies)
        std = fit.standardisation.std[varies]
        return cls(
            fit.variances[varies],
            fit.effective_rows,
            None if fit.data is None else fit.data.weights,
            fit.standardisation.scaled,
            direction,
            None if direction is None else _spreads_before_transform(std, direction),
        )

    def in_time(self, fit: Fit) -> Noise:
        """Allow for serial dependence: each frequency of the spectrum acts as a weighted row."""
        if (power := power_spectrum(fit)) is None:
            return self
        rows = effective_length(fit)
        is_whole = self.weights is None and len(power) == self.rows - 1
        return replace(self, rows=rows, weights=power if is_whole else self.weights)

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of one simulated table, as variables × rows. It can have fewer rows."""
        p = len(self.variances)
        if self.weights is None:
            return p, min(p, max(round(self.rows) - 1, 1))
        return p, min(len(self.weights), 3 * p)

    @property
    def effort(self) -> float:
        return effort_of_draw(*self.shape)

    def spectra(self, draws: int, seed: int, threaded: bool = True) -> FloatArray:
        """Simulate the eigenvalues, as an array of draws × eigenvalues in decreasing order."""
        p, width = self.shape
        require_memory(
            4 * p * width, _("Leave out {option}, and a formula is used.", option=Option("draws"))
        )
        heaviest, others = self._split_rows()

        def draw(part: slice, random: np.random.Generator, advance: Advance) -> FloatArray:
            count = part.stop - part.start
            tables = random.standard_normal((count, p, len(heaviest)))
            if others is not None:
                freedom, weight = others
                triangles = _wishart_roots(random, count, p, freedom) * np.sqrt(weight)
                tables = np.concatenate([tables * np.sqrt(heaviest), triangles], axis=2)
            elif self.weights is not None:
                tables = weighted(tables, heaviest)
            variances = self.variances
            if self.direction is not None and self.spreads is not None:
                tables *= self.spreads[:, None]
                tables -= self.direction[:, None] * (self.direction @ tables)[:, None]
            elif self.weights is not None and not self.scaled:
                # Variables that are large in the same heavy rows get large variances and correlate.
                squares = np.vecdot(tables, tables)
                variances = variances * squares / squares.mean()
            advance(count)
            return spectra_of(tables, variances)

        batch = min(BLOCK_CELLS // (p * width), 250)
        threaded = threaded and p * width <= LARGEST_THREADED_DRAW
        return np.vstack(in_batches(_("Parallel analysis"), draw, draws, batch, seed, threaded))

    def ceiling(self, level: float) -> float:
        """Approximate a quantile of the largest eigenvalue by the Tracy-Widom law."""
        p, freedom = len(self.variances), max(self.rows - 1, 1)
        ceiling = _largest_eigenvalue(self.variances, freedom, level)
        if self.spreads is not None:
            ceiling *= p / (p - 1)  # the same variance lies in one dimension fewer
        if self.weights is None:
            return ceiling
        # A heavy row can make a component by itself. In the transpose, weights act as variances.
        unequal = _largest_eigenvalue(self.weights, p, level) * p / (len(self.weights) - 1)
        return ceiling * max(unequal / _largest_eigenvalue(np.ones(p), freedom, level), 1)

    def critical_covariation(self, margin: float) -> float:
        """Return a critical value of Σ sᵢⱼ² over i ≠ j, with the total variance taken as 1.

        The value is `margin` standard deviations above the mean. The sum is close to a multiple of
        χ², whose cube root is close to normal (Wilson and Hilferty, 1931).
        """
        shares, freedom = self.variances / self.variances.sum(), max(self.rows - 1, 1)
        mean = 2 * shares[1:] @ np.cumsum(shares)[:-1] / freedom
        variance = 8 * shares[1:] ** 2 @ np.cumsum(shares**2)[:-1] / freedom**2
        if self.weights is not None:  # the sum then depends much on a few heavy rows
            rows = self.weights / self.weights.sum()
            variance += 8 * np.sum((rows * (rows - 1 / self.rows)) ** 2) * (shares @ shares)
        if np.sqrt(variance) > 3 * mean:  # so skewed that the cube root's formula turns negative
            return float(mean + margin * np.sqrt(variance))
        spread = np.sqrt(variance) / mean / 3
        return float(mean * (1 - spread**2 + margin * spread) ** 3)

    def _split_rows(self) -> tuple[FloatArray, tuple[float, float] | None]:
        """Return the weights of the rows to simulate singly, and a Wishart law for the rest.

        That law is given by its degrees of freedom and its weight, or is None if no row is left.
        """
        p, width = self.shape
        if self.weights is None:
            return (np.empty(0), (self.rows - 1, 1)) if self.rows > p else (np.ones(width), None)
        if width == len(self.weights):
            return self.weights, None
        light, heavy = np.split(np.partition(self.weights, -2 * p), [-2 * p])
        count = max(effective_rows(light), p + 1)
        return heavy, (count - 1, light.sum() / count)


def rows_are_centred(fit: Fit) -> bool:
    """Whether the transform makes every row add up to zero, which correlates the variables."""
    transform = fit.preprocessing.transform
    return transform is not None and TRANSFORMS[transform].row_offset is not None


def rows_have_unit_length(fit: Fit) -> bool:
    """Whether the transform gives every row length 1, which also correlates the variables."""
    return fit.preprocessing.transform == "hellinger"


def effort_of_draw(n_variables: int, n_rows: int) -> float:
    """Estimate the microseconds of one draw. Budgets use this, as a clock is not repeatable."""
    side = min(n_variables, n_rows)
    return 2 + 0.07 * side**2 + 1e-4 * side**3 + n_variables * n_rows * (0.015 + 3e-5 * side)


def weighted(tables: FloatArray, weights: FloatArray) -> FloatArray:
    """Centre tables of variables × rows and multiply each row by √weight, in place."""
    tables -= (tables @ (weights / weights.sum()))[..., None]
    tables *= np.sqrt(weights)
    return tables


def spectra_of(tables: FloatArray, variances: FloatArray) -> FloatArray:
    """Find the eigenvalues of centred tables of variables × rows, rescaled to these variances."""
    if tables.shape[1] <= tables.shape[2]:
        products = tables @ tables.mT
        factor = np.sqrt(variances / products.diagonal(axis1=1, axis2=2))
        products *= factor[:, :, None] * factor[:, None, :]
    else:
        tables *= np.sqrt(variances / np.vecdot(tables, tables))[..., None]
        products = tables.mT @ tables
    spectra: FloatArray = np.linalg.eigvalsh(products)[:, ::-1].clip(min=0)
    return spectra


def _removed_direction(fit: Fit, varies: BoolArray) -> FloatArray | None:
    """Find the direction u that the transform removes from each row, acting much as I - uuᵀ.

    For rows of length 1, u is their mean. Other transforms remove no direction, and give None.
    """
    if rows_are_centred(fit):
        return np.full(varies.sum(), varies.sum() ** -0.5)
    if rows_have_unit_length(fit) and fit.standardisation.center is not None and varies.sum() > 1:
        return np.asarray(fit.standardisation.center[varies])
    return None


def _spreads_before_transform(std: FloatArray, direction: FloatArray) -> FloatArray:
    """Estimate the relative standard deviations σ before the direction u was removed.

    Removing u gives independent variables the variances σⱼ² (1 - 2uⱼ²) + uⱼ² Σu²σ². This equation
    is solved for σ by fixed-point iteration.
    """
    variances, squares = np.maximum(std / std.max(), 1e-100) ** 2, direction**2
    own = variances
    for _step in range(30):
        after = own * (1 - 2 * squares) + squares * (squares @ own)
        own = (own * variances / np.maximum(after, 1e-300)).clip(variances / 100, variances * 100)
    return np.asarray(np.sqrt(own))


def _wishart_roots(random: np.random.Generator, count: int, p: int, freedom: float) -> FloatArray:
    """Draw triangular T such that T Tᵀ has a Wishart law, by Bartlett's decomposition."""
    roots, diagonal = np.zeros((count, p, p)), np.arange(p)
    roots[:, np.tri(p, k=-1, dtype=bool)] = random.standard_normal((count, p * (p - 1) // 2))
    roots[:, diagonal, diagonal] = np.sqrt(random.chisquare(freedom - diagonal, (count, p)))
    return roots


def _largest_eigenvalue(variances: FloatArray, freedom: float, level: float) -> float:
    """Return a Tracy-Widom quantile for unequal variances, by El Karoui's (2007) formulas."""
    values, counts = _condensed(variances)
    largest = values[0]

    def moment(point: float, power: int) -> float:
        return float(counts @ (values * point / (largest - values * point)) ** power / freedom)

    low, high = 0.0, 1.0
    for _step in range(40):
        point = (low + high) / 2
        low, high = (point, high) if moment(point, 2) < 1 else (low, point)
    spread = ((1 + moment(point, 3)) / freedom**2) ** (1 / 3)
    return float(largest / point * (1 + moment(point, 1) + TRACY_WIDOM[level] * spread))


def _condensed(values: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Keep the largest values and replace runs of the others by their means, with counts."""
    falling, apart = np.sort(values)[::-1], min(len(values), VALUES_KEPT_APART)
    step = max(len(values) // VALUES_KEPT_APART, 1)
    starts = np.concatenate([np.arange(apart), np.arange(apart, len(values), step)])
    counts = np.diff(starts, append=len(values)).astype(np.float64)
    return np.add.reduceat(falling, starts) / counts, counts
