"""Compute the weight, mean and centred cross-product of a table in one pass."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from math import isfinite

import numpy as np

from eixo.arrays import Blocks, FloatArray
from eixo.devices import device_of
from eixo.solvers.costs import is_quicker_sparse
from eixo.solvers.passes import Shifter, row_blocks
from eixo.solvers.problem import NotFiniteError
from eixo.solvers.products import CrossProducts, deep_blocks
from eixo.solvers.running_mean import RunningMean, centred
from eixo.solvers.sparse_passes import near_centre, sparse_scatter
from eixo.solvers.threads import in_parallel
from eixo.sparse import Sparse

# This many blocks share one origin. A new origin then follows the mean of a sorted or drifting
# table.
BLOCKS_PER_ORIGIN = 16
# Each thread holds a few cross-products, so very large ones are left to BLAS's own threads.
LARGEST_THREADED_SIDE = 2048


@dataclass(frozen=True)
class Moments(RunningMean):
    """The sums that a PCA needs from some rows. The records of separate rows add up."""

    scatter: FloatArray  # the centred cross-product or, for `diagonal_moments`, just its diagonal

    @property
    def squares(self) -> FloatArray:
        """The centred sum of squares of each column."""
        return self.scatter if self.scatter.ndim == 1 else self.scatter.diagonal()

    def __add__(self, other: "Moments") -> "Moments":
        if self.weight == 0 or other.weight == 0:
            return self if other.weight == 0 else other
        both, between = self.merged(other)
        scatter = between**2 if self.scatter.ndim == 1 else np.outer(between, between)
        scatter += self.scatter
        scatter += other.scatter
        return Moments(both.weight, both.origin, both.offset, scatter)


def diagonal_moments(values: Blocks, weights: FloatArray | None) -> Moments:
    """Compute only the means and sums of squares, for a table too wide for its cross-product."""
    total = Moments(0.0, *np.zeros((3, values.shape[1])))
    for rows in row_blocks(values.shape, fewest=16):
        block = np.asarray(values.read(rows), dtype=np.float64)
        mean, block = centred(block, np.ones(len(block)) if weights is None else weights[rows])
        total += Moments(mean.weight, mean.origin, mean.offset, np.sum(block**2, axis=0))
    return total


def moments(
    values: Blocks, weights: FloatArray | None = None, dtype: type[np.floating] = np.float64
) -> Moments:
    """Compute the moments of all rows, with positive weights.

    A NaN or an infinity raises `NotFiniteError`.
    """
    n_rows, n_columns = values.shape
    if n_rows == 0:
        zeros = np.zeros(n_columns)
        return Moments(0.0, zeros, zeros, np.zeros((n_columns, n_columns)))
    if isinstance(values, Sparse) and is_quicker_sparse(values):
        return _of_sparse(values, weights)

    def accumulate(blocks: Iterator[slice]) -> Moments:
        shift = Shifter(dtype)
        runs = iter(lambda: list(islice(blocks, BLOCKS_PER_ORIGIN)), [])
        with np.errstate(all="ignore"):
            return reduce(Moments.__add__, (_of_run(values, weights, run, shift) for run in runs))

    device = device_of(values)
    blocks = deep_blocks(n_rows, n_columns, device)
    threads = 1 if n_columns > LARGEST_THREADED_SIDE else device.most_threads
    return reduce(Moments.__add__, in_parallel(accumulate, blocks, threads))


def _of_sparse(values: Sparse, weights: FloatArray | None) -> Moments:
    values, origin, offset, _squares = near_centre(values, weights, far=2)
    weight = float(values.shape[0] if weights is None else weights.sum())
    with np.errstate(all="ignore"):
        scatter = sparse_scatter(values, weights) - np.outer(offset, offset) * weight
    return Moments(weight, origin, offset, scatter)


def _of_run(
    values: Blocks, weights: FloatArray | None, run: list[slice], shift: Shifter
) -> Moments:
    n_columns, device, dtype = values.shape[1], device_of(values), shift.dtype
    ones = device.put(np.ones(run[0].stop - run[0].start), dtype)
    # Sum about a point near the mean, so that centring at the end loses no accuracy.
    if weights is None:
        origin = ones @ device.read(values, run[0]) / ones.shape[0]
    else:
        heaviest = max(run, key=lambda rows: weights[rows].sum())
        shares = weights[heaviest] / weights[heaviest].sum()
        origin = device.put(shares) @ device.read(values, heaviest)
    origin = device.put(origin, dtype)

    total, products = np.zeros(n_columns), CrossProducts(n_columns, device, dtype)
    for rows in run:
        shifted = shift(device.read(values, rows), origin)
        if weights is None:
            total += device.fetch(ones[: shifted.shape[0]] @ shifted)
        else:
            total += device.fetch(device.put(weights[rows], dtype) @ shifted)
            shifted *= device.put(np.sqrt(weights[rows])[:, None], dtype)
        if not isfinite(sum(total.tolist())):
            raise NotFiniteError
        products.add(shifted)

    first, last = run[0].start, run[-1].stop
    weight = float(last - first if weights is None else weights[first:last].sum())
    offset, scatter = total / weight, products.total()
    scatter -= np.outer(offset * np.sqrt(weight), offset * np.sqrt(weight))
    return Moments(weight, device.fetch(origin).astype(np.float64), offset, scatter)
