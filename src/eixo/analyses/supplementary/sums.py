"""The sums over rows that the supplementary statistics need. Those of chunks add up."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from eixo.arrays import Blocks, Dense, FloatArray, IndexArray
from eixo.messages import _
from eixo.model.data import Data
from eixo.model.fit import Fit
from eixo.model.projection import Standardised, scores
from eixo.model.supplements import Grouping, Measure
from eixo.solvers.moments import Moments, moments
from eixo.solvers.passes import row_blocks


@dataclass(frozen=True)
class MeasureSums:
    """The sums of a numeric column and of the scores, over the rows that have a value."""

    name: Hashable
    moments: Moments  # the moments of the column followed by the scores
    squared_weight: float

    def __add__(self, other: "MeasureSums") -> "MeasureSums":
        squared_weight = self.squared_weight + other.squared_weight
        return MeasureSums(self.name, self.moments + other.moments, squared_weight)


@dataclass(frozen=True)
class LevelSums:
    """The sums of a categorical column. Each array has a line for each level that occurs."""

    name: Hashable
    levels: tuple[str, ...]
    counts: FloatArray
    weights: FloatArray
    squared_weights: FloatArray
    totals: FloatArray  # the weighted sum of each coordinate
    squares: FloatArray  # the weighted sum of squares of each coordinate, over all levels

    def __add__(self, other: "LevelSums") -> "LevelSums":
        both = {*self.levels, *other.levels}
        whole = (sums.levels for sums in (self, other) if len(sums.levels) == len(both))
        levels = next(whole, None) or tuple(sorted(both))
        line = {level: place for place, level in enumerate(levels)}

        def added(ours: FloatArray, theirs: FloatArray) -> FloatArray:
            sums = np.zeros((len(levels), *ours.shape[1:]))
            sums[[line[level] for level in self.levels]] += ours
            sums[[line[level] for level in other.levels]] += theirs
            return sums

        return LevelSums(
            self.name,
            levels,
            added(self.counts, other.counts),
            added(self.weights, other.weights),
            added(self.squared_weights, other.squared_weights),
            added(self.totals, other.totals),
            self.squares + other.squares,
        )


@dataclass(frozen=True)
class _ColumnSums:
    columns: tuple[MeasureSums | LevelSums, ...]

    def __add__(self, other: "_ColumnSums") -> "_ColumnSums":
        pairs = zip(self.columns, other.columns, strict=True)
        return _ColumnSums(tuple(ours + theirs for ours, theirs in pairs))  # type: ignore[operator]


def sums_with_scores(fit: Fit) -> tuple[MeasureSums | LevelSums, ...]:
    """Sum each supplementary column with the scores on the kept components, or on more."""
    if (first := fit.rows.first) is None or not first.supplements:
        return ()
    passes = fit.rows.remembered.setdefault("supplements", {})
    if max(passes, default=0) < fit.n_components:
        passes[fit.n_components] = fit.rows.total(
            fit, _with_scores, _("Relating the supplementary columns")
        )
    each: _ColumnSums = passes[max(passes)]
    return each.columns


def squared_centroids(fit: Fit) -> list[FloatArray]:
    """Give the squared distance of each level from the centre, for each categorical column."""
    scored = [sums for sums in sums_with_scores(fit) if isinstance(sums, LevelSums)]
    if scored and not (fit.decomposition.complete and fit.n_components == len(fit.spectrum)):
        each = fit.rows.total(fit, _with_variables, _("Relating the supplementary columns"))
        scored = [sums for sums in each.columns if isinstance(sums, LevelSums)]
    return [np.sum(sums.totals**2, axis=1) / sums.weights**2 for sums in scored]


def _with_scores(fit: Fit) -> _ColumnSums:
    data = fit.require_data(_("supplementary columns"))
    fitted = scores(fit)[data.fitted]
    return _ColumnSums(
        tuple(
            _of_measure(data, column, fitted)
            if isinstance(column, Measure)
            else _of_grouping(data, column, Dense(fitted))
            for column in data.supplements
        )
    )


def _with_variables(fit: Fit) -> _ColumnSums:
    data = fit.require_data(_("supplementary columns"))
    table = Standardised(fit, data.values(data.fitted))
    groupings = (column for column in data.supplements if isinstance(column, Grouping))
    return _ColumnSums(tuple(_of_grouping(data, column, table) for column in groupings))


def _weights(data: Data, rows: IndexArray) -> FloatArray:
    return np.ones(len(rows)) if data.weights is None else data.weights[rows]


def _of_measure(data: Data, measure: Measure, fitted: FloatArray) -> MeasureSums:
    values = measure.values[data.fitted]
    known = np.flatnonzero(~np.isnan(values))
    weights = _weights(data, known)
    record = moments(Dense(np.column_stack([values[known], fitted[known]])), weights)
    return MeasureSums(measure.name, record, float(np.sum(weights**2)))


def _of_grouping(data: Data, grouping: Grouping, coordinates: Blocks) -> LevelSums:
    from scipy.sparse import csc_array

    codes = grouping.codes[data.fitted]
    known = np.flatnonzero(codes >= 0)
    present, members, counts = np.unique(codes[known], return_inverse=True, return_counts=True)
    weights = _weights(data, known)
    membership = csc_array((weights, (members, known)), shape=(len(present), len(codes)))
    totals, squares = np.zeros((len(present), coordinates.shape[1])), np.zeros(coordinates.shape[1])
    for rows in row_blocks(coordinates.shape):
        block, their = coordinates.read(rows), membership[:, rows]
        totals += their @ block
        squares += their.sum(axis=0) @ block**2
    return LevelSums(
        grouping.name,
        tuple(grouping.levels[code] for code in present.tolist()),
        counts.astype(np.float64),
        np.bincount(members, weights).astype(np.float64),
        np.bincount(members, weights**2).astype(np.float64),
        totals,
        squares,
    )
