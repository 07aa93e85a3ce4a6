"""Weight, mean and centred cross-product of a table, in one pass."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from math import isfinite

import numpy as np

from eixo.arrays import Blocks, FloatArray
from eixo.solvers.passes import Shifter, row_blocks
from eixo.solvers.problem import NotFiniteError
from eixo.solvers.threads import in_parallel

# Blocks that share one origin. A fresh one now and then follows a table that is sorted or drifts.
BLOCKS_PER_ORIGIN = 16
# Each thread holds a few cross-products, so very large ones are left to BLAS's own threads.
LARGEST_THREADED_SIDE = 2048


@dataclass(frozen=True)
class Moments:
    """All that a PCA needs from some rows. The records of separate rows add up.

    The mean is kept as `origin + offset`: rounding it to one number would lose the small
    differences between large means on which a merge depends.
    """

    weight: float
    origin: FloatArray
    offset: FloatArray
    scatter: FloatArray

    @property
    def mean(self) -> FloatArray:
        return self.origin + self.offset

    def __add__(self, other: "Moments") -> "Moments":
        if self.weight == 0 or other.weight == 0:
            return self if other.weight == 0 else other
        weight = self.weight + other.weight
        gap = (other.origin - self.origin) + (other.offset - self.offset)
        scatter = np.outer(gap, gap)
        scatter *= self.weight * other.weight / weight
        scatter += self.scatter
        scatter += other.scatter
        return Moments(weight, self.origin, self.offset + gap * (other.weight / weight), scatter)


def moments(values: Blocks, weights: FloatArray | None = None) -> Moments:
    """The record of all rows. Weights are positive; a NaN or infinity raises `NotFiniteError`."""
    n_rows, n_columns = values.shape
    if n_rows == 0:
        zeros = np.zeros(n_columns)
        return Moments(0.0, zeros, zeros, np.zeros((n_columns, n_columns)))

    def accumulate(blocks: Iterator[slice]) -> Moments:
        shift = Shifter()
        runs = iter(lambda: list(islice(blocks, BLOCKS_PER_ORIGIN)), [])
        with np.errstate(all="ignore"):
            return reduce(Moments.__add__, (_of_run(values, weights, run, shift) for run in runs))

    blocks = row_blocks(values.shape, fewest=1024)
    threads = 1 if n_columns > LARGEST_THREADED_SIDE else None
    return reduce(Moments.__add__, in_parallel(accumulate, blocks, threads))


def _of_run(
    values: Blocks, weights: FloatArray | None, run: list[slice], shift: Shifter
) -> Moments:
    n_columns = values.shape[1]
    ones = np.ones(run[0].stop - run[0].start)
    # Sums about a point near the mean lose nothing when they are corrected at the end.
    if weights is None:
        origin = ones @ values.read(run[0]) / len(ones)
    else:
        heaviest = max(run, key=lambda rows: weights[rows].sum())
        origin = weights[heaviest] @ values.read(heaviest) / weights[heaviest].sum()

    total, scatter = np.zeros(n_columns), np.zeros((n_columns, n_columns))
    product = np.empty_like(scatter)
    for rows in run:
        shifted = shift(values.read(rows), origin)
        if weights is None:
            total += ones[: len(shifted)] @ shifted
        else:
            total += weights[rows] @ shifted
            shifted *= np.sqrt(weights[rows])[:, None]
        if not isfinite(sum(total.tolist())):
            raise NotFiniteError
        scatter += np.matmul(shifted.T, shifted, out=product)

    first, last = run[0].start, run[-1].stop
    weight = float(last - first if weights is None else weights[first:last].sum())
    offset = total / weight
    np.outer(offset, offset, out=product)
    product *= weight
    scatter -= product
    return Moments(weight, origin, offset, scatter)
