"""How far each row's rank would move if the index were made from another sample of rows."""

from dataclasses import dataclass, replace

import numpy as np

from eixo.analyses.bootstrap.blocks import blocks_in_time
from eixo.analyses.bootstrap.resampling import drawn_rows
from eixo.analyses.common.seeds import FEWEST_DRAWS, in_batches
from eixo.analyses.composite.formulas import TIED_DECIMALS, Composite
from eixo.arrays import AnyArray, Dense, FloatArray, IndexArray, positions, subset
from eixo.memory import require_memory
from eixo.messages import Option, _
from eixo.messages.progress import Advance
from eixo.model.components import problem_of
from eixo.model.data import Data
from eixo.model.projection import Standardised
from eixo.model.settings import SEED
from eixo.options import require_level, whole_number
from eixo.solvers.solve import solve

DRAWS_IN_A_BATCH = 25


@dataclass(frozen=True, eq=False)
class Ranks:
    """Rank 1 is the highest index. Tied rows share the best of their ranks."""

    data: Data
    rows: IndexArray  # of the table: the active ones that have scores
    columns: dict[str, AnyArray]  # "rank", "lower" and "upper"
    draws: int
    level: float


def rank_intervals(
    found: Composite, draws: int = 1000, level: float = 0.95, seed: int = SEED
) -> Ranks:
    """Each draw refits the components on resampled rows, and then ranks all the rows by them."""
    require_level(level)
    draws, data = whole_number("draws", draws, FEWEST_DRAWS), found.fit.rows.whole(_("ranks"))
    fit, count = found.fit.with_data(data), len(found.mix)
    way_on = _("Ask for fewer {draws}.", draws=Option("draws"))
    require_memory(data.table.n_rows * (draws + 2 * len(fit.variables)), way_on)
    rows = positions(data.active, data.table.n_rows)
    table = Standardised(fit, data.values(rows)).read()
    rows, table = rows[~np.isnan(table[:, 0])], table[~np.isnan(table[:, 0])]
    fitted = Dense(Standardised(fit, data.values(data.fitted)).read())
    # Z is scaled already, so a covariance PCA needs its column weights no more.
    problem = replace(problem_of(fit, _("ranks")), values=fitted, wanted=count, precision=1e-16)
    problem = problem if problem.scale else replace(problem, column_weights=None)
    blocks, axis = blocks_in_time(fit), found.model.axes[:, 0]

    def draw(part: slice, random: np.random.Generator, advance: Advance) -> AnyArray:
        ranks = np.empty((part.stop - part.start, len(rows)), dtype=np.int32)
        for line in ranks:
            some, times = drawn_rows(random, fitted.shape[0], blocks)
            weights = times.astype(np.float64)
            weights *= 1 if problem.weights is None else problem.weights[some]
            drawn = replace(problem, values=subset(fitted, some), weights=weights)
            solution = solve(replace(drawn, divisor=float(weights.sum())))
            axes = solution.loadings
            # Each axis points the way of the index itself.
            mix = np.where(axis @ axes < 0, -1, 1) * solution.eigenvalues[: axes.shape[1]]
            line[:] = _ranks(table @ (solution.columns.factor * (axes @ mix)))
        advance(len(ranks))
        return ranks

    drawn = np.vstack(in_batches(_("Bootstrap"), draw, draws, DRAWS_IN_A_BATCH, seed))
    own = _ranks(table @ axis)
    lower = np.minimum(np.quantile(drawn, (1 - level) / 2, axis=0, method="lower"), own)
    upper = np.maximum(np.quantile(drawn, (1 + level) / 2, axis=0, method="higher"), own)
    return Ranks(data, rows, {"rank": own, "lower": lower, "upper": upper}, draws, level)


def _ranks(values: FloatArray) -> IndexArray:
    falling = -(values / (np.ptp(values) or 1)).round(TIED_DECIMALS)
    _distinct, run, sizes = np.unique(falling, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(sizes) - sizes + 1)[run])
