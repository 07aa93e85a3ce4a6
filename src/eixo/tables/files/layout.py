"""Where the titles end, the names stand and the data begin."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from eixo.messages import InputError, Note, Option, _, counted_note, note
from eixo.tables.files.names import Header, are_units, build_header, numbered_names
from eixo.tables.files.numeric_names import (
    continues_header,
    is_header_alone,
    numbers_the_columns,
    repeats_under_each_name,
)
from eixo.tables.files.rows import Row, Shape, count_preamble
from eixo.tables.files.sources import no_rows
from eixo.tables.files.spelling import DASHES, Conventions
from eixo.tables.options import ReadOptions

_LOOK_AHEAD = 3


@dataclass(frozen=True)
class Layout:
    header: Header
    first_line: int  # of the data
    shape: Shape
    notes: tuple[Note, ...]


def first_line_of_interest(options: ReadOptions) -> int:
    """The line before which the user has said that there are no data."""
    return options.first_line or (options.header_lines or range(1)).stop


def find_layout(rows: Sequence[Row], conventions: Conventions) -> Layout:
    """The layout of a table, from a sample of its first rows that are not empty."""
    options = conventions.options
    from_line = first_line_of_interest(options)
    n_above = sum(row.line < from_line for row in rows)
    if n_above == len(rows):
        raise _no_rows(options)
    shape = Shape.of(rows[n_above:], conventions.missing)
    lines = options.header_lines
    if lines is not None:
        name_rows = [row for row in rows[:n_above] if row.line in lines]
        if lines and not name_rows:
            raise InputError(
                _("There are no names at {option}.", option=Option("header", options.header))
            )
        start = n_above if lines or options.first_line else _find_start(rows, shape, False)
    else:
        start = n_above if options.first_line else _find_start(rows, shape, True)
        name_rows = _header_rows(rows[:start], shape)
        if conventions.profile.names_come_first:
            name_rows = name_rows[-3:][:1]
        elif options.transpose and (below := _class_rows(name_rows, shape)):
            name_rows, start = name_rows[:-below], start - below
    if name_rows and not options.first_line:
        start += start < len(rows) and _names_the_index(rows[start], name_rows, shape)
        start += _count_under_names(rows[start:], shape, options)
    if start == len(rows):
        raise _no_rows(options)

    if name_rows:
        header = build_header(name_rows, rows[start:], shape, join_all=lines is not None)
    else:
        header = Header([(name,) for name in numbered_names(shape.width)])
    notes = [*_notes_on_skipped(rows[:start], header), *header.notes]
    if not name_rows and lines is None:
        notes.append(
            note(
                "The file has no column names, so they are V1, V2, ... "
                "If line {line} holds the names, give {option}.",
                line=rows[start].line,
                option=Option("header", rows[start].line),
            )
        )
    return Layout(header, rows[start].line, shape, tuple(notes))


def _class_rows(name_rows: Sequence[Row], shape: Shape) -> int:
    """How many rows of the header lie under one that gives each sample a name of its own."""
    names = ({name_row.cell(at) for at in shape.numeric} - {""} for name_row in name_rows)
    are_distinct = [len(cells) == len(shape.numeric) for cells in names]
    return len(name_rows) - 1 - are_distinct.index(True) if any(are_distinct) else 0


def _names_the_index(row: Row, name_rows: Sequence[Row], shape: Shape) -> bool:
    """Under several rows of names, pandas gives the name of the row labels a line of its own."""
    is_alone = row.filled() == row.cells[:1] and len(row.cells) == shape.width
    return is_alone and len(name_rows) > 1 and not any(name_row.cells[0] for name_row in name_rows)


def _count_under_names(rows: Sequence[Row], shape: Shape, options: ReadOptions) -> int:
    """How many rows only look like data: a rule of dashes, or the numbers of the columns."""

    def is_rule(row: Row) -> bool:
        return options.dash != "zero" and not "".join(row.cells).strip("".join(DASHES))

    count = len(list(takewhile(is_rule, rows)))
    return count + (
        count < len(rows) and numbers_the_columns(rows[count], rows[count + 1 :], shape)
    )


def _find_start(rows: Sequence[Row], shape: Shape, may_be_named: bool) -> int:
    """The position of the first row of data."""
    full = next((at for at in range(len(rows)) if _opens_data(rows, at, shape, may_be_named)), None)
    if full is None:  # nothing but words: the first row of the usual length names them
        first = count_preamble(rows)
        return next(at for at in range(first, len(rows)) if len(rows[at].cells) >= shape.width) + 1
    # Rows with few numbers, or with a label alone, may come before the first full one.
    start = full
    while start > 0 and _may_be_data(rows[start - 1], rows[: start - 1], rows[start:], shape):
        start -= 1
    if start == 0 or not _may_be_names(rows[start - 1], shape):
        # With no names to say where the table starts, a label alone is a title.
        start += len(list(takewhile(lambda row: not shape.entries(row), rows[start:full])))
    return start


def _may_be_data(row: Row, above: Sequence[Row], below: Sequence[Row], shape: Shape) -> bool:
    """Words beside numbers are stray cells under a whole header, and names anywhere else."""
    if shape.is_full(row):
        return False
    if not shape.words(row):
        return True
    if above and are_units(row, above[-1], shape):
        return False
    is_under_names = any(shape.words(other) == len(shape.numeric) for other in above)
    if not is_under_names or row.cells[0] == above[-1].cells[0]:
        return False
    return shape.entries(row) > 0 or _is_like_those_below(row, below, shape)


def _is_like_those_below(row: Row, below: Sequence[Row], shape: Shape) -> bool:
    """Whether a row is numbered as the next one is, S1 above S2, or its words recur below."""
    own, following = (re.sub("[0-9]+", "0", one.cell(0)) for one in (row, below[0]))
    if own == following and "0" in own and not shape.names_columns(row):
        return True
    return all(any(row.cell(at) == other.cell(at) for other in below) for at in shape.numeric)


def _may_be_names(row: Row, shape: Shape) -> bool:
    is_mixed = shape.words(row) > 0 and shape.words(row) + shape.entries(row) == len(shape.numeric)
    return shape.names_columns(row) or shape.is_full(row) or (is_mixed and shape.entries(row) > 0)


def _opens_data(rows: Sequence[Row], at: int, shape: Shape, may_be_named: bool) -> bool:
    """Whether a row is full of numbers, and is neither names nor part of a preamble."""
    row, below = rows[at], rows[at + 1 :]
    if not shape.is_full(row):
        return False
    if not may_be_named:
        return True
    if at and repeats_under_each_name(row, rows[at - 1], shape):
        return False
    above = [other for other in rows[:at] if _may_be_names(other, shape)]
    if above and (shape.names_columns(above[-1]) or _fits_under(above[-1], row)):
        return not continues_header(row, rows[at - 1], below, shape)
    return not _precedes_names(below, shape) and not is_header_alone(row, below, shape)


def _fits_under(header: Row, row: Row) -> bool:
    """Whether a row of numbers that was taken for names has a name for each of these cells."""
    return len(header.filled()) >= len(row.filled()) - 1 and not header.filled()[0].endswith(":")


def _precedes_names(below: Sequence[Row], shape: Shape) -> bool:
    """Whether names follow soon, with data under them: "Year,2020" in a preamble is no data."""
    return any(
        shape.names_columns(names) and len(names.cells) >= shape.width and shape.is_full(data)
        for names, data in pairwise(below[: _LOOK_AHEAD + 1])
    )


def _header_rows(above: Sequence[Row], shape: Shape) -> list[Row]:
    """The rows, up from the data, that reach beyond a title in the first cell."""
    margin = min((_first_filled(row) for row in above), default=0)
    name_rows: list[Row] = []
    for row in reversed(above):
        alone = len(row.filled()) == 1 and _first_filled(row) == margin
        names_the_only_column = (
            not name_rows and shape.names_columns(row) and len(shape.numeric) == 1
        )
        apart = bool(name_rows) and not name_rows[0].follows(row)
        if (alone and not names_the_only_column and shape.numeric) or apart:
            break
        if row.filled()[0].endswith(":") and not row.filled()[-1].endswith(":"):
            break  # "Exported by:", "someone"
        name_rows.insert(0, row)
    return name_rows


def _first_filled(row: Row) -> int:
    return next(at for at, cell in enumerate(row.cells) if cell)


def _notes_on_skipped(above: Sequence[Row], header: Header) -> list[Note]:
    skipped = [row for row in above if row.line not in header.lines]
    if not skipped:
        return []
    return [
        counted_note(
            "Line {lines} ({text!q}) is neither column names nor data, and was skipped; "
            "{option} and {first} say where those start.",
            "Lines {lines} (from {text!q}) are neither column names nor data, and were skipped; "
            "{option} and {first} say where those start.",
            len(skipped),
            lines=[row.line for row in skipped],
            text=skipped[0].filled()[0],
            option=Option("header"),
            first=Option("first_line"),
        )
    ]


def _no_rows(options: ReadOptions) -> InputError:
    given = [name for name in ("header", "first_line", "last_line") if getattr(options, name)]
    if given:
        named = [Option(name, getattr(options, name)) for name in given]
        return InputError(_("With {options}, no rows of data are left.", options=named))
    return no_rows()
