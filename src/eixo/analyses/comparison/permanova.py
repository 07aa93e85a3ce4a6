"""PERMANOVA with Euclidean distances (Anderson, 2001).

The sums of squared distances between rows equal sums of squares about the centroids. So the test
needs only the totals of each group, which are the product of permuted indicators with the table.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from eixo.analyses.comparison.permutations import Design, permutation_p_values
from eixo.arrays import FloatArray, IndexArray


@dataclass(frozen=True)
class Permanova:
    """The test that the groups have the same centroid."""

    between: float  # the sum of squares between the groups
    total: float
    df: tuple[int, int]  # between the groups, and within them
    p_value: float
    classical_p_value: float  # of F alone, which assumes equal dispersions
    smallest_p_value: float  # that so few different permutations allow

    @property
    def r2(self) -> float:
        return self.between / self.total if self.total else np.nan

    @property
    def f(self) -> float:
        return f_ratio(self.between, self.total, self.df)


def permanova(table: FloatArray, design: Design, draws: int, seed: int) -> Permanova:
    """Test whether the groups of `design` have the same centroid in a table of rows × variables.

    F is too often large if a small group is more dispersed than the others, or has heavier weights.
    The modified F of Anderson and others (2017) is not, so its p-value must be small too.
    """
    table = np.ascontiguousarray(table - np.average(table, axis=0, weights=design.weights))
    between, total = sums_of_squares(table, design)
    df = (len(design.sizes) - 1, len(table) - len(design.sizes))
    if not total or not design.can_move:
        return Permanova(between, total, df, np.nan, np.nan, np.nan)
    table /= np.sqrt(total)
    squares = np.vecdot(table, table)

    def statistics(orders: IndexArray, weights: FloatArray | None) -> FloatArray:
        return f_statistics(SortedRows.of(design, orders, weights), table, squares)

    cells = max(len(table), len(design.sizes) * table.shape[1])
    found = permutation_p_values(statistics, design, draws, seed, cells)
    classical, modified = found.p_values.tolist()
    p_value = max(classical, modified) if design.weights is None else modified
    return Permanova(between, total, df, p_value, classical, float(found.smallest[1]))


@dataclass(frozen=True, eq=False)
class SortedRows:
    """Some permutations, with the places of each sorted by group."""

    rows: IndexArray  # permutations × places
    weights: FloatArray | None  # of the same shape
    sizes: IndexArray  # of the groups

    @classmethod
    def of(cls, design: Design, orders: IndexArray, weights: FloatArray | None) -> "SortedRows":
        places = design.by_group
        weights = None if weights is None else weights.take(places, axis=1)
        return cls(orders.take(places, axis=1), weights, design.sizes)

    @classmethod
    def unmoved(cls, design: Design) -> "SortedRows":
        weights = None if design.weights is None else design.weights[None]
        return cls.of(design, np.arange(len(design.labels))[None], weights)

    def totals(self, table: FloatArray, power: int = 1) -> FloatArray:
        """Sum the rows of each group, times their weights to a power: draws × groups × columns."""
        count = len(self.rows)
        factors = np.ones(self.rows.size) if self.weights is None else self.weights.ravel() ** power
        ends = np.append(0, np.cumsum(np.tile(self.sizes, count)))
        shape = (len(ends) - 1, len(table))
        indicators = csr_array((factors, self.rows.ravel(), ends), shape=shape)
        return np.asarray(indicators @ table).reshape(count, len(self.sizes), -1)

    def sums(self, values: FloatArray | None = None, power: int = 1) -> FloatArray:
        """Do the same for one number at each place, or for the weights alone: draws × groups."""
        if self.weights is not None:
            values = self.weights**power if values is None else values * self.weights**power
        if values is None:
            return np.tile(self.sizes.astype(np.float64), (len(self.rows), 1))
        return np.add.reduceat(values, np.cumsum(self.sizes) - self.sizes, axis=1)


def f_statistics(rows: SortedRows, table: FloatArray, squares: FloatArray) -> FloatArray:
    """Give R², which ranks permutations as F does, and the modified F, side by side.

    `squares` has the squared length of each row of the table.
    """
    totals, squares = rows.totals(table), squares[rows.rows]
    again = totals if rows.weights is None else rows.totals(table, 2)
    weight, squared_weight = rows.sums(), rows.sums(power=2)
    centroids = totals / weight[..., None]
    # This is Σ w² |z - c|², for each group and its centroid c.
    scatter = rows.sums(squares, 2) + np.vecdot(
        centroids, centroids * squared_weight[..., None] - 2 * again
    )
    overall, between, modified = modified_f(centroids, scatter, weight, squared_weight)
    total = rows.sums(squares).sum(axis=1) - weight.sum(axis=1) * np.vecdot(overall, overall)
    return np.column_stack([between / total.clip(1e-300), modified])


def modified_f(
    centroids: FloatArray, scatter: FloatArray, weight: FloatArray, squared_weight: FloatArray
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Give the overall centroid, the sum of squares between the groups, and the modified F.

    That F divides the sum of squares by its expected value, to which each group contributes the
    variance of its own centroid. For one variable it is the statistic of Brown and Forsythe.
    """
    shares = weight / weight.sum(axis=1, keepdims=True)
    overall = np.sum(shares[..., None] * centroids, axis=1)
    offsets = centroids - overall[:, None]
    between = np.sum(weight * np.vecdot(offsets, offsets), axis=1)
    freedom = weight**2 - squared_weight
    variances = scatter.clip(0) / np.where(freedom > 1e-12 * weight**2, freedom, np.inf)
    expected = np.sum(weight * (1 - shares) * variances, axis=1)
    return overall, between, between / np.maximum(expected, 1e-10 * between + 1e-300)


def centroids_of(table: FloatArray, design: Design) -> FloatArray:
    """Give the weighted mean of each group: groups × variables."""
    rows = SortedRows.unmoved(design)
    return np.asarray(rows.totals(table)[0] / rows.sums()[0, :, None])


def sums_of_squares(table: FloatArray, design: Design) -> tuple[float, float]:
    """Give the weighted sum of squares between the groups, and the total one."""
    weights = np.ones(len(table)) if design.weights is None else design.weights
    mean = weights @ table / weights.sum()
    centred = table - mean
    total = float(weights @ np.vecdot(centred, centred))
    if total <= 1e-26 * weights.sum() * (mean @ mean):  # the rows are equal, but for rounding
        return 0.0, 0.0
    offsets = centroids_of(centred, design)
    between = float(np.bincount(design.labels, weights) @ np.vecdot(offsets, offsets))
    return min(between, total), total


def f_ratio(between: float, total: float, df: tuple[int, int]) -> float:
    """Divide the mean square between the groups by the mean square within them."""
    if not total or not all(df):
        return np.nan
    within = total - between
    return between / df[0] / (within / df[1]) if within > 1e-13 * total else np.inf
