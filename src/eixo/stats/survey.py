"""One pass over a stream for what a figure or a summary shows of its rows."""

from dataclasses import dataclass, replace

import numpy as np
from xxhash import xxh3_64_intdigest

from eixo.arrays import BoolArray, FloatArray, IndexArray
from eixo.messages import _
from eixo.model.fit import Fit, remember
from eixo.model.row_labels import RowLabels
from eixo.model.settings import require_level
from eixo.model.streaming.streamed import OnChunk, Streamed, beside_the_parser
from eixo.stats.outliers import (
    LEVEL,
    WORST_KEPT,
    Limits,
    Outliers,
    find_outliers,
    has_limits,
    judge,
    limits_of,
)
from eixo.stats.working_count import working_fit
from eixo.tables.streams.chunk import Chunk, joined

SAMPLED_ROWS, SAMPLED_CELLS = 20_000, 2**24


@dataclass(frozen=True)
class Picked:
    """Rows drawn at random, the supplementary ones, and those furthest past an outlier limit."""

    rows: Chunk
    positions: IndexArray
    excess: FloatArray  # over the limit, for a row that is here only as an outlier
    n_rows: int
    n_flagged: int

    def __add__(self, later: "Picked") -> "Picked":
        both = Picked(
            joined([self.rows, later.rows]),
            np.concatenate([self.positions, later.positions + self.n_rows]),
            np.concatenate([self.excess, later.excess]),
            self.n_rows + later.n_rows,
            self.n_flagged + later.n_flagged,
        )
        return both.keeping(np.isnan(both.excess))

    def keeping(self, wanted: BoolArray) -> "Picked":
        worst = np.argsort(-self.excess)[:WORST_KEPT]
        rows = np.union1d(np.flatnonzero(wanted), worst[self.excess[worst] > 1])
        return replace(
            self,
            rows=self.rows.take(rows),
            positions=self.positions[rows],
            excess=self.excess[rows],
        )


@dataclass(frozen=True)
class Survey:
    """What the pass looks for. Its answer is remembered on the stream."""

    limits: Limits | None  # None where the fit has too few rows for any
    share: float

    @classmethod
    def of(cls, fit: Fit, n_components: int | None = None, level: float = LEVEL) -> "Survey":
        limits = limits_of(fit, n_components, level) if n_components or has_limits(fit) else None
        rows = min(SAMPLED_ROWS, SAMPLED_CELLS // len(fit.header))
        return cls(limits, rows / _streamed(fit).n_read)

    def judge(self, piece: Fit) -> Outliers | None:
        return None if self.limits is None else judge(piece, self.limits)

    def pick(self, piece: Fit, chunk: Chunk, outliers: Outliers | None) -> Picked:
        data, excess = piece.require_data(_("a sample")), np.zeros(len(chunk))
        if outliers is not None:
            excess = np.nan_to_num(np.maximum(outliers.t2_excess, outliers.q_excess))
        seed = xxh3_64_intdigest(data.blocks.read(slice(0, 4)).tobytes())
        drawn = np.random.default_rng([seed, chunk.start]).random(len(chunk)) < self.share
        drawn[data.supplementary_rows] = True
        n_flagged = int(np.sum(excess > 1))
        excess[drawn] = np.nan
        return Picked(chunk, np.arange(len(chunk)), excess, len(chunk), n_flagged).keeping(drawn)

    def run(self, fit: Fit) -> Picked:
        streamed = _streamed(fit)
        if self not in streamed.remembered:
            work = OnChunk.of(fit, lambda piece, chunk: self.pick(piece, chunk, self.judge(piece)))
            with beside_the_parser(len(fit.variables)):
                streamed.remembered[self] = streamed.stream.total(work, _("Going through the rows"))
        picked: Picked = streamed.remembered[self]
        return picked


@remember
def sampled(fit: Fit) -> Fit:
    """A streamed fit, with some of its rows in memory for a figure. Any other fit, as it is."""
    if fit.streamed is None or fit.data is not None:
        return fit
    done = (key for key in fit.streamed.remembered if isinstance(key, Survey))
    return _with_rows(fit, (next(done, None) or Survey.of(fit)).run(fit))


def own_outliers(fit: Fit, n_components: int | None = None, level: float = LEVEL) -> Outliers:
    """Among a fit's own rows. Of a stream, all are judged and counted, but only some are kept."""
    if fit.streamed is None:
        return find_outliers(fit, n_components, level)
    require_level(level)
    count = working_fit(fit, n_components).n_components
    picked = Survey.of(fit, count, level).run(fit)
    found = find_outliers(_with_rows(fit, picked), count, level)
    return replace(found, whole=(picked.n_flagged, picked.n_rows))


def _with_rows(fit: Fit, picked: Picked) -> Fit:
    streamed = _streamed(fit)
    data, _omissions = streamed.recipe.read(streamed.stream.as_table(picked.rows))
    labels = data.labels
    if labels.are_numbers:
        labels = RowLabels.listed(data.table, picked.positions + streamed.stream.first_row)
    return replace(fit, data=replace(data, labels=labels, part_of=picked.n_rows))


def _streamed(fit: Fit) -> Streamed:
    assert fit.streamed is not None
    return fit.streamed
