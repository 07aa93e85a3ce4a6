"""Multiply a sparse matrix as if it were centred.

Centring would make the matrix dense, so the means are subtracted from the products instead.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from eixo.arrays import FloatArray
from eixo.solvers.problem import NotFiniteError
from eixo.solvers.threads import in_parallel
from eixo.sparse import Sparse, row_span, transposed

SPAN_VALUES = 2**20
# SciPy adds a column's values one by one, so rounding builds up along a span.
SPAN_ROWS = 2**13
# A mean this many standard deviations from zero is taken off before products with vectors.
FAR_MEAN = 10


def row_spans(matrix: Any) -> list[slice]:
    """Split the rows of a CSR array into slices with about equal numbers of stored values."""
    n_rows, n_columns = matrix.shape
    # Each span yields a result with one row per column, so it must hold enough values to repay
    # that.
    count = -(-matrix.nnz // max(SPAN_VALUES, 16 * n_columns))
    count = max(count, min(4, matrix.nnz * 16 // SPAN_VALUES))  # leave some spans for each thread
    count = max(count, min(n_rows // SPAN_ROWS, matrix.nnz // max(n_columns, SPAN_ROWS)))
    if count <= 1:
        return [slice(0, n_rows)]
    inner = np.searchsorted(matrix.indptr, np.linspace(0, matrix.nnz, count + 1)[1:-1])
    return [slice(*ends) for ends in pairwise(np.unique([0, *inner, n_rows]).tolist())]


def near_centre(
    values: Sparse, weights: FloatArray | None, far: float = FAR_MEAN
) -> tuple[Sparse, FloatArray, FloatArray, FloatArray]:
    """Return the matrix minus an origin, the origin, the remaining means and the sums of squares.

    The sums of squares are about the means. Subtracting a mean from a product loses accuracy if the
    mean is over `far` standard deviations from zero. Such a column has few zeros, so it is centred
    directly, which costs little memory.
    """
    weights = np.ones(values.shape[0]) if weights is None else weights
    offset, squares = _means_and_squares(values, weights)
    with np.errstate(over="ignore"):
        origin = np.where(offset**2 * weights.sum() > far**2 * squares, offset, 0)
    if origin.any():
        values = values.minus(origin)
        offset, squares = _means_and_squares(values, weights)
    return values, origin, offset, squares


def _means_and_squares(values: Sparse, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
    by_row = values.matrix.format == "csr"
    matrix = values.matrix if by_row else values.matrix.T

    def accumulate(spans: Iterator[slice]) -> FloatArray:
        sums = np.zeros((2, values.shape[1]))
        for part in spans:
            span = row_span(matrix, part, np.float64)
            with np.errstate(over="ignore"):
                powers = span.data, span.data**2
            for line, power in zip(sums, powers, strict=True):
                span.data = power
                if by_row:
                    line += transposed(span) @ weights[part]
                else:
                    line[part] = span @ weights
        return sums

    with np.errstate(all="ignore"):
        total, squares = reduce(np.add, in_parallel(accumulate, row_spans(matrix)))
        if not np.isfinite(total).all():
            raise NotFiniteError
        return total / weights.sum(), squares - total * (total / weights.sum())


def sparse_scatter(values: Sparse, weights: FloatArray | None) -> FloatArray:
    """Compute Xᵀ W X, in a time that depends only on the stored values."""
    matrix = values.by_row

    def accumulate(spans: Iterator[slice]) -> FloatArray:
        scatter = np.zeros((values.shape[1],) * 2)
        for rows in spans:
            span = row_span(matrix, rows, np.float64)
            if weights is not None:
                span.data = span.data * np.repeat(np.sqrt(weights[rows]), np.diff(span.indptr))
            scatter += (transposed(span).tocsr() @ span).toarray()
        return scatter

    return reduce(np.add, in_parallel(accumulate, row_spans(matrix)))


def centred_sparse_product(
    values: Sparse, center: FloatArray, matrix: FloatArray, dtype: type[np.floating]
) -> FloatArray:
    """Compute (values - center) @ matrix without making the values dense."""
    rows_first, matrix = values.by_row, np.ascontiguousarray(matrix, dtype)
    origin, spans_of_rows = _large_means(rows_first, center), row_spans(rows_first)
    remainder = (center - origin) @ matrix
    product = np.empty((values.shape[0], matrix.shape[1]), dtype)

    def multiply(spans: Iterator[slice]) -> None:
        for rows in spans:
            span = rows_first if len(spans_of_rows) == 1 else row_span(rows_first, rows, dtype)
            span = Sparse(span).minus(origin).matrix
            with np.errstate(invalid="ignore"):
                np.subtract(span @ matrix, remainder, out=product[rows])

    in_parallel(multiply, spans_of_rows)
    return product


def centred_row_squares(
    values: Sparse, center: FloatArray, factor: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the squared norm of each row of (values - center) · factor, and the size of its terms.

    The size of the terms that were summed tells the caller how large the rounding error can be.
    """
    of_zeros, lengths = (center * factor) ** 2, np.empty(values.shape[0])
    for rows in row_spans(values.by_row):
        span = row_span(values.by_row, rows, np.float64)
        columns = span.indices
        span.data = ((span.data - center[columns]) * factor[columns]) ** 2 - of_zeros[columns]
        lengths[rows] = span @ np.ones(values.shape[1]) + of_zeros.sum()
    return lengths, lengths + of_zeros.sum()


def _large_means(matrix: Any, center: FloatArray) -> FloatArray:
    """Return the centres that are large beside their column's spread, and zero for the others.

    A centre counts as large if a value in the first rows matches it to four digits. It must be
    subtracted before the product, or the result would lose accuracy.
    """
    cells = slice(matrix.indptr[min(8, matrix.shape[0])])
    columns = matrix.indices[cells]
    close = columns[np.abs(matrix.data[cells] - center[columns]) < 1e-4 * np.abs(center[columns])]
    origin = np.zeros_like(center)
    origin[close] = center[close]
    return origin
