"""Describe the clusters in the table's own variables, in one pass over the fitted rows."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csc_array

from eixo.analyses.clusters.assignment import centres_of, nearest
from eixo.analyses.clusters.points import rounding_step
from eixo.arrays import EPSILON, Blocks, FloatArray, IndexArray, positions, subset
from eixo.messages import _
from eixo.model.data import Data
from eixo.model.derived import DerivedModel
from eixo.model.fit import Fit
from eixo.model.preprocessing import positions_in
from eixo.model.projection import coordinates_on
from eixo.solvers.passes import row_blocks

TYPICAL_ROWS = 5

Typical = tuple[float, str | int]  # a row's distance from its centre, and its label or number


@dataclass(frozen=True, eq=False)
class Profiles:
    """Tables are clusters × variables, in the variables' own units, from the measured cells."""

    counts: IndexArray  # of fitted rows
    shares: FloatArray  # of the weight
    within_share: float  # of the sum of squares on the components
    means: FloatArray
    overall: FloatArray  # the mean of each variable
    std: FloatArray  # of each variable, with divisor n
    v_tests: FloatArray
    typical: list[list[Typical]]  # for each cluster, the nearest first

    @property
    def differences(self) -> FloatArray:
        """From the overall mean, in standard deviations."""
        return np.asarray((self.means - self.overall) / np.where(self.std > 0, self.std, np.inf))


def profiles_of(fit: Fit, model: DerivedModel) -> Profiles:
    count = len(centres_of(model))
    # Values are summed from the mean, where it is known, so that large ones lose no digits.
    origin = fit.require_center(_("clusters")) * (fit.preprocessing.transform is None)
    on_axes, cells = np.zeros((count, 3 + model.axes.shape[1])), np.zeros((4, count, len(origin)))
    typical: list[list[Typical]] = [[] for _cluster in range(count)]
    for (scores, values, rows), shift in fit.rows.each(fit, partial(_sums, model, origin)):
        on_axes += scores
        cells += values
        for kept, more in zip(typical, rows, strict=True):
            kept += [(far, row + shift if isinstance(row, int) else row) for far, row in more]
            kept[:] = sorted(kept)[:TYPICAL_ROWS]

    (counts, weights, squares), totals = on_axes[:, :3].T, on_axes[:, 3:]
    within = squares.sum() - np.sum(totals**2 / weights.clip(1e-300)[:, None])
    total = squares.sum() - np.sum(totals.sum(axis=0) ** 2) / weights.sum()
    means, overall, std, v_tests = _compared(cells)
    return Profiles(
        counts.astype(np.intp),
        weights / weights.sum(),
        max(float(within / total), 0),
        means + origin,
        overall + origin,
        std,
        v_tests,
        typical,
    )


def _compared(cells: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
    """A v-test is a mean's distance from the overall one, in standard errors of a random group.

    Without weights, the squared error is (N - n) / (N - 1) × variance / n, as in FactoMineR.
    """
    weights, squared_weights, totals, squares = cells / cells[0].sum(axis=0)
    shares = np.where(weights > 0, weights, np.nan)
    means, overall = totals / shares, totals.sum(axis=0)
    variance = squares.sum(axis=0) - overall**2
    variance[variance <= 64 * EPSILON * overall**2] = 0
    inside = squared_weights / cells[0].sum(axis=0)
    everyone = inside.sum(axis=0)
    leverage = inside * (1 / shares - 1) ** 2 + (everyone - inside)
    errors = np.sqrt(leverage * variance / (1 - everyone).clip(EPSILON))
    v_tests = (means - overall) / np.where(errors > 0, errors, np.inf)
    return means, overall, np.sqrt(variance), v_tests


def _sums(
    model: DerivedModel, origin: FloatArray, fit: Fit
) -> tuple[FloatArray, FloatArray, list[list[Typical]]]:
    """By cluster, give the sums of the scores, those of the variables, and the typical rows."""
    data, centres = fit.require_data(_("clusters")), centres_of(model)
    rows = positions(data.fitted, data.table.n_rows)
    weights = np.ones(len(rows)) if data.weights is None else data.weights
    at = coordinates_on(fit, model.axes)[data.fitted]
    groups, count = nearest(centres, at), len(centres)
    members = csc_array((weights, groups, np.arange(len(rows) + 1)), shape=(count, len(rows)))
    squares = np.einsum("ij,ij->i", at, at)
    sizes = [np.bincount(groups, by, count) for by in (None, weights, weights * squares)]

    values, cells = subset(_measured(fit, data), data.fitted), np.zeros((4, count, len(origin)))
    for part in row_blocks(values.shape) if len(rows) else ():
        block, these = values.read(part) - origin, members[:, part]
        known = ~np.isnan(block)
        block[~known] = 0
        sums = these @ known, these.power(2) @ known, these @ block, these @ block**2
        cells += np.array(sums)

    step = 16 * rounding_step(fit)
    distances = np.round(np.linalg.norm(at - centres[groups], axis=1) / step) * step
    measured = ~np.isin(rows, data.mostly_missing)
    chosen = (np.flatnonzero(measured & (groups == group)) for group in range(count))
    typical = [_typical(data, rows[some], distances[some]) for some in chosen]
    return np.c_[np.transpose(sizes), members @ at], cells, typical


def _measured(fit: Fit, data: Data) -> Blocks:
    """Give the variables before any transform, with NaN where a cell was imputed."""
    if fit.preprocessing.transform is None and data.filled is None:
        return data.values()
    return data.table.numbers(positions_in(data.table.names, fit.variables))


def _typical(data: Data, rows: IndexArray, distances: FloatArray) -> list[Typical]:
    """Rows at the same distance go by their labels, so that the table's order does not matter."""
    if len(rows) > TYPICAL_ROWS:
        near = distances <= np.partition(distances, TYPICAL_ROWS - 1)[TYPICAL_ROWS - 1]
        rows, distances = rows[near], distances[near]
    labels = (
        data.labels.cells(rows).tolist() if data.labels.are_numbers else data.labels.texts(rows)
    )
    return sorted(zip(distances.tolist(), labels, strict=True))[:TYPICAL_ROWS]
