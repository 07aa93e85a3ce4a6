"""A pandas frame as a table."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eixo.arrays import (
    ALL,
    EPSILON,
    AnyArray,
    Blocks,
    Dense,
    FloatArray,
    IndexArray,
    Selection,
    compact,
    positions,
    subset,
)
from eixo.sparse import Sparse
from eixo.tables.array_table import precision_of
from eixo.tables.options import ReadOptions
from eixo.tables.table import Kind, Table

KIND_OF_DTYPE = {
    **dict.fromkeys("fiu", Kind.NUMBER),
    **dict.fromkeys("Mm", Kind.DATE),
    **dict.fromkeys("US", Kind.TEXT),
    "b": Kind.BOOLEAN,
    "c": Kind.OTHER,
}
KIND_OF_OBJECTS = {
    **dict.fromkeys(["floating", "integer", "mixed-integer-float", "decimal"], Kind.NUMBER),
    **dict.fromkeys(["date", "datetime", "time", "timedelta", "period"], Kind.DATE),
    "boolean": Kind.BOOLEAN,
    "empty": Kind.NUMBER,
}
# Fetching a column costs pandas about as much as copying this many cells.
CELLS_PER_FETCH = 10_000


class PandasTable(Table):
    def __init__(self, frame: pd.DataFrame) -> None:
        # pandas copies on write, so the caller's later edits do not reach a shallow copy.
        self.frame = frame.copy(deep=False)
        self._dtypes = frame.dtypes.tolist()
        self._sparse = {place for place, dtype in enumerate(self._dtypes) if _omits_zeros(dtype)}
        self._arrays: dict[int, Any] = {}
        self._last: dict[bytes, Blocks] = {}
        self.n_rows = len(frame)
        numbered = isinstance(frame.columns, pd.RangeIndex) and _counts_from_zero(frame.columns)
        self.names = range(frame.shape[1]) if numbered else tuple(frame.columns.tolist())
        self.kinds = [
            KIND_OF_DTYPE.get(dtype.kind) or self._kind_of_objects(column)
            for column, dtype in enumerate(self._dtypes)
        ]
        self.is_matrix = bool(frame.attrs.get("is_matrix")) and frame.index.equals(frame.columns)
        self.own_index = self.frame.index
        if not (isinstance(frame.index, pd.RangeIndex) and _counts_from_zero(frame.index)):
            self.index = self.frame.index

    def numbers(self, columns: IndexArray) -> Blocks:
        """The detectors and the fit mostly ask for the same columns, and pandas is slow to ask."""
        if len(columns) == 1 or self.n_rows > CELLS_PER_FETCH:
            return self._fetch(columns)
        if (blocks := self._last.get(key := columns.tobytes())) is None:
            self._last.clear()
            blocks = self._last[key] = self._fetch(columns)
        return blocks

    def _fetch(self, columns: IndexArray) -> Blocks:
        if self._sparse and self._sparse.intersection(columns.tolist()):
            return self._sparse_matrix(columns)
        if not self._sparse and self.kinds.count(Kind.NUMBER) == len(self.kinds):
            with suppress(ValueError):  # raised unless the frame is one array already
                # A small frame may be copied, which is quicker than asking whether it need be.
                is_small = self.n_rows * len(self.names) <= 10 * CELLS_PER_FETCH
                is_plain = is_small and set(self._dtypes) == {np.dtype(np.float64)}
                whole = self.frame.to_numpy() if is_plain else np.asarray(self.frame, copy=False)
                if whole.dtype.kind in "fiu":
                    return subset(Dense(whole), columns=columns)
        if len(columns) == 1 or self.n_rows > CELLS_PER_FETCH:
            return _ColumnStack([self._array(column) for column in columns.tolist()])
        return Dense(_floats(self.frame.iloc[:, compact(columns)]))

    def cells(self, column: int, rows: Selection = ALL) -> AnyArray:
        if column not in self._arrays:
            self._arrays[column] = self.series(column).array
        return np.asarray(self._arrays[column][rows])

    def series(self, column: int) -> "pd.Series[Any]":
        return self.frame[self.names[column]]

    def holds_digits(self, column: int) -> bool:
        return bool(self._dtypes[column].kind in "fiu")

    def search(self, column: int, pattern: str) -> IndexArray:
        cells = self.series(column)
        cells = cells if isinstance(cells.dtype, pd.StringDtype) else cells.astype("string")
        return np.flatnonzero(cells.str.contains(pattern, na=False).to_numpy(bool))

    def take(self, rows: Selection) -> Table:
        return self._of(self.frame.iloc[rows])

    def without_codes(self, options: ReadOptions) -> Table:
        texts, frame = options.texts("na"), self.frame.copy(deep=False)
        for column, kind in enumerate(self.kinds):
            cells = self.series(column)
            if (
                found := cells.isin([*texts, *options.numbers("na")])
            ).any() and kind is not Kind.BOOLEAN:
                cells = cells.mask(found)
                with suppress(TypeError, ValueError):  # the code may have been its only word
                    cells = pd.to_numeric(cells) if kind is Kind.TEXT else cells
                frame.isetitem(column, cells.array)
        return self._of(frame)

    def _of(self, frame: pd.DataFrame) -> Table:
        table = PandasTable(frame).like(self)
        table.index = None if self.index is None else table.own_index
        table.own_index = None if self.own_index is None else table.own_index
        return table

    def precision(self, columns: IndexArray) -> FloatArray | float:
        of_dtype = {
            dtype: precision_of(np.dtype(getattr(dtype, "numpy_dtype", dtype.type)))
            for dtype in set(self._dtypes)
            if dtype.kind == "f"
        }
        if max(of_dtype.values(), default=EPSILON) == EPSILON:
            return EPSILON
        return np.array([of_dtype.get(dtype, EPSILON) for dtype in self._dtypes])[columns]

    def _array(self, column: int) -> AnyArray:
        series = self.series(column)
        plain = isinstance(series.dtype, np.dtype) and series.dtype.kind in "fiub"
        return series.to_numpy() if plain else _floats(series)

    def _sparse_matrix(self, columns: IndexArray) -> Sparse:
        """Sparse columns as they are stored, with any dense ones among them."""
        from scipy.sparse import csc_array

        rows, cells = [], []
        for column in columns.tolist():
            if column in self._sparse:
                array: Any = self.series(column).array
                rows.append(array.sp_index.to_int_index().indices)
                cells.append(array.sp_values)
            else:
                rows.append(np.arange(self.n_rows, dtype=np.int32))
                cells.append(self._array(column))
        ends = np.cumsum([0, *map(len, cells)])
        stored = np.concatenate(cells, dtype=np.float64), np.concatenate(rows), ends
        return Sparse.of(csc_array(stored, shape=(self.n_rows, len(columns))))

    def _kind_of_objects(self, column: int) -> Kind:
        dtype = self._dtypes[column]
        if isinstance(dtype, pd.CategoricalDtype):
            return Kind.CATEGORY
        if isinstance(dtype, pd.StringDtype):
            return Kind.TEXT
        return KIND_OF_OBJECTS.get(pd.api.types.infer_dtype(self.frame.iloc[:, column]), Kind.TEXT)


def _omits_zeros(dtype: Any) -> bool:
    fill: Any = dtype.fill_value if isinstance(dtype, pd.SparseDtype) else None
    return bool(fill is not pd.NA and fill == 0)


def _counts_from_zero(index: pd.RangeIndex) -> bool:
    return index.start == 0 and index.step == 1 and index.name is None


def _floats(part: "pd.DataFrame | pd.Series[Any]") -> AnyArray:
    try:
        return part.to_numpy(dtype=np.float64)
    except (TypeError, ValueError):  # pd.NA, which only this slower call converts
        return part.astype("Float64").to_numpy(dtype=np.float64, na_value=np.nan)


@dataclass(frozen=True)
class _ColumnStack:
    """Columns that lie apart in memory."""

    arrays: Sequence[AnyArray]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.arrays[0]), len(self.arrays)

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> AnyArray:
        pieces = [
            self.arrays[column][rows] for column in positions(columns, self.shape[1]).tolist()
        ]
        return np.concatenate(pieces, dtype=np.float64).reshape(len(pieces), -1).T
