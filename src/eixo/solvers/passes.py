"""Passes over a table in blocks that stay in the processor's cache."""

from collections.abc import Iterator

import numpy as np

from eixo.arrays import AnyArray, Blocks, FloatArray
from eixo.solvers.threads import cut, in_parallel

# 2 MB: within the cache, yet large enough that threads seldom queue for the interpreter.
BLOCK_CELLS = 2**18
FOLD = 64
WIDEST_TILE = 2048


def row_blocks(shape: tuple[int, int], fewest: int = 1) -> list[slice]:
    """Slices of rows with about `BLOCK_CELLS` cells each, but of at least `fewest` rows."""
    step = max(BLOCK_CELLS // max(shape[1], 1), fewest)
    return cut(shape[0], step - step % FOLD or step)


class Shifter:
    """Subtracts a row from block after block, into one reused float64 buffer."""

    def __init__(self) -> None:
        self._buffer = np.empty(0)
        self._origin: FloatArray | None = None
        self._folded = np.empty(0)

    def __call__(self, block: AnyArray, origin: FloatArray) -> FloatArray:
        if self._buffer.size < block.size:
            self._buffer = np.empty(block.size)
        cells = self._buffer[: block.size]
        if block.flags.c_contiguous and len(block) % FOLD == 0 and block.shape[1] < 2 * FOLD:
            # NumPy is slow along short rows, so lay many rows end to end.
            if origin is not self._origin:
                self._origin, self._folded = origin, np.tile(origin, FOLD)
            shape = (-1, len(self._folded))
            np.subtract(block.reshape(shape), self._folded, out=cells.reshape(shape))
            return cells.reshape(block.shape)
        by_column = abs(block.strides[0]) < abs(block.strides[1])
        shifted = cells.reshape(block.shape, order="F" if by_column else "C")
        np.subtract(block, origin, out=shifted)
        return shifted


def centred_product(values: Blocks, center: FloatArray, matrix: FloatArray) -> FloatArray:
    """(values - center) @ matrix. Centring comes first, or large means would swamp the result."""
    n_rows, n_columns = values.shape
    product = np.empty((n_rows, matrix.shape[1]))
    tiles = [(columns, center[columns]) for columns in cut(n_columns, WIDEST_TILE)]

    def multiply(blocks: Iterator[slice]) -> None:
        shift = Shifter()
        with np.errstate(invalid="ignore"):
            for rows in blocks:
                for columns, origin in tiles:
                    centred = shift(values.read(rows, columns), origin)
                    if columns.start == 0:
                        np.matmul(centred, matrix[columns], out=product[rows])
                    else:
                        product[rows] += centred @ matrix[columns]

    in_parallel(multiply, row_blocks((n_rows, min(n_columns, WIDEST_TILE)), fewest=128))
    return product
