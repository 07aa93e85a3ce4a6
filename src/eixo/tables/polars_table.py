"""A polars frame, an Arrow table or a file as a table."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from eixo.arrays import ALL, EPSILON, AnyArray, Blocks, FloatArray, IndexArray, Selection, positions
from eixo.tables.files.records import Reading, is_numeric_text
from eixo.tables.table import Kind, Table

if TYPE_CHECKING:
    import pandas as pd

PRECISION = {pl.Float32: float(np.finfo(np.float32).eps), pl.Float16: float(np.finfo(np.half).eps)}


class PolarsTable(Table):
    _empty: tuple[str, ...] = ()

    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame = frame.clone()
        self._dtypes = frame.dtypes
        self.n_rows = frame.height
        self.names = tuple(frame.columns)
        kind_of = {dtype: _kind(dtype) for dtype in set(self._dtypes)}
        self.kinds = [kind_of[dtype] for dtype in self._dtypes]

    @classmethod
    def of_file(cls, reading: Reading, source: str) -> "PolarsTable":
        table = cls(reading.frame)
        table.borrowed, table.files = False, [source]
        table.source, table.notes, table.row_names = source, reading.notes, reading.labels
        table.is_matrix, table.unreadable = reading.is_matrix, reading.unreadable
        table._empty = reading.empty
        return table

    def with_empty_columns(self) -> Table:
        if not self._empty:
            return self
        gaps = [pl.Series(name, dtype=pl.Float64).clear(self.n_rows) for name in self._empty]
        table = PolarsTable(self._frame.hstack(gaps))
        for name in ("first_row", "source", "notes", "row_names", "unreadable"):
            setattr(table, name, getattr(self, name))
        return table

    def numbers(self, columns: IndexArray) -> Blocks:
        series = self._frame.get_columns()
        return _SeriesStack([_for_numpy(series[column]) for column in columns.tolist()])

    def holds_digits(self, column: int) -> bool:
        return is_numeric_text(self._frame.to_series(column))

    def cells(self, column: int, rows: Selection = ALL) -> AnyArray:
        return self._frame.to_series(column)[rows].to_numpy()

    def series(self, column: int) -> "pd.Series[Any]":
        import pandas as pd

        series, dtype = super().series(column), self._dtypes[column]
        if isinstance(dtype, pl.Enum):
            return series.astype(pd.CategoricalDtype(dtype.categories.to_list()))
        return series

    def precision(self, columns: IndexArray) -> FloatArray | float:
        of_dtype = [PRECISION.get(type(dtype), EPSILON) for dtype in self._dtypes]  # type: ignore[arg-type]
        return np.array(of_dtype)[columns]


def _kind(dtype: pl.DataType) -> Kind:
    if dtype.is_numeric() or dtype == pl.Null:
        return Kind.NUMBER
    if dtype.is_temporal():
        return Kind.DATE
    if isinstance(dtype, pl.Categorical | pl.Enum):
        return Kind.CATEGORY
    if dtype == pl.Boolean:
        return Kind.BOOLEAN
    return Kind.TEXT if dtype == pl.String else Kind.OTHER


def _for_numpy(series: pl.Series) -> pl.Series:
    """Cast what NumPy has no type for, and integers whose nulls would be widened to float32."""
    dtype = series.dtype
    native = dtype.is_float() or (dtype in (pl.Int64, pl.Int32) and not series.has_nulls())
    return series if native else series.cast(pl.Float64)


@dataclass(frozen=True)
class _SeriesStack:
    series: list[pl.Series]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.series[0]), len(self.series)

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> AnyArray:
        chosen = [self.series[column] for column in positions(columns, self.shape[1]).tolist()]
        return pl.DataFrame(chosen)[rows].to_numpy()
