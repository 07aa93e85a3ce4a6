"""An exported table, at full precision."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eixo.arrays import AnyArray, FloatArray, Selection
from eixo.model.fit import Data, Fit
from eixo.model.frames import component_names

# A spreadsheet would run such a cell as a formula, unless it is just a signed number.
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"^[+\-]\d*[.,]?\d+(?:[eE][+\-]?\d+)?$"


@dataclass(frozen=True)
class Sheet:
    """The first column names the rows. Headings may repeat, as they can be users' own."""

    name: str
    headings: Sequence[Hashable]
    columns: Sequence[AnyArray | Sequence[object]]

    @classmethod
    def of(cls, name: str, columns: Mapping[str, AnyArray | Sequence[object]]) -> "Sheet":
        return cls(name, list(columns), list(columns.values()))

    def beside(self, heading: str, column: AnyArray | Sequence[object]) -> "Sheet":
        return Sheet(self.name, [*self.headings, heading], [*self.columns, column])


def by_variable(
    name: str, fit: Fit, values: FloatArray, headings: Sequence[Hashable] | None = None
) -> Sheet:
    """A line for each variable; the columns are components unless `headings` are given."""
    headings = component_names(values.shape[1]) if headings is None else headings
    return Sheet(name, ["variable", *headings], [list(map(str, fit.variables)), *values.T])


def by_row(
    name: str,
    data: Data,
    values: FloatArray,
    rows: Selection,
    headings: Sequence[Hashable] | None = None,
) -> Sheet:
    """Some lines of `values`, which has one for every row of the table."""
    headings = component_names(values.shape[1]) if headings is None else headings
    labels = data.labels.cells(rows) if data.labels.are_numbers else data.labels.texts(rows)
    return Sheet(name, [data.labels.name or "row", *headings], [labels, *values[rows].T])


def write_csv(sheet: Sheet, path: Path) -> None:
    import polars as pl

    frame = pl.DataFrame(
        [
            pl.Series(str(place), column, nan_to_null=True, strict=isinstance(column, np.ndarray))
            for place, column in enumerate(sheet.columns)
        ]
    )
    text = pl.col(pl.String)
    risky = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    frame = frame.with_columns(pl.when(risky).then("'" + text).otherwise(text).name.keep())
    headings = pl.DataFrame([[_as_text(str(heading)) for heading in sheet.headings]], orient="row")
    with path.open("wb") as file:
        headings.write_csv(file, include_header=False)
        frame.write_csv(file, include_header=False)


def _as_text(cell: str) -> str:
    return f"'{cell}" if re.search(_FORMULA, cell) and not re.match(_NUMBER, cell) else cell
