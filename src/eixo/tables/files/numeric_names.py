"""Tell a row of names that are numbers (years, wavelengths, minutes) from a row of data."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from eixo.arrays import BoolArray, FloatArray
from eixo.messages import InputError, Option, _
from eixo.tables.detectors.identifiers import are_years
from eixo.tables.files.rows import Row, Shape, probed
from eixo.tables.files.spelling import is_number
from eixo.tables.options import as_number
from eixo.tables.words import is_named

_ROWS_COMPARED = 50
_LONG_SEQUENCE = 8  # in order by chance once in 20,000 times
_TELLING, _SUSPICIOUS = 1e-3, 1e-2
_DIGIT = re.compile("[0-9]")


def continues_header(row: Row, above: Row, below: Sequence[Row], shape: Shape) -> bool:
    """Whether a row under names is more names: its first cells repeat them or are merged."""
    if not (shape.words(above) or shape.is_full(above)):
        return False
    stub = [at for at in probed(shape.width) if at not in shape.numeric and above.cell(at)]
    repeats = bool(stub) and all(row.cell(at) == above.cell(at) for at in stub)
    n_unnamed = sum(not above.cell(at) for at in shape.numeric)
    if repeats and (shape.words(row) or n_unnamed > 1):
        return True
    is_merged = not any(row.cell(at) for at in stub) and bool(stub or n_unnamed)
    return (repeats or is_merged) and _are_year_names(*_numbers(row, below, shape))


def repeats_under_each_name(row: Row, above: Row, shape: Shape) -> bool:
    """Whether the same numbers follow each name, as the depths 10 and 20 do under Ca and Mg."""
    if shape.words(above) < 2 or shape.entries(above):
        return False
    names = ["", *(above.cell(at) for at in range(shape.width))]  # merged, or written out
    starts = [
        at for at in range(shape.numeric[0], shape.width) if names[at + 1] not in ("", names[at])
    ]
    groups = [tuple(map(row.cell, range(*ends))) for ends in pairwise([*starts, shape.width])]
    merged = [group for group in groups if len(group) > 1]
    return len(merged) > 1 and len(set(merged)) == 1 and len(set(merged[0])) == len(merged[0])


def is_header_alone(row: Row, below: Sequence[Row], shape: Shape) -> bool:
    """Whether the first full row is the names, where nothing above it is."""
    if shape.words(row):
        return True
    if not below:
        return False
    has_no_corner = len(row.cells) == shape.width - 1 or not row.cells[0]
    is_distinct = len(set(row.filled())) == len(row.filled())
    if is_distinct and has_no_corner and all(other.cell(0) for other in below[:_ROWS_COMPARED]):
        return True
    if is_distinct and _has_a_corner(row, below, shape):
        return True
    first, rest = _numbers(row, below, shape)
    if len(first) < 2 or len(rest) == 0 or len(set(first)) < len(first):
        return False
    if _are_year_names(first, rest) or _stands_apart(first, rest):
        return True
    if len(first) < 3:
        return False
    is_sequence = _in_order(first) and _in_order(rest).mean() <= 0.2
    if is_sequence and len(first) >= _LONG_SEQUENCE:
        return True
    is_rising = is_sequence and first[0] < first[1]
    if _are_whole(first).all() and (is_rising or _chance_of_whole(rest) < _SUSPICIOUS):
        raise InputError(
            _(
                "Line {line} ({cells!q}) may be column names or data. Give {names} or {data}.",
                line=row.line,
                cells=", ".join(row.cells),
                names=Option("header", row.line),
                data=Option("header", "none"),
            )
        )
    return False


def numbers_the_columns(row: Row, below: Sequence[Row], shape: Shape) -> bool:
    """Whether a row under the names is 1, 2, 3, ..., as in official tables, and cannot be data."""
    if shape.width < 3 or row.cells != [str(number) for number in range(1, shape.width + 1)]:
        return False
    first, rest = _numbers(row, below, shape)
    if len(rest) == 0 or _in_order(rest).all():
        return False
    labels = [other.cell(0) for other in below[:_ROWS_COMPARED]]
    over_words = not any(map(is_number, labels))
    is_no_ranking = len(first) >= _LONG_SEQUENCE and bool((rest > shape.width).any())
    return over_words or is_no_ranking or _stands_apart(first, rest)


def _has_a_corner(row: Row, below: Sequence[Row], shape: Shape) -> bool:
    """Whether the first cell names the labels under it: "site", or a word above S1, S2, S3."""
    corner, labels = row.cells[0], [other.cell(0) for other in below[:_ROWS_COMPARED]]
    if 0 in shape.numeric or corner in labels:
        return False
    are_numbered = len(labels) > 2 and all(map(_DIGIT.search, labels))
    return is_named(corner, "corner", "feature") or (are_numbered and not _DIGIT.search(corner))


def _are_year_names(first: FloatArray, rest: FloatArray) -> bool:
    """Whether a row is years at a steady step, or above numbers that are seldom near a year."""
    if len(first) == 0 or len(rest) == 0 or not are_years(first):
        return False
    is_steady = len(first) > 2 and len(set(np.diff(first))) == 1
    return is_steady or bool((np.abs(rest - 2000) < 300).mean() < 0.2)


def _stands_apart(first: FloatArray, rest: FloatArray) -> bool:
    """Whether the row is unlike the others: whole among fractions, or far outside their range."""
    if len(rest) < 3 or not (_in_order(first) or _are_whole(first).all()):
        return False
    if _are_whole(first).all() and _chance_of_whole(rest) < _TELLING:
        return True
    if len(rest) >= _LONG_SEQUENCE and _are_whole(rest).all() and not _are_whole(first).any():
        return True  # items 1.1, 1.2, 2.1 above their answers
    low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
    reach = 3 * (high - low)
    far = (first > high + reach) | (first < low - reach)
    is_orderly = _in_order(first) and not _in_order(rest).all()
    return bool(far.all() and (is_orderly or (len(first) > 2 and _are_whole(first).all())))


def _chance_of_whole(rows: FloatArray) -> float:
    """The chance that another row like these would have only whole numbers."""
    return float(np.prod(1 - 0.95 * (1 - _are_whole(rows).mean(axis=0))))


def _in_order(rows: FloatArray) -> BoolArray:
    steps = np.diff(rows)
    return np.asarray((steps > 0).all(axis=-1) | (steps < 0).all(axis=-1))


def _are_whole(values: FloatArray) -> BoolArray:
    return np.asarray(np.isnan(values) | (values == np.round(values)))


def _numbers(row: Row, below: Sequence[Row], shape: Shape) -> tuple[FloatArray, FloatArray]:
    """The row's numbers, and the columns under them. Rough values do: only order and size count."""
    rows = [row, *filter(shape.is_full, below[:_ROWS_COMPARED])]
    values = np.array([[as_number(other.cell(at)) for at in shape.numeric] for other in rows])
    values[np.abs(values) > 1e300] = np.nan  # their differences would overflow
    values = values[:, ~np.isnan(values[0])]
    return values[0], values[1:]
