"""The labelled scores of new rows, in memory or streamed."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from eixo.messages import Note, _
from eixo.model.fit import Fit
from eixo.model.frames import frame
from eixo.model.new_rows import NewRows, match_rows
from eixo.model.projection import scores_of
from eixo.model.streaming.new_chunks import NewChunks
from eixo.model.streaming.streamed import without_rows
from eixo.tables.sources import as_new_table
from eixo.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd


def new_rows(fit: Fit, new: Any, /, **read_options: Any) -> NewRows:
    """All of them in memory, matched to the fit's variables."""
    return match_rows(fit, as_new_table(new, False, fit.label, **read_options))


def projected(fit: Fit, table: Table) -> tuple[pd.DataFrame, Iterable[Note]]:
    """From Dask they come back lazy, so no note can say yet which rows are incomplete."""
    model = without_rows(fit) if table.stream else fit

    def labelled(rows: NewRows) -> pd.DataFrame:
        return frame(scores_of(model, rows.values, rows.incomplete), rows.labels.index)

    chunks = NewChunks(model, table)
    if table.stream is not None and table.stream.is_lazy:
        match = chunks.matcher()
        return table.stream.gather(lambda chunk: labelled(match(chunk)), _("Scoring the rows")), ()
    import pandas as pd

    pieces = [labelled(rows) for rows in chunks]
    return pieces[0] if len(pieces) == 1 else pd.concat(pieces), chunks.notes
