"""Read and multiply a table in blocks that fit in the processor's cache."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from eixo import devices
from eixo.arrays import AnyArray, Blocks, FloatArray
from eixo.devices import HOST, Host, device_of
from eixo.solvers.sparse_passes import centred_sparse_product
from eixo.solvers.threads import cut, in_parallel
from eixo.sparse import Sparse

# A block of 2 MB fits in the cache, and is large enough that threads seldom wait for the GIL.
BLOCK_CELLS = 2**18
FOLD = 64
CACHE_LINE = 64  # bytes
WIDEST_TILE = 2048
# Up to this many operations, OpenBLAS does not repack its operands. Repacking would take longer
# than a thin product, which is a product with only a few vectors.
SMALL_PRODUCT = 10**6
WIDEST_THIN = 24
STRIP_CELLS = 90_000  # within the cache of one core


def row_blocks(shape: tuple[int, int], fewest: int = 1, device: Host = HOST) -> list[slice]:
    """Split the rows into slices of about `BLOCK_CELLS` cells, and of at least `fewest` rows."""
    cells = BLOCK_CELLS if device is HOST else devices.DEVICE_BLOCK_CELLS
    step = max(cells // max(shape[1], 1), fewest)
    return cut(shape[0], step - step % FOLD or step)


class Shifter:
    """A function that subtracts an origin from each row of a block. Each call reuses one buffer."""

    def __init__(self, dtype: type[np.floating] = np.float64) -> None:
        self.dtype = dtype
        self._buffer: AnyArray = np.empty(0, dtype)
        self._origin: FloatArray | None = None
        self._folded = np.empty(0)

    def __call__(self, block: AnyArray, origin: FloatArray) -> FloatArray:
        if not isinstance(block, np.ndarray):  # a device's library keeps its own pool of buffers
            return block - origin
        if block.flags.c_contiguous and len(block) % FOLD == 0 and block.shape[1] < 2 * FOLD:
            # NumPy is slow along short rows, so lay many rows end to end.
            if origin is not self._origin:
                self._origin, self._folded = origin, np.tile(origin, FOLD)
            shape, cells = (-1, len(self._folded)), self._cells(block.size)
            np.subtract(block.reshape(shape), self._folded, out=cells.reshape(shape))
            return cells.reshape(block.shape)
        by_column = abs(block.strides[0]) < abs(block.strides[1])
        shifted = self._lines(*block.T.shape).T if by_column else self._lines(*block.shape)
        np.subtract(block, origin, out=shifted)
        return shifted

    def _lines(self, count: int, length: int) -> AnyArray:
        """Return rows an odd number of cache lines apart, to avoid conflicts in the cache."""
        line = CACHE_LINE // self._buffer.itemsize
        step = (-(-length // line) | 1) * line if length >= 2 * FOLD else length
        return self._cells(count * step).reshape(count, step)[:, :length]

    def _cells(self, count: int) -> AnyArray:
        if self._buffer.size < count:
            spare = np.empty(count + CACHE_LINE, self.dtype)
            self._buffer = spare[-spare.ctypes.data % CACHE_LINE // spare.itemsize :]
        return self._buffer[:count]


def column_squares(block: Any, device: Host) -> FloatArray:
    if device is HOST:
        return np.asarray(np.einsum("ij,ij->j", block, block), dtype=np.float64)
    return device.fetch(device.xp.sum(block * block, axis=0))


def in_strips(block: Any, width: int) -> Any:
    """Reshape a block as a stack of strips of rows, which one call can multiply.

    Each strip is small enough that OpenBLAS multiplies it by `width` vectors without repacking.
    """
    n_rows, n_columns = block.shape
    if not isinstance(block, np.ndarray) or width > WIDEST_THIN:
        return block[None, ...]
    cells = min(SMALL_PRODUCT // max(width, 1), STRIP_CELLS * 8 // block.itemsize)
    height = _strip_height(n_rows, cells // max(n_columns, 1))
    return block.reshape(-1, height, n_columns)


def thin_product(block: Any, vectors: Any, device: Host = HOST) -> Any:
    """Compute block @ vectors, in the way that is quickest for a few vectors."""
    width = vectors.shape[1]
    return device.xp.reshape(in_strips(block, width) @ vectors, (block.shape[0], width))


@lru_cache(maxsize=64)
def _strip_height(n_rows: int, most: int) -> int:
    heights = range(min(n_rows, most), max(most // 4, 7), -1)
    return next((height for height in heights if n_rows % height == 0), n_rows)


def centred_product(
    values: Blocks, center: FloatArray, matrix: FloatArray, dtype: type[np.floating] = np.float64
) -> FloatArray:
    """Compute (values - center) @ matrix. Centring comes first, so large means cost no accuracy."""
    if isinstance(values, Sparse):
        return centred_sparse_product(values, center, matrix, dtype)
    (n_rows, n_columns), width = values.shape, matrix.shape[1]
    device, product = device_of(values), np.empty((n_rows, width), dtype)
    dtype = dtype if device is HOST else np.float64
    tiles = [
        (columns, device.put(center[columns], dtype), device.put(matrix[columns], dtype))
        for columns in cut(n_columns, WIDEST_TILE)
    ]

    def multiply(blocks: Iterator[slice]) -> None:
        shift = Shifter(dtype)
        with np.errstate(invalid="ignore"):
            for rows in blocks:
                for columns, origin, part in tiles:
                    centred = shift(device.read(values, rows, columns), origin)
                    if columns.start:
                        product[rows] += device.fetch(thin_product(centred, part, device))
                    elif device is HOST:
                        strips = in_strips(centred, width)
                        np.matmul(strips, part, out=product[rows].reshape(*strips.shape[:2], width))
                    else:
                        product[rows] = device.fetch(centred @ part)

    blocks = row_blocks((n_rows, min(n_columns, WIDEST_TILE)), max(128, width), device)
    in_parallel(multiply, blocks, device.most_threads)
    return product
