"""Relate the components to columns that took no part in them, over the fitted rows."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np

from eixo.arrays import EPSILON, BoolArray, FloatArray, IndexArray
from eixo.messages import _
from eixo.model.fit import Data, Fit, remember
from eixo.model.projection import Standardised, scores
from eixo.model.supplements import Grouping, Measure
from eixo.model.weights import effective_rows
from eixo.solvers.passes import row_blocks


@dataclass(frozen=True)
class Correlated:
    """A numeric column. One that is constant or empty correlates 0 with every component."""

    name: Hashable
    correlations: FloatArray  # one for each kept component
    std: float  # as it would be analysed: 1 in a correlation PCA
    n_rows: float  # that have a value; Kish's count if weighted


@dataclass(frozen=True)
class Grouped:
    """A categorical column. Arrays are levels × components, for the levels among fitted rows."""

    name: Hashable
    levels: tuple[str, ...]
    codes: IndexArray  # of the levels, in the column's `Grouping`
    counts: IndexArray
    shares: FloatArray  # of the weight
    coordinates: FloatArray  # mean scores
    v_tests: FloatArray
    eta2: FloatArray  # one for each component
    n_rows: float


@remember
def correlated(fit: Fit) -> tuple[Correlated, ...]:
    supplements = () if fit.data is None else fit.data.supplements
    return tuple(correlate(fit, column) for column in supplements if isinstance(column, Measure))


@remember
def grouped(fit: Fit) -> tuple[Grouped, ...]:
    supplements = () if fit.data is None else fit.data.supplements
    return tuple(group(fit, column) for column in supplements if isinstance(column, Grouping))


def correlate(fit: Fit, measure: Measure) -> Correlated:
    values = measure.values[_data(fit).fitted]
    known = ~np.isnan(values)
    none = Correlated(measure.name, np.zeros(fit.n_components), 0.0, float(known.sum()))
    if known.sum() < 2:
        return none
    shares, centred, _mean = _scores_where(fit, known)
    values = values[known] - (mean := shares @ values[known])
    spread = np.sqrt(shares @ values**2)
    if np.ptp(values) <= 8 * EPSILON * abs(mean):
        return none
    correlations = _ratio(shares * values @ centred, spread * np.sqrt(shares @ centred**2))
    n_rows = effective_rows(shares)
    std = 1.0 if fit.scaled else float(spread / np.sqrt(1 - fit.ddof / n_rows))
    return Correlated(measure.name, correlations.clip(-1, 1), std, n_rows)


def group(fit: Fit, grouping: Grouping) -> Grouped:
    """A v-test is a category's mean score over its standard error, were membership random."""
    codes = grouping.codes[_data(fit).fitted]
    known = codes >= 0
    present, members, counts = np.unique(codes[known], return_inverse=True, return_counts=True)
    levels = tuple(grouping.levels[code] for code in present.tolist())
    shares, centred, mean = _scores_where(fit, known)
    level_shares = np.asarray(np.bincount(members, shares), dtype=np.float64)[:, None]
    sums = np.column_stack([np.bincount(members, shares * column) for column in centred.T])
    offsets = sums / level_shares
    variance = shares @ centred**2

    # The offset is Σ aᵢ Fᵢ, with aᵢ = wᵢ (1/W - 1) for members, of weight W, and -wᵢ for others.
    inside, everyone = np.bincount(members, shares**2)[:, None], float(shares @ shares)
    leverage = inside * (1 / level_shares - 1) ** 2 + (everyone - inside)
    errors = np.sqrt(leverage * variance / max(1 - everyone, EPSILON)) * (len(levels) > 1)
    return Grouped(
        grouping.name,
        levels,
        present,
        counts,
        level_shares[:, 0],
        offsets + mean,
        _ratio(offsets, errors),
        _ratio(np.sum(level_shares * offsets**2, axis=0), variance).clip(0, 1),
        effective_rows(shares) if len(shares) else 0.0,
    )


def correlations(fit: Fit) -> FloatArray:
    """Supplementary variables × components."""
    return _stacked(fit, (variable.correlations for variable in correlated(fit)))


def variable_coordinates(fit: Fit) -> FloatArray:
    """Where a biplot in scaling 2 puts them, beside U Λ^½."""
    return _stacked(fit, (variable.correlations * variable.std for variable in correlated(fit)))


def category_names(fit: Fit) -> list[str]:
    """The levels, with the column's name before any that two columns share."""
    uses = Counter(level for column in grouped(fit) for level in column.levels)
    return [
        level if uses[level] == 1 else f"{column.name}={level}"
        for column in grouped(fit)
        for level in column.levels
    ]


def category_coordinates(fit: Fit) -> FloatArray:
    return _stacked(fit, (column.coordinates for column in grouped(fit)))


def v_tests(fit: Fit) -> FloatArray:
    return _stacked(fit, (column.v_tests for column in grouped(fit)))


def eta2(fit: Fit) -> FloatArray:
    """Categorical columns × components: the share of a component's variance between levels."""
    return _stacked(fit, (column.eta2 for column in grouped(fit)))


def category_cos2(fit: Fit) -> FloatArray:
    """The share of each category's squared distance from the centre that each component holds."""
    groupings = [column for column in _data(fit).supplements if isinstance(column, Grouping)]
    squares = [_centroid_squares(fit, *pair) for pair in zip(groupings, grouped(fit), strict=True)]
    shares = _ratio(category_coordinates(fit) ** 2, np.concatenate([[], *squares])[:, None])
    return shares.clip(0, 1)


def _centroid_squares(fit: Fit, grouping: Grouping, summary: Grouped) -> FloatArray:
    from scipy.sparse import csc_array

    data = _data(fit)
    codes = grouping.codes[data.fitted]
    rows = np.flatnonzero(codes >= 0)
    weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
    members = np.searchsorted(summary.codes, codes[rows])
    weights /= np.bincount(members, weights)[members]
    averaging = csc_array((weights, (members, rows)), shape=(len(summary.codes), len(codes)))
    table = Standardised(fit, data.values(data.fitted))
    centroids = np.zeros((len(summary.codes), table.shape[1]))
    for part in row_blocks(table.shape):
        centroids += averaging[:, part] @ table.read(part)
    return np.asarray(np.sum(centroids**2, axis=1))


def _data(fit: Fit) -> Data:
    return fit.require_data(_("supplementary columns"))


def _scores_where(fit: Fit, known: BoolArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Of some fitted rows: their shares of the weight, their centred scores, their mean score."""
    data = _data(fit)
    shares = np.ones(known.sum()) if data.weights is None else data.weights[known]
    shares = shares / shares.sum()
    centred = scores(fit)[data.fitted][known]
    mean = shares @ centred
    centred -= mean
    return shares, centred, mean


def _ratio(above: FloatArray, below: FloatArray) -> FloatArray:
    return above / np.where(below > 0, below, np.inf)


def _stacked(fit: Fit, lines: Iterable[FloatArray]) -> FloatArray:
    return np.vstack([np.empty((0, fit.n_components)), *lines])
