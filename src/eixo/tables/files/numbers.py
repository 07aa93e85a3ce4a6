"""Turn the columns of text that hold numbers into numbers, and say how."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import polars as pl

from eixo.arrays import BoolArray, FloatArray
from eixo.tables.files.body import Body
from eixo.tables.files.cells import Cells
from eixo.tables.files.conventions import Conventions
from eixo.tables.files.decimal_marks import choose_marks
from eixo.tables.files.number_notes import (
    notes_on_comma,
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
    columns = {name: column.alias(name) for name, column in zip(names, body.columns, strict=True)}
    positions = [at for at, column in enumerate(body.columns) if column.dtype == pl.String]
    text_names = [names[at] for at in positions]
    cells = _cells(body, positions, conventions)

    numeric = _mostly_numeric(cells) & ~conventions.kept_as_text(text_names)
    mixed = _mixed_codes(cells, numeric)
    numeric &= ~mixed
    values, comma = _values(cells, numeric, body, text_names, conventions)
    stray = numeric[:, None] & ~cells.blank & ~cells.gap & np.isnan(values)
    stray |= _odd_symbols(cells, numeric)
    readable = numeric & ~stray.any(axis=1)

    unreadable, blanks = {}, ["", *conventions.options.missing_texts]
    for index, name in enumerate(text_names):
        if readable[index]:
            columns[name] = pl.Series(name, values[index], nan_to_null=True)
            continue
        columns[name] = cells.column(index).replace(blanks, None).alias(name)
        if numeric[index]:
            unreadable[name] = stray_cell(cells.column(index), stray[index], name, body.lines)

    has_commas = cells.matching(",", cells.is_number() & (readable & comma)[:, None]).any()
    notes = (
        *notes_on_comma(bool(has_commas or body.votes.get(",")), conventions),
        *notes_on_decoration(cells, readable, comma, text_names, body.votes),
        *notes_on_gaps({*body.gaps, *cells.texts(cells.gap & readable[:, None])}, conventions),
        *notes_on_mixed(list(compress(text_names, mixed))),
    )
    return Reading(frame_of(columns.values()), notes, unreadable=unreadable)


def _cells(body: Body, positions: list[int], conventions: Conventions) -> Cells:
    texts = [body.columns[at] for at in positions] or [pl.Series(dtype=pl.String)]
    cells = Cells.of(pl.concat(texts), (len(positions), len(body.lines)), conventions.gaps)
    if body.stored is not None:
        stored = body.stored.T[positions]
        for values in cells.values.values():
            np.copyto(values, stored, where=~np.isnan(stored) & ~cells.gap)
    return cells


def _mostly_numeric(cells: Cells) -> BoolArray:
    """Columns in which measurements outnumber words, and those with neither."""
    n_numbers, words = cells.is_number().sum(axis=1), cells.is_word()
    n_near = cells.matching(NEAR_NUMBER, words & (n_numbers > 0)[:, None]).sum(axis=1)
    n_others = words.sum(axis=1) - n_near
    return np.asarray((n_others == 0) | (n_numbers + n_near > n_others))


def _mixed_codes(cells: Cells, numeric: BoolArray) -> BoolArray:
    """Columns such as 231, 232, "124 QL/2023": too many different words to be slips."""
    words = cells.is_word() & numeric[:, None]
    words &= ~cells.matching(NEAR_NUMBER, words)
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
    for index in np.flatnonzero(numeric & cells.matching(SYMBOL, counted).any(axis=1)):
        symbols = cells.column(int(index)).str.extract(SYMBOL, 0).fill_null("").to_numpy()
        # A price may well go without its currency, but a share without its % is ambiguous.
        compared = counted[index] & ((symbols != "") | ("%" in symbols))
        kinds, counts = np.unique(symbols[compared], return_counts=True)
        odd[index] = compared & (symbols != kinds[counts.argmax()])
    return odd
