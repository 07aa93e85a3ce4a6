"""The eigenvalues of independent normal variables with the variances, size and weights of a fit.

Drawing only their correlations, and keeping the variances as observed, makes one null model serve
correlation, covariance and weighted columns. It is the normal counterpart of shuffling columns.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from eixo.analyses.common.seeds import in_batches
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
# Past this size each thread's copy of a draw would weigh on memory, and BLAS has threads enough.
LARGEST_THREADED_DRAW = 2**21


@dataclass(frozen=True, eq=False)
class Noise:
    variances: FloatArray  # none is zero
    rows: float  # effective
    weights: FloatArray | None
    scaled: bool
    # Where a transform takes one direction out of every row: it, and the variables' spreads before.
    flattened: FloatArray | None
    spreads: FloatArray | None

    @classmethod
    def like(cls, fit: Fit) -> Noise:
        assert fit.effective_rows is not None
        varies = fit.variances > 0
        flattened = _flattened(fit, varies)
        return cls(
            fit.variances[varies],
            fit.effective_rows,
            None if fit.data is None else fit.data.weights,
            fit.standardisation.scaled,
            flattened,
            None
            if flattened is None
            else _before_flattening(fit.standardisation.std[varies], flattened),
        )

    def in_time(self, power: FloatArray | None) -> Noise:
        """The same for series with this `power_spectrum`, whose waves act as weighted rows."""
        if power is None:
            return self
        rows = max(self.rows * effective_rows(power) / len(power), 2)
        is_whole = self.weights is None and len(power) == self.rows - 1
        return replace(self, rows=rows, weights=power if is_whole else self.weights)

    @property
    def shape(self) -> tuple[int, int]:
        """Of one draw: variables × the rows that stand for the table."""
        p = len(self.variances)
        if self.weights is None:
            return p, min(p, max(round(self.rows) - 1, 1))
        return p, min(len(self.weights), 3 * p)

    @property
    def effort(self) -> float:
        return effort_of_draw(*self.shape)

    def spectra(self, draws: int, seed: int, threaded: bool = True) -> FloatArray:
        """Draws × falling eigenvalues."""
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
            if self.flattened is not None and self.spreads is not None:
                tables *= self.spreads[:, None]
                tables -= self.flattened[:, None] * (self.flattened @ tables)[:, None]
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
        """A quantile of the largest eigenvalue, by a formula that is good for large tables."""
        p, freedom = len(self.variances), max(self.rows - 1, 1)
        ceiling = _largest_eigenvalue(self.variances, freedom, level)
        if self.spreads is not None:
            ceiling *= p / (p - 1)  # the same variance crowds into one dimension fewer
        if self.weights is None:
            return ceiling
        # A heavy row is a component of its own. Transposed, weights play the part of variances.
        unequal = _largest_eigenvalue(self.weights, p, level) * p / (len(self.weights) - 1)
        return ceiling * max(unequal / _largest_eigenvalue(np.ones(p), freedom, level), 1)

    def most_covariation(self, margin: float) -> float:
        """The mean of Σ sᵢⱼ² over i ≠ j, plus `margin` deviations, in units of the total variance.

        It is near a multiple of χ², whose cube root is near normal.
        """
        shares, freedom = self.variances / self.variances.sum(), max(self.rows - 1, 1)
        mean = 2 * shares[1:] @ np.cumsum(shares)[:-1] / freedom
        variance = 8 * shares[1:] ** 2 @ np.cumsum(shares**2)[:-1] / freedom**2
        if self.weights is not None:  # much then hangs on the lengths of a few heavy rows
            rows = self.weights / self.weights.sum()
            variance += 8 * np.sum((rows * (rows - 1 / self.rows)) ** 2) * (shares @ shares)
        if np.sqrt(variance) > 3 * mean:  # too skewed for that, whose formula would turn negative
            return float(mean + margin * np.sqrt(variance))
        spread = np.sqrt(variance) / mean / 3
        return float(mean * (1 - spread**2 + margin * spread) ** 3)

    def _split_rows(self) -> tuple[FloatArray, tuple[float, float] | None]:
        """The weights of the rows to draw one by one; for the others, a Wishart's df and weight."""
        p, width = self.shape
        if self.weights is None:
            return (np.empty(0), (self.rows - 1, 1)) if self.rows > p else (np.ones(width), None)
        if width == len(self.weights):
            return self.weights, None
        light, heavy = np.split(np.partition(self.weights, -2 * p), [-2 * p])
        count = max(effective_rows(light), p + 1)
        return heavy, (count - 1, light.sum() / count)


