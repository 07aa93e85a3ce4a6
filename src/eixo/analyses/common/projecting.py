"""A labelled answer for each new row, whether the rows are in memory or streamed."""

from collections.abc import Callable, Mapping
from typing import Any

from eixo.arrays import FloatArray
from eixo.messages import Note, _
from eixo.model.fit import Answer, Fit
from eixo.model.new_rows import NewRows, new_table
from eixo.model.projection import scores_of
from eixo.model.streaming.new_chunks import NewChunks


def projected(
    fit: Fit,
    new: Any,
    read_options: Mapping[str, Any],
    axes: FloatArray | None,
    label: Callable[[FloatArray, Any], Answer],
) -> tuple[Answer, list[Note]]:
    """Give the pandas table that `label` makes of the rows' coordinates and index, and the notes.

    From Dask the table is lazy, so no note can say yet which rows are incomplete.
    """
    table = new_table(fit, new, True, read_options)
    model = fit.with_data(None) if table.stream else fit

    def labelled(rows: NewRows) -> Any:
        return label(scores_of(model, rows.values, rows.incomplete, axes), rows.labels.index)

    chunks = NewChunks(model, table)
    if table.stream is not None and table.stream.is_lazy:
        match, task = chunks.matcher(), _("Scoring the rows")
        return table.stream.gather(lambda chunk: labelled(match(chunk)), task), [*table.notes]
    import pandas as pd

    pieces = [labelled(rows) for rows in chunks]
    return pieces[0] if len(pieces) == 1 else pd.concat(pieces), [*table.notes, *chunks.notes]
