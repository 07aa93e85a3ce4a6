"""The steps that text files and sheets share, once their rows are found."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from eixo.arrays import BoolArray
from eixo.messages import NoRowsError, Note, _, counted_note
from eixo.tables.files.body import Body
from eixo.tables.files.codes import columns_of_codes
from eixo.tables.files.conventions import Conventions
from eixo.tables.files.layout import Layout
from eixo.tables.files.names import check_distinct, check_known, numbered_names
from eixo.tables.files.numbers import read_numbers
from eixo.tables.files.periods import set_periods_apart
from eixo.tables.files.printed_matrix import as_plain_matrix
from eixo.tables.files.records import Reading
from eixo.tables.files.total_columns import without_total_columns
from eixo.tables.files.total_rows import find_total_rows, note_on_total_rows


def read_grid(
    body: Body, layout: Layout, conventions: Conventions, notes: Sequence[Note] = ()
) -> Reading:
    options, notes = conventions.options, [*layout.notes, *notes]
    body = without_empty_rows(body, notes)
    names, parts, used = layout.header.names, layout.header.parts, used_columns(body, layout)
    if len(used) < len(names):
        stored = None if body.stored is None else body.stored[:, used]
        body = replace(body, columns=[body.columns[at] for at in used], stored=stored)
    names = completed([names[at] for at in used])
    tiers = {name: parts[at] for name, at in zip(names, used, strict=True)}
    if options.matrix is not False:
        body, names, on_matrix = as_plain_matrix(body, names)
        notes += on_matrix
    check_distinct(names)
    check_known(options.text_columns, names, "text")
    conventions = conventions.keeping_as_text(columns_of_codes(body.columns, names, options))

    reading = read_numbers(body, names, conventions)
    totals = find_total_rows(reading, conventions.export, options)
    if totals.any():
        notes.append(note_on_total_rows(reading, totals))
        # Read again, as "Total" may have been the one word in a column of years or codes.
        reading = read_numbers(body.where(~totals), names, conventions)

    first = reading.frame.to_series()
    if layout.header.has_row_names or (first.name == "" and first.dtype == pl.String):
        reading = reading.labelled_by(first.name)
    reading = set_periods_apart(replace(reading, notes=(*notes, *reading.notes)), options)
    tiers = {name: tiers.get(name) or (name,) for name in names}
    is_cross_table = conventions.export is not None or bool(totals.any())
    return without_total_columns(reading, tiers, is_cross_table, conventions.export, options)


def used_columns(body: Body, layout: Layout) -> list[int]:
    """Those with a name or a cell."""
    names = layout.header.names
    return [at for at, name in enumerate(names) if name or not _blank(body.columns[at]).all()]


def completed(names: list[str]) -> list[str]:
    """A first column may go unnamed, as row names do; the others are numbered."""
    if all(names[1:]):
        return names
    numbered = numbered_names(len(names))
    return [
        names[0],
        *(name or number for name, number in zip(names[1:], numbered[1:], strict=True)),
    ]


def _blank(column: pl.Series) -> BoolArray:
    is_text = column.dtype == pl.String
    return (
        column.fill_null("").str.strip_chars() == "" if is_text else column.is_null()
    ).to_numpy()


def without_empty_rows(body: Body, notes: list[Note]) -> Body:
    empty = np.ones(len(body.lines), dtype=bool)
    for column in reversed(body.columns):  # the last ones are numbers, which are quick to check
        empty &= _blank(column)
        if not empty.any():
            return body
    if empty.all():
        raise NoRowsError(_("The file has no rows of data. Check that it was saved whole."))
    last = np.flatnonzero(~empty)[-1]
    if inner := body.lines[:last][empty[:last]].tolist():
        notes.append(
            counted_note(
                "Line {lines:,} is empty, and was skipped.",
                "Lines {lines:,} are empty, and were skipped.",
                len(inner),
                lines=inner,
            )
        )
    return body.where(~empty)