def rows_are_centred(fit: Fit) -> bool:
    """Whether the transform makes every row add up to zero, which ties the variables together."""
    return (
        fit.preprocessing.transform is not None
        and TRANSFORMS[fit.preprocessing.transform].row_offset is not None
    )


def rows_have_unit_length(fit: Fit) -> bool:
    """Which ties the variables together too: where one is large, the others must be small."""
    return fit.preprocessing.transform == "hellinger"


def effort_of_draw(n_variables: int, n_rows: int) -> float:
    """Nominal microseconds. Budgets are counted in these, as a clock would not be repeatable."""
    side = min(n_variables, n_rows)
    return 2 + 0.07 * side**2 + 1e-4 * side**3 + n_variables * n_rows * (0.015 + 3e-5 * side)


def weighted(tables: FloatArray, weights: FloatArray) -> FloatArray:
    """Variables × rows, centred and times √weight, in place."""
    tables -= (tables @ (weights / weights.sum()))[..., None]
    tables *= np.sqrt(weights)
    return tables


def spectra_of(tables: FloatArray, variances: FloatArray) -> FloatArray:
    """The eigenvalues of centred tables of variables × rows, each variable given its variance."""
    if tables.shape[1] <= tables.shape[2]:
        products = tables @ tables.mT
        factor = np.sqrt(variances / products.diagonal(axis1=1, axis2=2))
        products *= factor[:, :, None] * factor[:, None, :]
    else:
        tables *= np.sqrt(variances / np.vecdot(tables, tables))[..., None]
        products = tables.mT @ tables
    spectra: FloatArray = np.linalg.eigvalsh(products)[:, ::-1].clip(min=0)
    return spectra


def _flattened(fit: Fit, varies: BoolArray) -> FloatArray | None:
    """u, where the transform acts much as I - uuᵀ does. For rows of length 1, u is their mean."""
    if rows_are_centred(fit):
        return np.full(varies.sum(), varies.sum() ** -0.5)
    if rows_have_unit_length(fit) and fit.standardisation.center is not None and varies.sum() > 1:
        return np.asarray(fit.standardisation.center[varies])
    return None


def _before_flattening(std: FloatArray, direction: FloatArray) -> FloatArray:
    """Taking out u gives independent variables vⱼ = σⱼ² (1 - 2uⱼ²) + uⱼ² Σu²σ². Undo that."""
    variances, squares = np.maximum(std / std.max(), 1e-100) ** 2, direction**2
    own = variances
    for _step in range(30):
        after = own * (1 - 2 * squares) + squares * (squares @ own)
        own = (own * variances / np.maximum(after, 1e-300)).clip(variances / 100, variances * 100)
    return np.asarray(np.sqrt(own))


def _wishart_roots(random: np.random.Generator, count: int, p: int, freedom: float) -> FloatArray:
    """Bartlett's triangles T: T Tᵀ is the cross-product of a normal table of any length."""
    roots, diagonal = np.zeros((count, p, p)), np.arange(p)
    roots[:, np.tri(p, k=-1, dtype=bool)] = random.standard_normal((count, p * (p - 1) // 2))
    roots[:, diagonal, diagonal] = np.sqrt(random.chisquare(freedom - diagonal, (count, p)))
    return roots


def _largest_eigenvalue(variances: FloatArray, freedom: float, level: float) -> float:
    """The Tracy-Widom law for unequal variances, with El Karoui's (2007) centre and scale."""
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
    """The largest values as they are, then the means of runs of the others; and their counts."""
    falling, apart = np.sort(values)[::-1], min(len(values), VALUES_KEPT_APART)
    step = max(len(values) // VALUES_KEPT_APART, 1)
    starts = np.concatenate([np.arange(apart), np.arange(apart, len(values), step)])
    counts = np.diff(starts, append=len(values)).astype(np.float64)
    return np.add.reduceat(falling, starts) / counts, counts
