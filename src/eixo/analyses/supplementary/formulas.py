"""Relate the components to columns that took no part in them, over the fitted rows."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np

from eixo.analyses.supplementary.sums import (
    LevelSums,
    MeasureSums,
    squared_centroids,
    sums_with_scores,
)
from eixo.arrays import EPSILON, FloatArray, IndexArray
from eixo.model.fit import Fit, remember


@dataclass(frozen=True)
class Correlated:
    """A numeric column. One that is constant or empty correlates 0 with every component."""

    name: Hashable
    correlations: FloatArray  # one for each kept component
    std: float  # the standard deviation as analysed: 1 in a correlation PCA
    n_rows: float  # the number of rows with a value; Kish's count if weighted


@dataclass(frozen=True)
class Grouped:
    """A categorical column. Arrays are levels × components, for the levels among fitted rows."""

    name: Hashable
    levels: tuple[str, ...]
    counts: IndexArray
    shares: FloatArray  # each level's share of the total weight
    coordinates: FloatArray  # mean scores
    v_tests: FloatArray
    eta2: FloatArray  # one for each component
    separation: FloatArray  # the η² that is tested, with each mean weighted by its precision
    n_rows: float


def correlated(fit: Fit) -> tuple[Correlated, ...]:
    """Relate each numeric supplementary column to the components."""
    return tuple(column for column in _related(fit) if isinstance(column, Correlated))


def grouped(fit: Fit) -> tuple[Grouped, ...]:
    """Relate each categorical supplementary column to the components."""
    return tuple(column for column in _related(fit) if isinstance(column, Grouped))


@remember
def _related(fit: Fit) -> tuple[Correlated | Grouped, ...]:
    return tuple(
        _correlate(fit, sums) if isinstance(sums, MeasureSums) else _group(fit, sums)
        for sums in sums_with_scores(fit)
    )


def _correlate(fit: Fit, sums: MeasureSums) -> Correlated:
    scatter, weight = sums.moments.scatter, sums.moments.weight
    n_rows = weight**2 / sums.squared_weight if weight else 0.0
    spreads = np.sqrt(scatter.diagonal().clip(0))
    if n_rows <= 1 or spreads[0] <= 8 * EPSILON * abs(sums.moments.mean[0]) * np.sqrt(weight):
        return Correlated(sums.name, np.zeros(fit.n_components), 0.0, n_rows)
    correlations = _ratio(scatter[0], spreads[0] * spreads)[1 : fit.n_components + 1]
    std = (
        1.0
        if fit.standardisation.scaled
        else float(spreads[0] / np.sqrt(weight * (1 - fit.decomposition.ddof / n_rows)))
    )
    return Correlated(sums.name, correlations.clip(-1, 1), std, n_rows)


def _group(fit: Fit, sums: LevelSums) -> Grouped:
    """Compute a categorical column's mean scores, v-tests and η².

    A v-test is a category's offset from the mean, in standard errors of a random group.
    """
    weight = float(sums.weights.sum()) or 1
    shares = sums.weights[:, None] / weight
    means = sums.totals[:, : fit.n_components] / sums.weights[:, None]
    mean = np.sum(shares * means, axis=0)
    offsets, variance = means - mean, (sums.squares[: fit.n_components] / weight - mean**2).clip(0)

    # The offset is Σ aᵢ Fᵢ, with aᵢ = wᵢ (1/W - 1) for members, of weight W, and -wᵢ for others.
    inside = sums.squared_weights[:, None] / weight**2
    everyone = float(inside.sum())
    leverage = inside * (1 / shares - 1) ** 2 + (everyone - inside)
    errors = np.sqrt(leverage * variance / max(1 - everyone, EPSILON)) * (len(sums.levels) > 1)
    effective = shares**2 / inside
    apart = np.sum(effective * (means - effective.T @ means / (effective.sum() or 1)) ** 2, axis=0)
    return Grouped(
        sums.name,
        sums.levels,
        sums.counts.astype(np.intp),
        shares[:, 0],
        means,
        _ratio(offsets, errors),
        _ratio(np.sum(shares * offsets**2, axis=0), variance).clip(0, 1),
        _ratio(everyone * apart, variance).clip(0, 1),
        1 / everyone if everyone else 0.0,
    )


def correlations(fit: Fit) -> FloatArray:
    """Correlate each numeric column (a line) with each component (a column)."""
    return _stacked(fit, (variable.correlations for variable in correlated(fit)))


def variable_coordinates(fit: Fit) -> FloatArray:
    """Place the numeric columns in a biplot of scaling 2, where the variables are U Λ^½."""
    return _stacked(fit, (variable.correlations * variable.std for variable in correlated(fit)))


def category_names(fit: Fit) -> list[str]:
    """Name the levels. A level that two columns share is written as column=level."""
    uses = Counter(level for column in grouped(fit) for level in column.levels)
    return [
        level if uses[level] == 1 else f"{column.name}={level}"
        for column in grouped(fit)
        for level in column.levels
    ]


def category_coordinates(fit: Fit) -> FloatArray:
    """Give the mean scores of each category."""
    return _stacked(fit, (column.coordinates for column in grouped(fit)))


def v_tests(fit: Fit) -> FloatArray:
    """Give each category's mean scores, in standard errors of a random group of its size."""
    return _stacked(fit, (column.v_tests for column in grouped(fit)))


def eta2(fit: Fit) -> FloatArray:
    """Give the share of each component's variance that lies between a column's categories."""
    return _stacked(fit, (column.eta2 for column in grouped(fit)))


def category_cos2(fit: Fit) -> FloatArray:
    """Give the share of each category's squared distance from the centre in each component."""
    squares = np.concatenate([[], *squared_centroids(fit)])
    return _ratio(category_coordinates(fit) ** 2, squares[:, None]).clip(0, 1)


def _ratio(above: FloatArray, below: FloatArray) -> FloatArray:
    return above / np.where(below > 0, below, np.inf)


def _stacked(fit: Fit, lines: Iterable[FloatArray]) -> FloatArray:
    return np.vstack([np.empty((0, fit.n_components)), *lines])
