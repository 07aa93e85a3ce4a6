"""Turn the columns of text that hold numbers into numbers, and say how."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import polars as pl

from eixo.arrays import BoolArray, FloatArray
from eixo.tables.files.cells import Body, Cells
from eixo.tables.files.decimal_marks import choose_marks, mistyped_marks
from eixo.tables.files.number_notes import (
    mistyped_cell,
    notes_on_comma,
    notes_on_decoration,
    notes_on_missing,
    notes_on_mixed,
    stray_cell,
)
from eixo.tables.files.spelling import NEAR_NUMBER, SYMBOL, Conventions
from eixo.tables.plan import Plan
from eixo.tables.polars_table import PolarsTable

_MOST_TYPOS = 10
_SHARE_OF_TYPOS = 0.2


def read_numbers(body: Body, names: Sequence[str], conventions: Conventions) -> PolarsTable:
    """A column with a stray cell among its numbers stays text, and is marked unreadable."""
    columns = {name: column.alias(name) for name, column in zip(names, body.columns, strict=True)}
    positions = [at for at, column in enumerate(body.columns) if column.dtype == pl.String]
    text_names = [names[at] for at in positions]
    cells = _cells(body, positions, conventions)

    numeric = _mostly_numeric(cells) & ~np.array(conventions.kept_as_text(text_names), dtype=bool)
    mixed = _mixed_codes(cells, numeric)
    numeric &= ~mixed
    values, comma = _values(cells, numeric, body, text_names, conventions)
    stray = numeric[:, None] & ~cells.blank & ~cells.missing & np.isnan(values)
    stray |= _odd_symbols(cells, numeric)
    mistyped = mistyped_marks(cells, values, comma) & (conventions.options.decimal is None)
    stray |= mistyped & numeric[:, None]
    readable = numeric & ~stray.any(axis=1)

    unreadable, blanks = {}, ["", *conventions.options.texts("na")]
    for index, name in enumerate(text_names):
        if readable[index]:
            columns[name] = pl.Series(name, values[index], nan_to_null=True)
            continue
        columns[name] = cells.column(index).replace(blanks, None).alias(name)
        if numeric[index]:
            problem = mistyped_cell if mistyped[index].any() else stray_cell
            wrong = mistyped[index] if mistyped[index].any() else stray[index]
            unreadable[name] = problem(cells.column(index), wrong, name, body.lines)

    has_commas = cells.matching(",", cells.is_number() & (readable & comma)[:, None]).any()
    notes = (
        *notes_on_comma(bool(has_commas or body.votes.get(",")), conventions),
        *notes_on_decoration(cells, readable, comma, text_names, body.votes),
        *notes_on_missing(
            {*body.missing, *cells.texts(cells.missing & readable[:, None])}, conventions
        ),
        *notes_on_mixed(list(compress(text_names, mixed))),
    )
    mark = conventions.options.decimal or ("," if has_commas or body.votes.get(",") else ".")
    marks = dict(zip(text_names, np.where(comma, ",", ".").tolist(), strict=True))
    shown = readable & (cells.is_number() & (cells.values["."] != cells.values[","])).any(axis=1)
    others = {name: marks[name] for name in compress(text_names, shown) if marks[name] != mark}
    plan = Plan(layout={"decimal": mark, "decimal_by_column": others})
    return PolarsTable.of(columns.values(), notes=notes, unreadable=unreadable, plan=plan)


def _cells(body: Body, positions: list[int], conventions: Conventions) -> Cells:
    texts = [body.columns[at] for at in positions] or [pl.Series(dtype=pl.String)]
    cells = Cells.of(pl.concat(texts), (len(positions), len(body.lines)), conventions.missing)
    if body.stored is not None:
        stored = body.stored.T[positions]
        for values in cells.values.values():
            np.copyto(values, stored, where=~np.isnan(stored) & ~cells.missing)
    return cells


def _mostly_numeric(cells: Cells) -> BoolArray:
    """The columns in which measurements outnumber words, and those with neither."""
    n_numbers, words = cells.is_number().sum(axis=1), cells.is_word()
    n_near = cells.matching(NEAR_NUMBER, words & (n_numbers > 0)[:, None]).sum(axis=1)
    n_others = words.sum(axis=1) - n_near
    return np.asarray((n_others == 0) | (n_numbers + n_near > n_others))


def _mixed_codes(cells: Cells, numeric: BoolArray) -> BoolArray:
    """The columns whose words, as in 231, 232, "124 QL/2023", are too many to be typos."""
    words = cells.is_word() & numeric[:, None]
    words &= ~cells.matching(NEAR_NUMBER, words)
    most = np.maximum(_MOST_TYPOS, _SHARE_OF_TYPOS * (~cells.blank).sum(axis=1))
    mixed = numeric & (words.sum(axis=1) > most)
    for index in np.flatnonzero(mixed).tolist():
        mixed[index] = cells.column(index).filter(words[index]).n_unique() > most[index]
    return np.asarray(mixed)


def _values(
    cells: Cells, numeric: BoolArray, body: Body, names: Sequence[str], conventions: Conventions
) -> tuple[FloatArray, BoolArray]:
    """The numbers, and which columns have a decimal comma."""
    if conventions.options.decimal is None:
        comma = choose_marks(cells, numeric, body.votes, conventions, names, body.lines)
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
