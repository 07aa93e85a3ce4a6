"""Sum blockᵀ block over the blocks of a table, which is most of the work of a direct route.

OpenBLAS for AVX-512 multiplies small matrices without copying them. Many such products are faster
than its symmetric product, syrk, which repacks a block first.
"""

from typing import Any

import numpy as np

from eixo.arrays import AnyArray, FloatArray
from eixo.devices import HOST, Host
from eixo.solvers.passes import row_blocks
from eixo.solvers.repeated_values import has_repeated_values, randomly_rotated
from eixo.solvers.threads import cut, has_small_kernels

# A tile times a panel, over so many rows, is just within OpenBLAS's limit for a small product.
TILE, PANEL, DEPTH = 24, 32, 1024
STRIP = 64
# These limits come from timing each method.
FEWEST_CELLS = 2**13
WIDEST_IN_STRIPS = {"by row": 112, "by column": 50}
FEWEST_TILED_BYTES, WIDEST_IN_TILES = 900, 800
WORTH_THREADS = 2e8  # multiplications


def deep_blocks(length: int, side: int, device: Host) -> list[slice]:
    """Split a table's longer side into blocks so long that summing their products costs little."""
    depth = max(DEPTH, side)
    if side <= WIDEST_IN_TILES and length * side**2 > WORTH_THREADS:
        depth = min(depth, length // 4 + STRIP)  # leave some blocks for each thread
    return row_blocks((length, side), depth, device)


class CrossProducts:
    """The sum of blockᵀ block over some blocks, in float64."""

    def __init__(self, side: int, device: Host, dtype: type[np.floating]) -> None:
        self._side, self._device = side, device
        self._sum = device.put(np.zeros((side, side)))
        self._product = np.empty((side, side), dtype)
        self._panels: dict[int, FloatArray] = {}  # by first column; NumPy adds whole arrays faster

    def add(self, block: Any) -> None:
        if self._product.dtype == np.float32 and has_repeated_values(
            block[:: len(block) // 32 + 1]
        ):
            block = randomly_rotated(block)
        if self._device is HOST and block.size >= FEWEST_CELLS and has_small_kernels():
            block = self._add_small_products(block)
        if block.shape[0]:
            self._sum += self._device.multiply(block.T, block, self._product)

    def total(self) -> FloatArray:
        total = self._device.fetch(self._sum)
        for start, panel in self._panels.items():
            stop = start + panel.shape[1]
            total[start:, start:stop] += panel[start - self._side :]
            total[start:stop, stop:] = total[stop:, start:stop].T
        return total

    def _add_small_products(self, block: AnyArray) -> AnyArray:
        """Add the rows that suit small products, and return the others, which are left for syrk."""
        (n_rows, side), by_row = block.shape, block.strides[1] == block.itemsize
        if 1 < side <= WIDEST_IN_STRIPS["by row" if by_row else "by column"]:
            height = STRIP if side < 48 or n_rows < 8 * STRIP else 2 * STRIP
            whole = n_rows - n_rows % height
            self._sum += _of_strips(block[:whole].reshape(-1, height, side), self._product)
            return block[whole:]
        if by_row and side * block.itemsize >= FEWEST_TILED_BYTES and side <= WIDEST_IN_TILES:
            for rows in cut(n_rows, DEPTH):
                self._add_in_tiles(block[rows])
            return block[:0]
        return block

    def _add_in_tiles(self, block: AnyArray) -> None:
        """Add the lower triangle, multiplying each panel of columns by the tiles from it onward."""
        (n_rows, side), odd = block.shape, block.shape[1] % TILE
        tiles = block[:, odd:].reshape(n_rows, -1, TILE).transpose(1, 2, 0)
        for columns in cut(side, PANEL):
            panel = block[:, columns]
            product = (tiles[max(columns.start - odd, 0) // TILE :] @ panel).reshape(
                -1, panel.shape[1]
            )
            if columns.start == 0:
                product = np.vstack([block[:, :odd].T @ panel, product])
            if columns.start in self._panels:
                self._panels[columns.start] += product
            else:
                self._panels[columns.start] = product.astype(np.float64, copy=False)


def _of_strips(strips: AnyArray, out: AnyArray) -> AnyArray:
    side = strips.shape[2]
    # Compute the left columns, then the lower right corner. Neither product is square, because
    # NumPy would send a square one to syrk.
    half = max(side // 16 * 8, min(8, side - 1))
    out[:, :half] = (strips.mT @ strips[..., :half]).sum(axis=0)
    out[half - 1 :, half:] = (strips[..., half - 1 :].mT @ strips[..., half:]).sum(axis=0)
    out[:half, half:] = out[half:, :half].T
    return out
