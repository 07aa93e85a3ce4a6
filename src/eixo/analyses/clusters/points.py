"""The scores that are clustered, in an order that does not depend on the table's."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from xxhash import xxh3_64_intdigest

from eixo.arrays import FloatArray, IndexArray, positions, subset
from eixo.messages import _
from eixo.model.fit import Fit
from eixo.model.projection import scores_of

MOST_HELD_CELLS, FEWEST_HELD_ROWS = 2**23, 50_000
KEPT_BITS = 24  # of a score, counted from the standard deviation of the first component


@dataclass(frozen=True, eq=False)
class Points:
    """Weighted points: rows, or the means of groups of rows."""

    at: FloatArray  # points × components
    weights: FloatArray

    def __len__(self) -> int:
        return len(self.weights)

    def take(self, chosen: IndexArray) -> "Points":
        return Points(self.at[chosen], self.weights[chosen])

    def sample(self, count: int, random: "np.random.Generator") -> "Points":
        """Draw `count` points without replacement, or give all if there are no more."""
        if len(self) <= count:
            return self
        return self.take(np.sort(random.choice(len(self), count, replace=False)))

    def grouped(self, groups: IndexArray, count: int) -> "Points":
        """Give the mean and the weight of each group. An empty group lies at the origin."""
        weights = np.bincount(groups, self.weights, count).astype(np.float64)
        sums = [np.bincount(groups, self.weights * column, count) for column in self.at.T]
        return Points(np.column_stack(sums) / np.where(weights > 0, weights, 1)[:, None], weights)

    def distinct(self) -> "Points":
        """Merge equal points, which must be next to each other, and add up their weights."""
        starts = np.flatnonzero(np.r_[True, (self.at[1:] != self.at[:-1]).any(axis=1)])
        if len(starts) == len(self):
            return self
        return Points(self.at[starts], np.add.reduceat(self.weights, starts))


def fitted_points(fit: Fit, axes: FloatArray, seed: int) -> Points:
    """Give the fitted rows' coordinates, sorted. Of a very large table, give a random share."""
    held = max(MOST_HELD_CELLS // axes.shape[1], FEWEST_HELD_ROWS)
    work = partial(_of_chunk, axes, held / (fit.n_rows or 1), seed)
    table = np.vstack(fit.rows.total(fit, work, _("Scoring the rows")))
    table = table[np.lexsort(table.T[::-1])]
    return Points(np.ascontiguousarray(table[:, :-1]), table[:, -1].copy())


def rounding_step(fit: Fit) -> float:
    """The last digits of a score depend on the order of the rows, so they must not break ties."""
    return float(2.0 ** (np.floor(np.log2(1.3 * np.sqrt(fit.spectrum[0]))) - KEPT_BITS))


def _of_chunk(axes: FloatArray, share: float, seed: int, fit: Fit) -> tuple[FloatArray, ...]:
    """Give the rounded coordinates and then the weight, in a tuple so that chunks add up."""
    data, step = fit.require_data(_("clusters")), rounding_step(fit)
    rows = positions(data.fitted, data.table.n_rows)
    weights = np.ones(len(rows)) if data.weights is None else data.weights
    if share < 1:
        stream = xxh3_64_intdigest(data.blocks.read(slice(0, 4)).tobytes())
        drawn = np.random.default_rng([seed, stream]).random(len(rows)) < share
        rows, weights = rows[drawn], weights[drawn]
    if len(rows) == 0:
        return ()
    at = scores_of(fit, subset(data.values(), rows), rows[:0], axes)
    fractions, exponents = np.frexp(weights)
    weights = np.ldexp(fractions.astype(np.float32).astype(np.float64), exponents)
    return (np.column_stack([np.round(at / step) * step, weights]),)
