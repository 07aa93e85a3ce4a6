"""The rows of a stream that a figure shows: a random sample, and the most extreme ones."""

from dataclasses import dataclass, replace

import numpy as np
from xxhash import xxh3_64_intdigest

from eixo.arrays import BoolArray, FloatArray, IndexArray
from eixo.messages import _
from eixo.model.fit import WORST_KEPT, Fit, Ranking
from eixo.tables.streams.chunk import Chunk, joined

SAMPLED_ROWS, SAMPLED_CELLS = 20_000, 2**24


@dataclass(frozen=True)
class Picked:
    """Rows drawn at random, the supplementary ones, and those furthest past an outlier limit."""

    rows: Chunk
    positions: IndexArray
    excess: FloatArray  # the ratio to the outlier limit; NaN for a row that is kept anyway
    n_rows: int
    n_extreme: int

    def __add__(self, later: "Picked") -> "Picked":
        both = Picked(
            joined([self.rows, later.rows]),
            np.concatenate([self.positions, later.positions + self.n_rows]),
            np.concatenate([self.excess, later.excess]),
            self.n_rows + later.n_rows,
            self.n_extreme + later.n_extreme,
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


def sample_size(n_columns: int) -> int:
    """Return the approximate number of rows to draw at random."""
    return min(SAMPLED_ROWS, SAMPLED_CELLS // n_columns)


def pick(piece: Fit, chunk: Chunk, ranking: Ranking | None, share: float) -> Picked:
    """Draw a share of the chunk's rows. `piece` is the fit with just those rows."""
    data = piece.require_data(_("a sample"))
    excess = np.zeros(len(chunk)) if ranking is None else np.nan_to_num(ranking(piece))
    seed = xxh3_64_intdigest(data.blocks.read(slice(0, 4)).tobytes())
    drawn = np.random.default_rng([seed, chunk.start]).random(len(chunk)) < share
    drawn[data.supplementary_rows] = True
    n_extreme = int(np.sum(excess > 1))
    excess[drawn] = np.nan
    return Picked(chunk, np.arange(len(chunk)), excess, len(chunk), n_extreme).keeping(drawn)
