"""NumPy arrays and SciPy's sparse matrices as tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from eixo.arrays import ALL, EPSILON, AnyArray, Blocks, IndexArray, Selection, subset
from eixo.tables.table import Kind, Table


class ArrayTable(Table):
    def __init__(self, values: Blocks, dtype: np.dtype[Any]) -> None:
        self._values = values
        self._precision = precision_of(dtype)
        self.n_rows, n_columns = values.shape
        self.names = range(n_columns)
        self.kinds = [Kind.NUMBER] * n_columns

    def numbers(self, columns: IndexArray) -> Blocks:
        return subset(self._values, columns=columns)

    def cells(self, column: int, rows: Selection = ALL) -> AnyArray:
        return self._values.read(rows, slice(column, column + 1))[:, 0]

    def precision(self, columns: IndexArray) -> float:
        return self._precision


@dataclass(frozen=True)
class SparseBlocks:
    """A compressed sparse matrix, of which only one block at a time is made dense."""

    matrix: Any

    @property
    def shape(self) -> tuple[int, int]:
        return self.matrix.shape[0], self.matrix.shape[1]

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> AnyArray:
        if self.matrix.format == "csr":
            return np.asarray(self.matrix[rows][:, columns].toarray())
        return np.asarray(self.matrix[:, columns][rows].toarray())


def precision_of(dtype: np.dtype[Any]) -> float:
    return max(float(np.finfo(dtype).eps), EPSILON) if dtype.kind == "f" else EPSILON
