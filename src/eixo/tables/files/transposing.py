"""Turn a table whose variables are in its rows."""

from collections import Counter

import numpy as np
import polars as pl

from eixo.messages import InputError, Option, _, counted_note, note
from eixo.tables.files.names import numbered_names
from eixo.tables.files.records import Reading, frame_of


def transposed(reading: Reading) -> Reading:
    """The row labels become column names, and the column names label the rows."""
    first = reading.frame.to_series()
    if reading.naming_column() is None and _is_axis(first):
        reading = reading.labelled_by(first.name).noting(
            note("The numbers in the first column name the variables.")
        )
    labels = reading.naming_column()
    for name, error in reading.unreadable.items():
        if labels is None or name != labels.name or name != first.name:
            raise error
    columns = reading.numeric_columns()
    if not columns:
        return reading

    names = numbered_names(reading.frame.height)
    if labels is not None:
        pairs = zip(labels.cast(pl.String), names, strict=True)
        names = [label or number for label, number in pairs]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            _(
                "With {option} the rows become variables, but more than one is named {names!q}. "
                "Give each row a name of its own.",
                option=Option("transpose", True),
                names=repeated,
            )
        )
    values = np.column_stack([column.cast(pl.Float64).to_numpy() for column in columns])
    rows = [pl.Series(name, row, nan_to_null=True) for name, row in zip(names, values, strict=True)]
    row_names = pl.Series("", [column.name for column in columns])
    turned = Reading(frame_of([row_names, *rows]), reading.notes, labels="")

    used = {*row_names, "" if labels is None else labels.name}
    if lost := [name for name in reading.frame.columns if name not in used]:
        turned = turned.noting(
            counted_note(
                "The column {names!q} holds no numbers, and was left out when transposing.",
                "The columns {names!q} hold no numbers, and were left out when transposing.",
                len(lost),
                names=lost,
            )
        )
    return turned


def _is_axis(column: pl.Series) -> bool:
    """Whether numbers name the rows, as wavelengths do: in order for too long to be chance."""
    if not column.dtype.is_numeric() or column.has_nulls() or column.name == "":
        return column.name == ""
    steps = np.diff(column.cast(pl.Float64).to_numpy())
    is_ordered = bool((steps > 0).all() or (steps < 0).all())
    return is_ordered and len(steps) >= (3 if np.allclose(steps, steps[:1]) else 7)
