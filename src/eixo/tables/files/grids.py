"""The steps that text files and sheets share, once their rows are found."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import polars as pl

from eixo.arrays import BoolArray, IndexArray
from eixo.messages import InputError, Note, Option, _, counted_note
from eixo.tables.files.cells import Body
from eixo.tables.files.codes import columns_of_codes
from eixo.tables.files.layout import Layout
from eixo.tables.files.names import numbered_names, ragged_row
from eixo.tables.files.numbers import read_numbers
from eixo.tables.files.printed_matrix import as_plain_matrix
from eixo.tables.files.rows import Row
from eixo.tables.files.sources import no_rows
from eixo.tables.files.spelling import Conventions
from eixo.tables.polars_table import PolarsTable, without_nan
from eixo.tables.table import Kind, require_distinct

_CELLS_AT_ONCE = 2_000_000


def read_grid(
    body: Body,
    layout: Layout,
    conventions: Conventions,
    notes: Sequence[Note],
    as_text: Callable[[], Body],
    **facts: object,
) -> PolarsTable:
    """`as_text` gives the body with no cell parsed, and `facts` go into the plan."""
    options, notes = conventions.options, [*layout.notes, *notes]
    body = without_empty_rows(body, notes)
    header, used = layout.header, used_columns(body, layout)
    if len(used) < len(header.parts):
        stored = None if body.stored is None else body.stored[:, used]
        body = replace(body, columns=[body.columns[at] for at in used], stored=stored)
    names = names_of(layout, used)
    parts = {
        names[place]: header.parts[at] for place, at in enumerate(used) if header.parts[at][1:]
    }
    if options.matrix is not False:
        body, names, on_matrix = as_plain_matrix(body, names)
        notes += on_matrix
    require_distinct(names)
    if unknown := sorted(set(options.texts("text")).difference(names)):
        raise InputError(
            _(
                "{option} names {unknown!q}, but the columns are {names!q}.",
                option=Option("text"),
                unknown=unknown,
                names=names,
            )
        )
    conventions = conventions.keeping_as_text(columns_of_codes(body.columns, names, options))
    body = replace(body, columns=list(map(without_nan, body.columns)))
    table = read_body(body, names, conventions)
    is_labelled = header.has_row_names or (names[0] == "" and table.kinds[0] is Kind.TEXT)
    lines = {
        "header": list(header.lines),
        "first_line": int(body.lines[0]),
        "last_line": int(body.lines[-1]),
    }
    plan = replace(
        table.plan, profile=conventions.profile, layout={**facts, **table.plan.layout, **lines}
    )
    row_names = names[0] if is_labelled else None
    return table.changed(
        notes=(*notes, *table.notes),
        plan=plan,
        row_names=row_names,
        name_parts=parts,
        spelled=partial(spelled_cells, as_text, body.lines, used),
    )


def spelled_cells(
    as_text: Callable[[], Body], lines: IndexArray, used: list[int]
) -> list[pl.Series]:
    """The cells of some lines and columns, as they were written."""
    body = as_text()
    rows = np.searchsorted(body.lines, lines)
    return [body.columns[at][rows] for at in used]


def read_body(body: Body, names: list[str], conventions: Conventions) -> PolarsTable:
    table = read_numbers(body, names, conventions)
    if table.unreadable:
        table.reparse = lambda rows: read_body(body.take(rows), names, conventions)
    return table


def body_from_rows(rows: Iterable[Row], width: int) -> Body:
    """Blank lines are passed over; a row of another length is an error."""
    fitted = _fitted(rows, width)
    lines: list[int] = []
    columns = [pl.Series(dtype=pl.String) for _position in range(width)]
    while batch := list(islice(fitted, max(1, _CELLS_AT_ONCE // width))):
        lines += [row.line for row in batch]
        by_column = zip(*(row.cells for row in batch), strict=True)
        for column, cells in zip(columns, by_column, strict=True):
            column.append(pl.Series(cells, dtype=pl.String))
    return Body(columns, np.array(lines, dtype=np.intp))


def _fitted(rows: Iterable[Row], width: int) -> Iterator[Row]:
    for row in rows:
        if len(row.cells) == width:
            yield row
        elif len(row.cells) > width and not any(row.cells[width:]):
            yield Row(row.line, row.cells[:width])
        elif any(row.cells):
            raise ragged_row(row, width)


def used_columns(body: Body, layout: Layout) -> list[int]:
    """The positions of the columns that have a name or a cell."""
    names = layout.header.names
    return [at for at, name in enumerate(names) if name or not _blank(body.columns[at]).all()]


def names_of(layout: Layout, used: list[int]) -> list[str]:
    """A first column may go unnamed, as row names do. The others are numbered."""
    written = layout.header.names
    pairs = enumerate(zip(used, numbered_names(len(used)), strict=True))
    return [written[at] or (number if place else "") for place, (at, number) in pairs]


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
        raise no_rows()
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
    return body.take(np.flatnonzero(~empty))
