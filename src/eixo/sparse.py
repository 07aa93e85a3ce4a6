"""Read SciPy's sparse matrices through the `Blocks` protocol."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from eixo.arrays import ALL, AnyArray, FloatArray, Selection, Stored, size


@dataclass(frozen=True, eq=False)
class Sparse(Stored):
    """A CSR or CSC array, in which no cell is stored twice. `read` makes one block dense."""

    matrix: Any

    @classmethod
    def of(cls, matrix: Any) -> "Sparse":
        """Wrap a sparse matrix. A CSR or CSC matrix in canonical format is not copied."""
        from scipy.sparse import csc_array, csr_array

        matrix = csc_array(matrix) if matrix.format == "csc" else csr_array(matrix)
        if not matrix.has_canonical_format:
            matrix = matrix.copy()
            matrix.sum_duplicates()
        return cls(matrix)

    @property
    def shape(self) -> tuple[int, int]:
        return self.matrix.shape[0], self.matrix.shape[1]

    @cached_property
    def by_row(self) -> Any:
        return self.matrix.tocsr()

    @cached_property
    def by_column(self) -> Any:
        return self.matrix.tocsc()

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> AnyArray:
        n_rows, n_columns = self.shape
        if size(rows, n_rows) * n_columns <= size(columns, n_columns) * n_rows:
            return np.asarray(self.by_row[rows][:, columns].toarray())
        return np.asarray(self.by_column[:, columns][rows].toarray())

    def select(self, rows: Selection, columns: Selection) -> "Sparse":
        matrix = self.matrix if rows is ALL else self.matrix[rows]
        return Sparse.of(matrix if columns is ALL else matrix[:, columns])

    def fingerprint(self) -> list[AnyArray]:
        return [self.matrix.data, self.matrix.indices, self.matrix.indptr]

    def is_finite(self) -> bool:
        with np.errstate(all="ignore"):
            return bool(np.isfinite(self.matrix.data.sum()))

    def mapped(self, of_cell: Callable[[FloatArray], FloatArray]) -> "Sparse":
        """Apply a function to every cell. The function must map zero to zero."""
        old = self.matrix
        cells = of_cell(old.data.astype(np.float64, copy=False))
        return Sparse(type(old)((cells, old.indices, old.indptr), shape=old.shape))

    def with_unit_rows(self) -> "Sparse":
        """Divide each row by its norm. If any row is all zeros, the stored values become NaN."""
        rows = self.by_row.copy()
        lengths = np.sqrt(rows.power(2).sum(axis=1))
        rows.data /= np.repeat(lengths, np.diff(rows.indptr)) if lengths.all() else np.nan
        return Sparse(rows)

    def with_columns_shuffled(self, random: np.random.Generator) -> "Sparse":
        """Permute the values of each column at random, independently of the other columns."""
        old, n_rows = self.by_column, self.shape[0]
        counts = np.diff(old.indptr).tolist()
        rows = np.concatenate([random.choice(n_rows, count, replace=False) for count in counts])
        return Sparse(type(old)((old.data, rows, old.indptr), shape=old.shape).tocsr())

    def minus(self, origin: FloatArray) -> "Sparse":
        """Subtract `origin` from each row. Columns in which it is not zero become dense."""
        from scipy.sparse import csr_array, kron

        if not origin.any():
            return self
        shifts = kron(np.ones((self.shape[0], 1)), csr_array(origin[None]), format="csr")
        return Sparse(self.matrix - shifts)


def row_span(matrix: Any, rows: slice, dtype: Any) -> Any:
    """Return consecutive rows of a CSR array without the copy that SciPy's slicing makes."""
    pointers = matrix.indptr[rows.start : rows.stop + 1]
    cells = slice(pointers[0], pointers[-1])
    span = type(matrix)((len(pointers) - 1, matrix.shape[1]), dtype=dtype)
    span.data = matrix.data[cells].astype(dtype, copy=False)
    span.indices, span.indptr = matrix.indices[cells], pointers - pointers[0]
    return span


def transposed(span: Any) -> Any:
    """Return the transpose as a CSC view. SciPy's `.T` would copy a small part of a large array."""
    from scipy.sparse import csc_array

    turned: Any = csc_array(span.shape[::-1], dtype=span.dtype)
    turned.data, turned.indices, turned.indptr = span.data, span.indices, span.indptr
    return turned
