"""Multiply vectors by the analysed table Z without ever forming Z.

Z = √weights · (X - mean) · factor / √divisor. X is cut along its longer side into blocks called
tiles. Each tile is used for both products in Zᵀ Z V while it is in the processor's cache.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from eixo.arrays import ALL, AnyArray, FloatArray
from eixo.devices import HOST, Host, device_of
from eixo.solvers.passes import Shifter, column_squares, in_strips, row_blocks, thin_product
from eixo.solvers.problem import Columns, NotFiniteError, Problem
from eixo.solvers.sparse_passes import near_centre, row_spans
from eixo.solvers.threads import cut, in_parallel
from eixo.sparse import Sparse, row_span, transposed

# While no mean is more than this many standard deviations from zero, the means can be taken off
# the products, which spares a copy of every tile.
SMALL_MEAN = {np.float64: 1000, np.float32: 128}
BAND = 512


class Tiles(ABC):
    """The tiles of X - origin, or of its transpose if X is wide."""

    columns: Columns
    offset: FloatArray  # the column means minus the origin
    parts: list[slice]
    device: Host = HOST

    @cached_property
    def ones(self) -> Any:
        """A vector of ones, since a product with it is the quickest way to sum a few columns."""
        return self.device.put(np.ones(max(part.stop - part.start for part in self.parts)))

    @abstractmethod
    def read(self, parts: Iterator[slice]) -> Iterator[tuple[slice, Any]]: ...

    @abstractmethod
    def times(self, tile: Any, vectors: Any) -> Any: ...

    @abstractmethod
    def transposed_times(self, tile: Any, vectors: Any) -> Any: ...


class SparseTiles(Tiles):
    def __init__(self, problem: Problem, values: Sparse) -> None:
        values, origin, self.offset, squares = near_centre(values, problem.weights)
        self.columns = problem.describe(origin + self.offset, squares, ALL)
        self._matrix = values.by_row if is_tall(problem) else values.by_column.T
        self.parts = row_spans(self._matrix)

    def read(self, parts: Iterator[slice]) -> Iterator[tuple[slice, Any]]:
        """Yield tiles in float64, since SciPy's sums of equal values lose accuracy in float32."""
        return ((part, row_span(self._matrix, part, np.float64)) for part in parts)

    def times(self, tile: Any, vectors: Any) -> Any:
        return tile @ vectors

    def transposed_times(self, tile: Any, vectors: Any) -> Any:
        return transposed(tile) @ vectors


