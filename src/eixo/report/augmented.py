"""The user's own table, with the scores and the other results beside it."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from eixo.analyses.scores.formulas import estimated
from eixo.arrays import positions
from eixo.document.sheet import Sheet
from eixo.document.xlsx import require_room, write_rows
from eixo.messages import _
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.model.projection import scores
from eixo.outputs import PathLike, write_file
from eixo.report.row_tables import write_sheets
from eixo.tables.as_given import Form, mixed, plain_column, spelled, typed
from eixo.tables.polars_table import PolarsTable, as_integers, series_of
from eixo.tables.table import Table
from eixo.workflow import derived_columns

if TYPE_CHECKING:
    import pandas as pd


def augmented_frame(fit: Fit) -> "pd.DataFrame":
    """Join the results to the table in memory. For a Dask frame, the answer is a Dask frame."""
    marked = fit.rows.have_gaps
    frame = fit.rows.gather(fit, lambda piece: Augmented.of(piece, marked).frame())
    return frame if fit.provenance.source is None else frame.reset_index(drop=True)


def save_augmented(fit: Fit, path: PathLike, csv: str | None = None) -> Path:
    """Write the table a chunk at a time. A CSV file keeps the decimal mark of the input."""
    layout = (fit.rows.first or fit.rows.whole(_("scores"))).table.plan.layout
    has_commas = layout.get("format") == "text" and layout.get("decimal") == ","
    has_commas &= layout.get("separator") != "," or not layout.get("decimal_by_column")
    own_dialect, marked = "excel-br" if has_commas else "standard", fit.rows.have_gaps

    def write(target: Path) -> None:
        suffix, dialect = target.suffix.lower(), csv or own_dialect
        form = spelled if dialect == own_dialect else typed
        form = {".xlsx": mixed, ".parquet": typed}.get(suffix, form)
        chunks = fit.rows.each(fit, lambda piece: Augmented.of(piece, marked).sheet(form))
        sheets = (sheet for sheet, _shift in chunks)
        if suffix == ".xlsx":
            require_room(fit.rows.n_read or 0, len(fit.provenance.header) + fit.n_components)
            write_rows(sheets, target)
        else:
            write_sheets(sheets, target, dialect)

    return write_file(path, write, fit.provenance.files, [".csv", ".parquet", ".xlsx"])


@dataclass(frozen=True)
class Augmented:
    """Some rows as they were given. One that was left out, such as a total, has no results."""

    given: Table
    results: dict[str, pl.Series]
    columns: list[int]  # of `given`, in the order of the first rows: parts may each have their own

    @classmethod
    def of(cls, fit: Fit, marked: bool) -> "Augmented":
        table = fit.require_data(_("scores")).table
        given = table.parsed or table
        sources = np.full(given.n_rows, -1)
        sources[positions(table.kept_rows, given.n_rows)] = np.arange(table.n_rows)
        taken = set(map(str, given.names))
        gather = pl.Series(sources).replace(-1, None)
        added = chain(_annotations(table, given), _results(fit, marked))
        results = {_unused(name, taken): column.gather(gather) for name, column in added}
        order = {name: place for place, name in enumerate(fit.provenance.header)}
        columns = sorted(range(len(given.names)), key=lambda at: order.get(given.names[at], 0))
        return cls(given, results, columns)

    def frame(self) -> "pd.DataFrame":
        """A pandas frame keeps its own index and types."""
        import pandas as pd

        from eixo.model.table_as_frame import as_pandas_column
        from eixo.tables.pandas_table import PandasTable

        given = self.given
        if isinstance(given, PandasTable):
            own = given.frame
        elif isinstance(given, PolarsTable):
            cells = map(as_pandas_column, self._cells(typed))
            own = pd.DataFrame(dict(zip(self._names(), cells, strict=True)))
        else:
            own = pd.DataFrame(given.numbers(np.array(self.columns)).read(), None, self._names())
        results = {
            name: pd.array(column.to_list(), "Int64")
            if column.dtype.is_integer() and column.has_nulls()
            else as_pandas_column(column)
            for name, column in self.results.items()
        }
        return pd.concat([own, pd.DataFrame(results, own.index)], axis=1)

    def sheet(self, form: Form) -> Sheet:
        """Join some form of the cells to the results. An index that names the rows goes first."""
        headings, cells = [*self._names(), *self.results], self._cells(form)
        if (index := self.given.index) is not None:
            levels = [index.get_level_values(level) for level in range(index.nlevels)]
            taken = set(map(str, headings))
            headings[:0] = (_unused(str(level.name or ""), taken) for level in levels)
            cells[:0] = map(plain_column, levels)
        return Sheet("data", headings, [*cells, *list[Any](self.results.values())])

    def _cells(self, form: Form) -> list[Any]:
        cells = form(self.given)
        return [cells[column] for column in self.columns]

    def _names(self) -> list[Hashable]:
        return [self.given.names[column] for column in self.columns]


def _annotations(table: Table, given: Table) -> Iterator[tuple[str, pl.Series]]:
    """Give the columns that were joined from a second table."""
    for column in range(len(given.names), len(table.names)):
        if table.names[column] != table.plan.label:
            yield str(table.names[column]), as_integers(series_of(table, column))


def _results(fit: Fit, marked: bool) -> Iterator[tuple[str, pl.Series]]:
    """Give each column of results, under the component's own name where the user gave one."""
    data = fit.require_data(_("scores"))
    columns = dict(zip(component_names(fit.n_components), scores(fit).T, strict=True))
    columns |= derived_columns(fit, data.values(), data.incomplete)
    columns |= {"estimated": estimated(fit)} if marked else {}
    for key, column in columns.items():
        name = fit.decomposition.names.get(key, key)
        cells = pl.Series(column.tolist() if column.dtype == object else column, nan_to_null=True)
        yield key if name in columns else name, cells


def _unused(name: str, taken: set[str]) -> str:
    """A table that has scores already keeps them, and the new ones are PC1_2, PC2_2, ..."""
    candidates = (f"{name}_{number}" if number > 1 else name for number in count(1))
    taken.add(free := next(one for one in candidates if one not in taken))
    return free
