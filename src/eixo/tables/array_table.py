"""Arrays as tables: dense, sparse, or on a device."""

from typing import Any

import numpy as np

from eixo.arrays import ALL, EPSILON, AnyArray, Blocks, Dense, IndexArray, Selection, subset
from eixo.devices import Device, DeviceArray, OnDevice
from eixo.messages import InputError, _
from eixo.sparse import Sparse
from eixo.tables.options import ReadOptions
from eixo.tables.table import Kind, Table


class ArrayTable(Table):
    def __init__(self, values: Blocks, dtype: np.dtype[Any]) -> None:
        self.values = values
        self._precision = precision_of(dtype)
        self.n_rows, n_columns = values.shape
        self.names = range(n_columns)
        self.kinds = [Kind.NUMBER] * n_columns

    def numbers(self, columns: IndexArray) -> Blocks:
        return subset(self.values, columns=columns)

    def cells(self, column: int, rows: Selection = ALL) -> AnyArray:
        return self.values.read(rows, slice(column, column + 1))[:, 0]

    def precision(self, columns: IndexArray) -> float:
        return self._precision

    def without_codes(self, options: ReadOptions) -> Table:
        values = np.asarray(self.values.read())
        values = np.where(np.isin(values, options.numbers("na")), np.nan, values)
        return ArrayTable(Dense(values), values.dtype)


def sparse_table(matrix: Any) -> Table:
    require_real(matrix.dtype)
    return ArrayTable(Sparse.of(matrix), matrix.dtype)


def device_table(array: Any) -> Table:
    """A PyTorch or CuPy array of two dimensions, left where it is."""
    device = Device.of(array)
    array = device.plain(array)
    dtype = device.fetch(array[:0, :0]).dtype
    require_real(dtype)
    if str(device.where) == "cpu":
        return ArrayTable(Dense(device.fetch(array)), dtype)
    return ArrayTable(OnDevice(DeviceArray(array), device, resident=True), dtype)


def require_real(dtype: np.dtype[Any]) -> None:
    if dtype.kind == "c":
        raise InputError(_("The array holds complex numbers. Analyse their real parts or moduli."))


def precision_of(dtype: np.dtype[Any]) -> float:
    return max(float(np.finfo(dtype).eps), EPSILON) if dtype.kind == "f" else EPSILON
