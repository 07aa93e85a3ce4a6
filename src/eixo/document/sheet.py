"""An exported table, at full precision."""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from eixo.arrays import ALL, AnyArray, FloatArray, Selection
from eixo.messages import printable
from eixo.model.data import Data
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.model.row_labels import RowLabels
from eixo.options import require_choice

if TYPE_CHECKING:
    import polars as pl

# A spreadsheet would run such a cell as a formula, unless it is just a sign or a signed number.
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"^[+\-](?:[\d.,]+(?:[eE][+\-]?\d+| ?%)?)?$"

# Each dialect has its opening bytes and its options. Excel misreads accents without the BOM.
CSV_DIALECTS: dict[str, tuple[bytes, dict[str, Any]]] = {
    "standard": (b"", {}),
    "excel-br": (BOM_UTF8, {"separator": ";", "decimal_comma": True, "line_terminator": "\r\n"}),
}


@dataclass(frozen=True)
class Layout:
    """How a workbook formats a sheet that is meant for print. Its texts are translated."""

    title: str
    headings: Sequence[str]
    footer: Sequence[tuple[str, str]]  # the name and Excel's number format of each last line
    bold: Collection[tuple[int, int]]  # the line and column of each bold cell
    notes: Sequence[str]


@dataclass(frozen=True)
class Sheet:
    """A table to export, whose first column names the rows. Users' own headings may repeat."""

    name: str
    headings: Sequence[Hashable]
    columns: Sequence[AnyArray | Sequence[object]]
    layout: Layout | None = None

    @classmethod
    def of(cls, name: str, columns: Mapping[str, AnyArray | Sequence[object]]) -> "Sheet":
        return cls(name, list(columns), list(columns.values()))

    def beside(self, heading: str, column: AnyArray | Sequence[object]) -> "Sheet":
        return Sheet(self.name, [*self.headings, heading], [*self.columns, column])

    def printable(self) -> "Sheet":
        """Make every text safe for a terminal, which would obey control characters."""
        columns = [
            column
            if isinstance(column, np.ndarray) and column.dtype != object
            else [printable(cell) if isinstance(cell, str) else cell for cell in column]
            for column in self.columns
        ]
        return Sheet(self.name, list(map(printable, self.headings)), columns)


def by_variable(
    name: str, fit: Fit, values: FloatArray, headings: Sequence[Hashable] | None = None
) -> Sheet:
    """Build a sheet with a line for each variable. By default the columns are the components."""
    headings = component_names(values.shape[1]) if headings is None else headings
    return Sheet(name, ["variable", *headings], [list(map(str, fit.variables)), *values.T])


def by_row(
    name: str,
    data: Data,
    values: FloatArray,
    rows: Selection,
    headings: Sequence[Hashable] | None = None,
) -> Sheet:
    """Build a sheet from the given `rows` of `values`, which has a line for every table row."""
    headings = component_names(values.shape[1]) if headings is None else headings
    return labelled(name, data.labels, headings, values[rows].T, rows)


def labelled(
    name: str,
    labels: RowLabels,
    headings: Sequence[Hashable],
    columns: Iterable[AnyArray],
    rows: Selection = ALL,
) -> Sheet:
    """Build a sheet of the labels of `rows`, followed by `columns` with one value for each row."""
    names = labels.cells(rows) if labels.are_numbers else labels.texts(rows)
    return Sheet(name, [labels.name or "row", *headings], [names, *columns])


def as_polars(sheet: Sheet) -> "pl.DataFrame":
    """Convert a sheet to a polars frame. Its columns are numbered, because headings may repeat."""
    import polars as pl

    return pl.DataFrame(
        [
            pl.Series(
                str(place),
                column,
                None if len(column) or isinstance(column, np.ndarray) else pl.String,
                nan_to_null=True,
                strict=isinstance(column, np.ndarray),
            )
            for place, column in enumerate(map(_typed, sheet.columns))
        ]
    )


def _typed(column: AnyArray | Sequence[object]) -> AnyArray | Sequence[object]:
    """Turn an array of objects into a list, because polars infers their type only in a list."""
    is_of_objects = isinstance(column, np.ndarray) and column.dtype == object
    return list(column) if is_of_objects else column


def write_csv(
    sheet: Sheet, target: Path | BinaryIO, headed: bool = True, dialect: str = "standard"
) -> None:
    import polars as pl

    require_choice("csv", dialect, tuple(CSV_DIALECTS))
    opening, style = CSV_DIALECTS[dialect]
    frame, text = pl.DataFrame(list(map(_for_csv, as_polars(sheet)))), pl.col(pl.String)
    risky = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    frame = frame.with_columns(pl.when(risky).then("'" + text).otherwise(text).name.keep())
    headings = pl.DataFrame([[_as_text(str(heading)) for heading in sheet.headings]], orient="row")
    with target.open("wb") if isinstance(target, Path) else nullcontext(target) as file:
        if headed:
            file.write(opening)
            headings.write_csv(file, include_header=False, **style)
        frame.write_csv(file, include_header=False, **style)


def _for_csv(column: "pl.Series") -> "pl.Series":
    """Turn into text the types that polars cannot write, and those that could hide a formula."""
    import polars as pl

    if column.dtype.is_numeric() or column.dtype in (pl.String, pl.Boolean, pl.Date, pl.Datetime):
        return column
    texts = [None if cell is None else str(cell) for cell in column.to_list()]
    return pl.Series(column.name, texts, pl.String)


def _as_text(cell: str) -> str:
    return f"'{cell}" if re.search(_FORMULA, cell) and not re.match(_NUMBER, cell) else cell
