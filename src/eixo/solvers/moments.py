"""Weight, mean and centred cross-product of a table, in one pass."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from math import isfinite
from typing import Any

import numpy as np

from eixo.arrays import AnyArray, Blocks, FloatArray
from eixo.devices import HOST, Host, device_of
from eixo.solvers.costs import is_quicker_sparse
from eixo.solvers.passes import BLOCK_CELLS, FOLD, Shifter, row_blocks
from eixo.solvers.problem import NotFiniteError
from eixo.solvers.sparse_passes import near_centre, sparse_scatter
from eixo.solvers.threads import has_small_kernels, in_parallel
from eixo.sparse import Sparse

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


def moments(
    values: Blocks, weights: FloatArray | None = None, dtype: type[np.floating] = np.float64
) -> Moments:
    """The record of all rows. Weights are positive; a NaN or infinity raises `NotFiniteError`."""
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
    blocks = row_blocks(values.shape, max(1024, n_columns), device)
    threads = 1 if n_columns > LARGEST_THREADED_SIDE else device.most_threads
    return reduce(Moments.__add__, in_parallel(accumulate, blocks, threads))


def _of_sparse(values: Sparse, weights: FloatArray | None) -> Moments:
    values, origin, offset, _squares = near_centre(values, weights, far=2)
    weight = float(values.shape[0] if weights is None else weights.sum())
    with np.errstate(all="ignore"):
        scatter = sparse_scatter(values, weights) - np.outer(offset, offset) * weight
    return Moments(weight, origin, offset, scatter)


def _cross_product(block: Any, device: Host, out: AnyArray) -> Any:
    """blockᵀ block. With few columns, small products of strips of rows beat BLAS's syrk."""
    n_rows, p = block.shape
    is_large = device is HOST and 2 * block.size > BLOCK_CELLS and n_rows % FOLD == 0
    if not (is_large and 1 < p <= (96 if block.flags.c_contiguous else 50) and has_small_kernels()):
        return device.multiply(block.T, block, out)
    strips = block.reshape(-1, FOLD if n_rows % (2 * FOLD) else 2 * FOLD, p)
    # The left columns, then the lower right corner. Neither is square, or NumPy would call syrk.
    half = max(p // 16 * 8, min(8, p - 1))
    out[:, :half] = (strips.mT @ strips[..., :half]).sum(axis=0)
    out[half - 1 :, half:] = (strips[..., half - 1 :].mT @ strips[..., half:]).sum(axis=0)
    out[:half, half:] = out[half:, :half].T
    return out


def _of_run(
    values: Blocks, weights: FloatArray | None, run: list[slice], shift: Shifter
) -> Moments:
    n_columns, device, dtype = values.shape[1], device_of(values), shift.dtype
    ones = device.put(np.ones(run[0].stop - run[0].start), dtype)
    # Sums about a point near the mean lose nothing when they are corrected at the end.
    if weights is None:
        origin = ones @ device.read(values, run[0]) / ones.shape[0]
    else:
        heaviest = max(run, key=lambda rows: weights[rows].sum())
        shares = weights[heaviest] / weights[heaviest].sum()
        origin = device.put(shares) @ device.read(values, heaviest)
    origin = device.put(origin, dtype)

    total, scatter = np.zeros(n_columns), device.put(np.zeros((n_columns, n_columns)))
    product = np.empty((n_columns, n_columns), dtype)
    for rows in run:
        shifted = shift(device.read(values, rows), origin)
        if weights is None:
            total += device.fetch(ones[: shifted.shape[0]] @ shifted)
        else:
            total += device.fetch(device.put(weights[rows], dtype) @ shifted)
            shifted *= device.put(np.sqrt(weights[rows])[:, None], dtype)
        if not isfinite(sum(total.tolist())):
            raise NotFiniteError
        scatter += _cross_product(shifted, device, product)

    first, last = run[0].start, run[-1].stop
    weight = float(last - first if weights is None else weights[first:last].sum())
    offset, scatter = total / weight, device.fetch(scatter)
    np.outer(offset * np.sqrt(weight), offset * np.sqrt(weight), out=product)
    scatter -= product
    return Moments(weight, device.fetch(origin).astype(np.float64), offset, scatter)
