"""The labelled scores of new rows, in memory or streamed."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from eixo.messages import Note, _
from eixo.model.fit import Fit
from eixo.model.frames import frame
from eixo.model.new_rows import NewRows
from eixo.model.projection import scores_of
from eixo.model.streaming.new_chunks import NewChunks
from eixo.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd


def projected(fit: Fit, table: Table) -> tuple[pd.DataFrame, Iterable[Note]]:
    """From Dask they come back lazy, so no note can say yet which rows are incomplete."""
    model = fit.with_data(None) if table.stream else fit

    def labelled(rows: NewRows) -> pd.DataFrame:
        return frame(scores_of(model, rows.values, rows.incomplete), rows.labels.index)

    chunks = NewChunks(model, table)
    if table.stream is not None and table.stream.is_lazy:
        match = chunks.matcher()
        return table.stream.gather(lambda chunk: labelled(match(chunk)), _("Scoring the rows")), ()
    import pandas as pd

    pieces = [labelled(rows) for rows in chunks]
    return pieces[0] if len(pieces) == 1 else pd.concat(pieces), chunks.notes
