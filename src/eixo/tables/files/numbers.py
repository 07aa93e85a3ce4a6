"""Turn the columns of text that hold numbers into numbers, and say how."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from eixo.arrays import BoolArray, FloatArray
from eixo.messages import Note, Option, note
from eixo.tables.files.body import Body
from eixo.tables.files.cells import Cells
from eixo.tables.files.conventions import Conventions
from eixo.tables.files.decimal_marks import choose_marks
from eixo.tables.files.number_notes import (
    notes_on_decoration,
    notes_on_gaps,
    notes_on_mixed,
    stray_cell,
)
from eixo.tables.files.records import Reading, frame_of
from eixo.tables.files.spelling import NEAR_NUMBER, SYMBOL

_MOST_SLIPS = 10
_SHARE_OF_SLIPS = 0.2


def read_numbers(body: Body, names: Sequence[str], conventions: Conventions) -> Reading:
    """A column with a stray cell among its numbers stays text, and is marked unreadable."""
    columns = list(body.columns)
    positions = [at for at, column in enumerate(columns) if column.dtype == pl.String]
    uses_comma, gaps = body.votes.get(",", 0) > 0, set(body.gaps)
    notes: list[Note] = []
    unreadable = {}
    if positions:
        text = pl.concat([columns[at] for at in positions], rechunk=True)
        cells = Cells.of(text, len(positions), conventions.gaps)
        if body.stored is not None:
            stored = body.stored.T[positions]
            for reading in cells.values.values():
                np.copyto(reading, stored, where=~np.isnan(stored) & ~cells.gap)
        text_names = [names[at] for at in positions]
        numeric = _mostly_numeric(cells) & ~np.isin(text_names, conventions.options.text_columns)
        mixed = _mixed_codes(cells, numeric)
        numeric &= ~mixed
        notes += notes_on_mixed([text_names[index] for index in np.flatnonzero(mixed).tolist()])
        values, comma = _values(cells, numeric, body, text_names, conventions)
        stray = numeric[:, None] & ~cells.blank & ~cells.gap & np.isnan(values)
        stray |= _odd_symbols(cells, numeric)
        readable = numeric & ~stray.any(axis=1)

        missing_texts = ["", *conventions.options.missing_texts]
        for index, at in enumerate(positions):
            if readable[index]:
                columns[at] = pl.Series(values[index], nan_to_null=True)
            else:
                columns[at] = cells.column(index).replace(missing_texts, None)
            if numeric[index] and not readable[index]:
                error = stray_cell(cells.column(index), stray[index], names[at], body.lines)
                unreadable[names[at]] = error
        uses_comma |= bool((cells.matching(",") & (readable & comma)[:, None]).any())
        gaps |= set(cells.texts(cells.gap & readable[:, None]).unique())
        notes += notes_on_decoration(cells, readable, comma, text_names)

    if uses_comma and conventions.options.decimal is None:
        option = Option("decimal", ".")
        notes.insert(
            0, note("The comma is the decimal mark. If not, give {option}.", option=option)
        )
    notes += notes_on_gaps(gaps, conventions)
    named = [column.alias(name) for column, name in zip(columns, names, strict=True)]
    return Reading(frame_of(named), tuple(notes), unreadable=unreadable)


def _mostly_numeric(cells: Cells) -> BoolArray:
    """Columns in which numbers outnumber words, and those with neither."""
    numbers = cells.is_number()
    words = ~numbers & ~cells.blank & ~cells.gap
    n_numbers, n_words = numbers.sum(axis=1), words.sum(axis=1)
    n_near = (words & cells.matching(NEAR_NUMBER)).sum(axis=1)
    return np.asarray((n_words == 0) | ((n_numbers > 0) & (n_numbers + n_near > n_words - n_near)))


def _mixed_codes(cells: Cells, numeric: BoolArray) -> BoolArray:
    """Columns such as 231, 232, "124 QL/2023": too many different words to be slips."""
    words = ~cells.is_number() & ~cells.blank & ~cells.gap & ~cells.matching(NEAR_NUMBER)
    most = np.maximum(_MOST_SLIPS, _SHARE_OF_SLIPS * (~cells.blank).sum(axis=1))
    mixed = numeric & (words.sum(axis=1) > most)
    for index in np.flatnonzero(mixed).tolist():
        mixed[index] = cells.column(index).filter(words[index]).n_unique() > most[index]
    return np.asarray(mixed)


def _values(
    cells: Cells, numeric: BoolArray, body: Body, names: Sequence[str], conventions: Conventions
) -> tuple[FloatArray, BoolArray]:
    """The numbers, and which columns have a decimal comma."""
    if conventions.options.decimal is None:
        comma = choose_marks(cells, numeric, body.votes, conventions.separator, names, body.lines)
    else:
        comma = np.full(len(numeric), conventions.options.decimal == ",")
    values = np.where(comma[:, None], cells.values[","], cells.values["."])
    if conventions.zeros:
        values[cells.text.is_in(list(conventions.zeros)).to_numpy().reshape(values.shape)] = 0.0
    return values, comma


def _odd_symbols(cells: Cells, numeric: BoolArray) -> BoolArray:
    """The cells in another unit than most of their column: $ among €, or 0.5 among 50%."""
    odd = np.zeros_like(cells.blank)
    counted = cells.is_number() & (cells.values["."] != 0) & (cells.values[","] != 0)
    for index in np.flatnonzero(numeric & (cells.matching(SYMBOL) & counted).any(axis=1)):
        symbols = cells.column(int(index)).str.extract(SYMBOL, 0).fill_null("").to_numpy()
        # A price may well go without its currency, but a share without its % is ambiguous.
        compared = counted[index] & ((symbols != "") | ("%" in symbols))
        kinds, counts = np.unique(symbols[compared], return_counts=True)
        odd[index] = compared & (symbols != kinds[counts.argmax()])
    return odd