class DenseTiles(Tiles):
    def __init__(self, problem: Problem) -> None:
        self._problem, self._tall = problem, is_tall(problem)
        self.device, shape = device_of(problem.values), problem.values.shape
        # A multiple of 48 divides into strips of many heights.
        height = row_blocks((max(shape), min(shape) // 2), 48, self.device)[0].stop
        self.parts = cut(max(shape), height - height % 48 or height)

        # Sums of squares about an origin near the mean can be corrected without loss of accuracy.
        # In float64, zero is often near enough, and then no tile needs to be copied.
        reach = 4 if problem.single else 300
        with np.errstate(all="ignore"):
            head = HOST.put(problem.values.read(np.arange(0, shape[0], -(-shape[0] // 12))))
            mean, spread = head.mean(axis=0), np.ptp(head, axis=0)
            near_zero = not problem.single and np.all(np.abs(mean) <= reach * spread / 2)
            origin = np.zeros_like(mean) if near_zero else mean
            self.offset, squares = self._means_and_squares(origin)
            std = np.sqrt(squares.clip(0) / problem.divisor)
            rounding = 4 * np.finfo(problem.dtype).eps * np.abs(origin)
            if np.any(np.abs(self.offset) > reach * std + rounding):
                self.offset, squares = self._means_and_squares(self._host_origin + self.offset)
        self.columns = problem.describe(self._host_origin + self.offset, squares, ALL)
        if has_small_means(self.columns, problem.dtype):
            self._origin, self.offset = None, self.columns.mean

    def _means_and_squares(self, origin: FloatArray) -> tuple[FloatArray, FloatArray]:
        problem, device = self._problem, self.device
        self._host_origin = origin.astype(problem.dtype).astype(np.float64)
        self._origin = device.put(origin, problem.dtype) if origin.any() else None
        n_rows, n_columns = problem.values.shape
        weights = np.ones(n_rows) if problem.weights is None else problem.weights

        def accumulate(parts: Iterator[slice]) -> FloatArray:
            total, squares = sums = np.zeros((2, n_columns))
            with np.errstate(all="ignore"):
                for part, tile in self.read(parts):
                    rows, columns, block = (part, ALL, tile) if self._tall else (ALL, part, tile.T)
                    total[columns] += device.fetch(device.put(weights[rows], problem.dtype) @ block)
                    if not np.isfinite(total[columns].sum()):
                        raise NotFiniteError
                    if problem.weights is not None:
                        block = block * device.put(np.sqrt(weights[rows, None]), problem.dtype)
                    squares[columns] += column_squares(block, device)
            return sums

        total, squares = reduce(np.add, in_parallel(accumulate, self.parts, device.most_threads))
        with np.errstate(all="ignore"):
            return total / weights.sum(), squares - total * (total / weights.sum())

    def read(self, parts: Iterator[slice]) -> Iterator[tuple[slice, Any]]:
        problem, shift = self._problem, Shifter(self._problem.dtype)
        for part in parts:
            rows, columns = (part, ALL) if self._tall else (ALL, part)
            block = self.device.read(problem.values, rows, columns)
            if self._origin is None:
                block = self.device.put(block, problem.dtype)
            else:
                block = shift(block, self._origin if self._tall else self._origin[part])
            yield part, block if self._tall else block.T

    def times(self, tile: Any, vectors: Any) -> Any:
        return thin_product(tile, vectors, self.device)

    def transposed_times(self, tile: Any, vectors: Any) -> Any:
        if isinstance(tile, np.ndarray) and tile.flags.c_contiguous and tile.shape[1] >= 4 * BAND:
            return _by_bands(tile, vectors)
        xp, strips = self.device.xp, in_strips(tile, vectors.shape[1])
        pieces = xp.reshape(vectors, (*strips.shape[:2], -1)).mT @ strips
        return xp.sum(pieces, axis=0).T


def _by_bands(tile: AnyArray, vectors: AnyArray) -> AnyArray:
    """Compute tileᵀ @ vectors one band of columns at a time, which needs no partial sums."""
    (n_rows, n_columns), width = tile.shape, vectors.shape[1]
    product, banded = np.empty((width, n_columns), tile.dtype), n_columns - n_columns % BAND
    bands = tile[:, :banded].reshape(n_rows, -1, BAND).transpose(1, 0, 2)
    np.matmul(vectors.T, bands, out=product[:, :banded].reshape(width, -1, BAND).transpose(1, 0, 2))
    product[:, banded:] = vectors.T @ tile[:, banded:]
    return product.T


def has_small_means(columns: Columns, dtype: type[np.floating]) -> bool:
    return bool(np.all(np.abs(columns.mean) * columns.varies <= SMALL_MEAN[dtype] * columns.std))


def row_contrasts(vectors: FloatArray, weights: FloatArray | None) -> FloatArray:
    """Return √weights · vectors, with each column made to sum to zero so that the means cancel."""
    weights = np.ones(len(vectors)) if weights is None else weights
    contrasts = vectors * np.sqrt(weights)[:, None]
    contrasts -= np.outer(weights, contrasts.sum(axis=0) / weights.sum())
    return np.asarray(contrasts)


def is_tall(problem: Problem) -> bool:
    return problem.values.shape[0] > problem.values.shape[1]


@dataclass(frozen=True)
class CrossProduct:
    """The operator Zᵀ Z or, for a wide table, Z Zᵀ, which has the same eigenvalues."""

    problem: Problem
    tiles: Tiles

    @classmethod
    def of(cls, problem: Problem) -> "CrossProduct":
        """Build the operator. This takes one pass, to find the means and variances."""
        values = problem.values
        return cls(
            problem,
            SparseTiles(problem, values) if isinstance(values, Sparse) else DenseTiles(problem),
        )

    @property
    def dimension(self) -> int:
        return min(self.problem.values.shape)

    def __call__(self, vectors: FloatArray) -> FloatArray:
        problem, factor, offset = self.problem, self.tiles.columns.factor, self.tiles.offset
        if is_tall(problem):
            axes = (vectors * factor[:, None]).astype(problem.dtype)
            product, total = self._normal_product(axes, offset @ axes, problem.weights)
            return (product - np.outer(offset, total)) * (factor[:, None] / problem.divisor)
        weights = np.ones(self.dimension) if problem.weights is None else problem.weights
        squared = factor**2 if problem.scale or (factor != 1).any() else None
        product, _total = self._normal_product(row_contrasts(vectors, weights), None, squared)
        product -= weights @ product / weights.sum()
        return product * (np.sqrt(weights)[:, None] / problem.divisor)

    def loadings(self, eigenvalues: FloatArray, vectors: FloatArray) -> FloatArray:
        """Turn the operator's eigenvectors W into loadings. For a wide table they are Zᵀ W Λ^-½."""
        tiles, device, dtype = self.tiles, self.tiles.device, self.problem.dtype
        if is_tall(self.problem):
            return vectors * tiles.columns.varies[:, None]
        contrasts = device.put(row_contrasts(vectors, self.problem.weights), dtype)
        product = np.empty((self.problem.values.shape[1], len(eigenvalues)))

        def multiply(parts: Iterator[slice]) -> None:
            for part, tile in tiles.read(parts):
                product[part] = device.fetch(tiles.times(tile, contrasts))

        in_parallel(multiply, tiles.parts, device.most_threads)
        product *= tiles.columns.factor[:, None]
        product /= np.sqrt(eigenvalues * self.problem.divisor)
        return product

    def _normal_product(
        self, vectors: FloatArray, shift: FloatArray | None, sizes: FloatArray | None
    ) -> tuple[FloatArray, FloatArray]:
        """Return tilesᵀ Y and the column sums of Y, for Y = sizes · (tiles @ vectors - shift)."""
        tiles, device, dtype = self.tiles, self.tiles.device, self.problem.dtype
        width = vectors.shape[1]
        vectors = device.put(vectors, dtype)
        shift = None if shift is None else device.put(shift, dtype)
        sizes = None if sizes is None else device.put(sizes[:, None], dtype)
        ones = tiles.ones

        def accumulate(parts: Iterator[slice]) -> tuple[FloatArray, FloatArray]:
            product = device.put(np.zeros((width, self.dimension))).T
            total = device.put(np.zeros(width))
            for part, tile in tiles.read(parts):
                scores = tiles.times(tile, vectors)
                if shift is not None:
                    scores -= shift
                if sizes is not None:
                    scores *= sizes[part, :]
                product += tiles.transposed_times(tile, scores)
                total += ones[: scores.shape[0]] @ scores
            return device.fetch(product), device.fetch(total)

        products, totals = zip(
            *in_parallel(accumulate, tiles.parts, device.most_threads), strict=True
        )
        return reduce(np.add, products), reduce(np.add, totals)
