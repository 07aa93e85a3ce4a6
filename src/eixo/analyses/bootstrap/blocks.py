"""The block bootstrap for rows in order of time, which keeps neighbours together."""

import numpy as np

from eixo.analyses.common.serial import autocorrelation
from eixo.arrays import IndexArray, positions
from eixo.messages import InputError, Option, _
from eixo.model.components import with_components
from eixo.model.fit import Fit
from eixo.model.projection import scores
from eixo.model.time_order import time_order

FEWEST_BLOCKS, FEWEST_EFFECTIVE_ROWS, COMPONENTS_MEASURED = 6, 8, 3
# Carlstein's length is best for estimating a variance. An interval needs longer blocks.
LENGTHENING = 1.5


def blocks_in_time(fit: Fit) -> IndexArray | None:
    """Assign each fitted row to a block, or return None if the rows can be drawn one by one.

    The length of a block follows Carlstein (1986), for the squared scores of the leading component
    that is most autocorrelated.
    """
    if (order := time_order(fit)) is None:
        return None
    leading = with_components(fit, min(fit.n_components, COMPONENTS_MEASURED))
    series = scores(leading)[fit.require_data(_("the bootstrap")).fitted][order].T
    n_rows = series.shape[1]
    rho = min(max(autocorrelation(one[None] - one.mean()) ** 2 for one in series), 0.999)
    if rho > 0.5 and n_rows * (1 - rho) / (1 + rho) < FEWEST_EFFECTIVE_ROWS:
        raise InputError(
            _(
                "There are no bootstrap intervals: the rows change so slowly in time, as with a "
                "trend, that they are worth fewer than {fewest} independent ones. Analyse the "
                "changes from each row to the next, or give {option} if the order means nothing.",
                fewest=FEWEST_EFFECTIVE_ROWS,
                option=Option("ordered", False),
            )
        )
    length = LENGTHENING * (2 * rho / (1 - rho**2)) ** (2 / 3) * n_rows ** (1 / 3)
    if length < 2 or n_rows < 2 * FEWEST_BLOCKS:
        return None
    blocks = np.empty(n_rows, dtype=np.intp)
    count = max(int(n_rows / length), FEWEST_BLOCKS)
    blocks[positions(order, n_rows)] = np.arange(n_rows) * count // n_rows
    return blocks


def widening(n_blocks: int, level: float) -> float:
    """Return the factor that widens an interval from few blocks, as Student's t does beside z."""
    from scipy.special import ndtri, stdtrit

    tail = (1 + level) / 2
    return float(stdtrit(n_blocks - 1, tail) / ndtri(tail) * np.sqrt(n_blocks / (n_blocks - 1)))
