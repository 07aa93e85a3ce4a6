"""Match new rows to a fit, a chunk at a time. A table in memory is one chunk."""

from collections.abc import Callable, Iterator
from functools import partial

from eixo.arrays import NOTHING
from eixo.messages import Note, _
from eixo.model.excluded_rows import ExcludedRows
from eixo.model.fit import Fit
from eixo.model.new_rows import NewRows, match_rows
from eixo.model.row_labels import RowLabels
from eixo.tables.streams.chunk import Chunk
from eixo.tables.table import Table


class NewChunks:
    def __init__(self, fit: Fit, table: Table) -> None:
        self._fit, self._table = fit, table
        self._excluded: ExcludedRows | None = None
        self._on_units: tuple[Note, ...] = ()

    def __iter__(self) -> Iterator[NewRows]:
        table, self._excluded = self._table, None
        if table.stream is None:
            chunks = iter([self._first_rows()])
        else:
            chunks = table.stream.each(self.matcher(), _("Scoring the rows"))
        for rows in chunks:
            if self._excluded is None:
                self._excluded = rows.excluded
            else:
                rows.labels.table.first_row = table.first_row + self._excluded.n_rows
                self._excluded += rows.excluded
            yield rows

    def matcher(self) -> Callable[[Chunk], NewRows]:
        """Return a function that matches a chunk to the fit, with the columns of the first rows."""
        assert self._table.stream is not None
        no_rows = self._table.stream.head.take(NOTHING).table()
        with self._table.stream.head.saying_where():
            labels = self._first_rows().labels
        like = RowLabels(no_rows, labels.column, chosen=labels.chosen)
        return partial(_match, self._fit, like, self._table.first_row)

    @property
    def notes(self) -> list[Note]:
        """The notes on units and missing cells. They exist only after every chunk has been read."""
        assert self._excluded is not None
        on_gaps = self._excluded.notes_on_scores(self._fit.variables, self._table.first_row)
        return [*self._on_units, *on_gaps]

    def _first_rows(self) -> NewRows:
        rows = match_rows(self._fit, self._table)
        self._on_units = rows.on_units
        return rows


def _match(fit: Fit, like: RowLabels, first_row: int, chunk: Chunk) -> NewRows:
    return match_rows(fit, chunk.table(first_row + chunk.start), like)
