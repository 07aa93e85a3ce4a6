"""The test that the groups are equally dispersed about their centroids (Anderson, 2006)."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.special import fdtrc

from eixo.analyses.comparison.permanova import (
    SortedRows,
    centroids_of,
    f_ratio,
    modified_f,
    sums_of_squares,
)
from eixo.analyses.comparison.permutations import Design, permutation_p_values
from eixo.arrays import BoolArray, FloatArray, IndexArray

# The residuals of a smaller group are too correlated for their permutation to be trusted alone.
SMALL_GROUP = 10
MOST_SLICED = 50  # groups


@dataclass(frozen=True, eq=False)
class Dispersion:
    """The analysis of variance of the rows' distances from the centroids of their groups."""

    f: float
    p_value: float
    distances: FloatArray  # of each row
    means: FloatArray  # of the distances in each group


def dispersion_test(
    table: FloatArray, measured: BoolArray | None, design: Design, draws: int, seed: int
) -> Dispersion:
    """Test the dispersions by permutations, finding the centroids again for each.

    A row is nearer to the centroid of a small group than to the true centre, so the p-value comes
    from distances that are corrected for that. `measured` is False where a cell was imputed. Such a
    cell has too little noise, so the distance of its row is estimated from the other cells.
    """
    labels = design.labels
    weights = np.ones(len(table)) if design.weights is None else design.weights
    residuals = table - centroids_of(table, design)[labels]
    residuals[np.abs(residuals) <= 1e-13 * np.abs(table)] = 0
    cell_weights = None if measured is None else _cell_weights(residuals, measured)
    distances = np.sqrt(_squared_lengths(residuals, cell_weights))
    means = centroids_of(distances[:, None], design)[:, 0]
    df = (len(means) - 1, len(table) - len(means))
    f = f_ratio(*sums_of_squares(distances[:, None], design), df)
    if np.isnan(f) or design.sizes.max() < 3:  # two rows are equally far from their centroid
        return Dispersion(np.nan, np.nan, distances, means)

    shrinkage = np.empty(len(table))
    shrinkage[design.by_group] = _shrinkage(SortedRows.unmoved(design))[0]
    unit = np.sqrt(np.average(distances**2, weights=weights))
    residuals /= unit
    groups = [slice(*ends) for ends in pairwise([0, *np.cumsum(design.sizes)])]

    def statistic(
        moved: FloatArray, orders: IndexArray, their_weights: FloatArray | None
    ) -> FloatArray:
        rows = SortedRows.of(design, orders, their_weights)
        centroids = rows.totals(moved) / rows.sums()[..., None]
        offsets = moved.take(rows.rows, axis=0)
        if len(groups) > MOST_SLICED:
            offsets -= np.repeat(centroids, design.sizes, axis=1)
        else:  # which makes no second array of that size
            for group, places in enumerate(groups):
                offsets[:, places] -= centroids[:, group, None]
        # Without a permutation, the residuals are about their centroids already.
        if (unmoved := (orders == np.arange(len(table))).all(axis=1)).any():
            offsets[unmoved] = residuals[design.by_group]
        their_cells = None if cell_weights is None else cell_weights[rows.rows]
        squares = _squared_lengths(offsets, their_cells) / _shrinkage(rows)
        # From some of its cells, a squared distance is estimated without bias. A distance is not.
        return _one_way(rows, np.sqrt(squares) if measured is None else squares)

    # Permuting the rows is exact if the groups are alike in every way, however skewed they are.
    # Permuting the residuals also holds if the centroids differ. The larger p-value is taken.
    cells = table.size // 2 + 1
    p_values = np.array(
        [
            permutation_p_values(partial(statistic, moved), design, draws, seed, cells).p_values
            for moved in (table / unit, residuals / np.sqrt(shrinkage)[:, None])
        ]
    )
    p_value = p_values.max() if design.weights is None else p_values[:, 1].max()
    if design.sizes.min() < SMALL_GROUP:
        p_value = np.fmax(p_value, _normal_p_value(distances / np.sqrt(shrinkage), design, df))
    return Dispersion(f, float(p_value), distances, means)


def _normal_p_value(distances: FloatArray, design: Design, df: tuple[int, int]) -> float:
    """Test the distances by the F distribution, as if the rows were normal.

    In a group of n rows, two squared distances have the correlation 1 / (n - 1)². That raises the
    variance of the group's mean, against the variance within it, by (n - 1) / (n - 2).
    """
    sizes = design.sizes.clip(3)
    f = f_ratio(*sums_of_squares(distances[:, None], Design(design.labels)), df)
    return float(fdtrc(*df, f / np.mean((sizes - 1) / (sizes - 2))))


def _one_way(rows: SortedRows, values: FloatArray) -> FloatArray:
    """Give R² and the modified F of one value at each place, side by side."""
    weight = rows.sums()
    means = rows.sums(values) / weight
    squares = (values - np.repeat(means, rows.sizes, axis=1)) ** 2
    _overall, between, modified = modified_f(
        means[..., None], rows.sums(squares, 2), weight, rows.sums(power=2)
    )
    total = between + rows.sums(squares).sum(axis=1)
    return np.column_stack([between / total.clip(1e-300), modified])


def _shrinkage(rows: SortedRows) -> FloatArray:
    """Give the share of a row's variance that is left in its residual: 1 - 1/n, if unweighted."""
    if rows.weights is None:
        return np.repeat(1 - 1 / rows.sizes, rows.sizes)[None]
    weight = np.repeat(rows.sums(), rows.sizes, axis=1)
    squared_weight = np.repeat(rows.sums(power=2), rows.sizes, axis=1)
    return np.asarray(1 - 2 * rows.weights / weight + squared_weight / weight**2).clip(1e-12)


def _cell_weights(residuals: FloatArray, measured: BoolArray) -> FloatArray:
    """Weigh each row's measured cells so that they stand for the variance of the whole row."""
    variances = np.sum(residuals**2 * measured, axis=0) / measured.sum(axis=0).clip(1)
    held = measured @ variances
    return np.asarray(measured * (variances.sum() / np.where(held > 0, held, np.inf))[:, None])


def _squared_lengths(offsets: FloatArray, cell_weights: FloatArray | None) -> FloatArray:
    weighted = offsets if cell_weights is None else offsets * cell_weights
    return np.asarray(np.einsum("...j,...j->...", weighted, offsets))
