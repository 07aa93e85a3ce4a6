"""The user's own table, with the scores and the other results beside it."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from eixo.analyses.scores.formulas import estimated
from eixo.arrays import AnyArray, IndexArray, positions
from eixo.document.sheet import Sheet
from eixo.document.xlsx import require_room, write_rows
from eixo.messages import _
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.model.projection import scores
from eixo.outputs import PathLike, write_file
from eixo.report.row_tables import write_sheets
from eixo.tables.polars_table import PolarsTable, as_integers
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
    own_dialect = "excel-br" if has_commas else "standard"

    def write(target: Path) -> None:
        suffix, dialect = target.suffix.lower(), csv or own_dialect
        form = Augmented.spelled if dialect == own_dialect else Augmented.typed
        form = {".xlsx": Augmented.mixed, ".parquet": Augmented.typed}.get(suffix, form)
        work = partial(_as_sheet, form, fit.rows.have_gaps)
        sheets = (sheet for sheet, _shift in fit.rows.each(fit, work))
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
        results = {
            _unused(name, taken): _spread(column, sources) for name, column in _results(fit, marked)
        }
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
            cells = map(as_pandas_column, self.typed())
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

    def sheet(self, cells: list[Any]) -> Sheet:
        """Join some form of the cells to the results. An index that names the rows goes first."""
        headings, index = [*self._names(), *self.results], self.given.index
        if index is not None:
            levels = [index.get_level_values(level) for level in range(index.nlevels)]
            headings = [*(level.name or "" for level in levels), *headings]
            cells = [*(level.to_numpy() for level in levels), *cells]
        return Sheet("data", headings, [*cells, *list[Any](self.results.values())])

    def typed(self) -> list[Any]:
        """The cells as the parser read them: numbers as numbers, and codes such as 007 as text."""
        if not isinstance(self.given, PolarsTable):
            return [self.given.cells(column) for column in self.columns]
        columns = (self.given.frame.to_series(column) for column in self.columns)
        return list(columns if self.given.spelled is None else map(as_integers, columns))

    def spelled(self) -> list[Any]:
        """The cells as they were written, where the source was text or a sheet."""
        if self.given.spelled is None:
            return self.typed()
        texts = self.given.spelled()
        return [texts[column].replace("", None) for column in self.columns]

    def mixed(self) -> list[Any]:
        """A sheet can hold a mark such as "-" or "n.d." among the numbers of a column."""
        if self.given.spelled is None:
            return self.typed()
        return [
            [text if cell is None else cell for cell, text in zip(cells, texts, strict=True)]
            for cells, texts in zip(self.typed(), self.spelled(), strict=True)
        ]

    def _names(self) -> list[Hashable]:
        return [self.given.names[column] for column in self.columns]


def _as_sheet(form: Any, marked: bool, fit: Fit) -> Sheet:
    rows = Augmented.of(fit, marked)
    return rows.sheet(form(rows))


def _results(fit: Fit, marked: bool) -> Iterator[tuple[str, AnyArray]]:
    """Each column of results, under the component's own name where the user gave one."""
    data, names = fit.require_data(_("scores")), fit.decomposition.names
    for name, column in zip(component_names(fit.n_components), scores(fit).T, strict=True):
        yield names.get(name, name), column
    for name, column in derived_columns(fit, data.values(), data.incomplete).items():
        yield names.get(name, name), column
    if marked:
        yield "estimated", estimated(fit)


def _spread(column: AnyArray, sources: IndexArray) -> pl.Series:
    """Take the cells at `sources`, and leave a gap for each -1."""
    cells = pl.Series(column.tolist() if column.dtype == object else column, nan_to_null=True)
    return cells.gather(pl.Series(sources).replace(-1, None))


def _unused(name: str, taken: set[str]) -> str:
    """A table that has scores already keeps them, and the new ones are PC1_2, PC2_2, ..."""
    candidates = (f"{name}_{number}" if number > 1 else name for number in count(1))
    taken.add(free := next(one for one in candidates if one not in taken))
    return free
