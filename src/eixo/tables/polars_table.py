"""A polars frame, an Arrow table or a file as a table."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from eixo.arrays import ALL, EPSILON, AnyArray, Blocks, FloatArray, IndexArray, Selection, positions
from eixo.tables.options import ReadOptions
from eixo.tables.table import Kind, Table, as_texts, require_distinct

if TYPE_CHECKING:
    import pandas as pd

PRECISION = {pl.Float32: float(np.finfo(np.float32).eps), pl.Float16: float(np.finfo(np.half).eps)}


class PolarsTable(Table):
    # Parses some of a file's rows again: "Total" may have been the one word in a column of years.
    reparse: "Callable[[Selection], PolarsTable] | None" = None

    def __init__(self, frame: pl.DataFrame) -> None:
        self.frame = frame.clone()
        self._dtypes, self._series = frame.dtypes, list[pl.Series]()
        self.n_rows = frame.height
        self.names = tuple(frame.columns)
        kind_of = {dtype: _kind(dtype) for dtype in set(self._dtypes)}
        self.kinds = [kind_of[dtype] for dtype in self._dtypes]

    @classmethod
    def of(cls, columns: Iterable[pl.Series], **attributes: Any) -> "PolarsTable":
        """A table of columns that no caller holds."""
        columns = list(map(_literally_named, columns))
        require_distinct([column.name for column in columns])
        # polars' constructor would rename the column whose name is empty.
        frame = columns[0].to_frame().hstack(columns[1:]) if columns else pl.DataFrame()
        return cls(frame).changed(borrowed=False, **attributes)

    def with_columns(self, columns: Iterable[pl.Series]) -> "PolarsTable":
        """A table of other columns, which came from the same source."""
        return PolarsTable.of(columns).like(self)

    def take(self, rows: Selection) -> "PolarsTable":
        if self.reparse is None:
            return PolarsTable(self.frame[rows]).like(self).changed(borrowed=self.borrowed)
        table = self.reparse(rows).without_codes(self.plan.options)
        return table.like(self).changed(unreadable=table.unreadable)

    def without_codes(self, options: ReadOptions) -> "PolarsTable":
        """A code such as -999 is missing however it is written or stored."""
        texts, codes = options.texts("na"), pl.Series(options.numbers("na"), dtype=pl.Float64)

        def blanked(column: pl.Series) -> pl.Series:
            if column.dtype.is_numeric() and column.name != self.row_names:
                is_missing = column.cast(pl.Float64).is_in(codes.implode())
            elif column.dtype in (pl.String, pl.Categorical, pl.Enum):
                is_missing = column.cast(pl.String).is_in(texts)
            else:
                return column
            return column.zip_with(~is_missing.fill_null(True), column.clear(len(column)))

        if not texts:
            return self
        return self.with_columns(map(blanked, self.frame)).changed(reparse=self.reparse)

    def search(self, column: int, pattern: str) -> IndexArray:
        found = self.frame.to_series(column).cast(pl.String).str.contains(pattern)
        return found.arg_true().to_numpy().astype(np.intp)

    def numbers(self, columns: IndexArray) -> Blocks:
        if not self._series:  # fetching them is slow in a very wide table
            self._series[:] = self.frame.get_columns()
        return _SeriesStack([_for_numpy(self._series[column]) for column in columns.tolist()])

    def ranges(self, columns: IndexArray, rows: slice) -> tuple[AnyArray, AnyArray]:
        if self.n_rows < 1000:  # polars is the quicker only for long columns
            return super().ranges(columns, rows)
        series = self.frame[rows].get_columns()
        ends = [(series[column].min(), series[column].max()) for column in columns.tolist()]
        low, high = np.array(ends, dtype=np.float64).T
        return low, high

    def holds_digits(self, column: int) -> bool:
        return self._dtypes[column].is_numeric() or is_numeric_text(self.frame.to_series(column))

    def cells(self, column: int, rows: Selection = ALL) -> AnyArray:
        return self.frame.to_series(column)[rows].to_numpy()

    def series(self, column: int) -> "pd.Series[Any]":
        import pandas as pd

        series, dtype = super().series(column), self._dtypes[column]
        if isinstance(dtype, pl.Enum):
            return series.astype(pd.CategoricalDtype(dtype.categories.to_list()))
        return series

    def precision(self, columns: IndexArray) -> FloatArray | float:
        of_dtype = [PRECISION.get(type(dtype), EPSILON) for dtype in self._dtypes]  # type: ignore[arg-type]
        return np.array(of_dtype)[columns]


def as_polars(table: Table) -> PolarsTable:
    """Any table as polars columns with names of text. An index becomes its first column."""
    if isinstance(table, PolarsTable):
        return table
    columns = [series_of(table, column) for column in range(len(table.names))]
    if table.index is None:
        return PolarsTable.of(columns).like(table)
    name = "" if table.index.name in (None, *table.names) else str(table.index.name)
    labels = pl.Series(name, as_texts(table.index.to_numpy()), pl.String)
    return PolarsTable.of([labels, *columns]).like(table).changed(row_names=name)


def series_of(table: Table, column: int) -> pl.Series:
    name = str(table.names[column])
    if isinstance(table, PolarsTable):
        return table.frame.to_series(column)
    if table.kinds[column] is Kind.NUMBER:
        return pl.Series(name, table.floats(column), nan_to_null=True)
    return pl.Series(name, table.texts(column), pl.String).replace("", None)


def literal(name: str) -> str:
    """polars takes a name such as ^a$ for a pattern. A space after it is ignored in options."""
    return f"{name} " if name.startswith("^") and name.endswith("$") else name


def _literally_named(column: pl.Series) -> pl.Series:
    return column if column.name == literal(column.name) else column.alias(literal(column.name))


def as_integers(column: pl.Series) -> pl.Series:
    """A column of whole numbers as integers, so that as labels they have no ".0"."""
    if column.dtype.is_float() and ((column == column.round()) & (column.abs() < 2**53)).all():
        return column.cast(pl.Int64)
    return column


def without_nan(column: pl.Series) -> pl.Series:
    has_nan = column.dtype.is_float() and math.isnan(column.sum())
    return column.fill_nan(None) if has_nan else column


def is_numeric_text(column: pl.Series) -> bool:
    """Whether it is text whose every cell is a plain number, as codes such as 007 are."""
    is_text = column.dtype == pl.String
    return is_text and column.cast(pl.Float64, strict=False).count() == column.count()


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
