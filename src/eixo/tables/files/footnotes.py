"""Where the data end, and the sources, notes and legends begin."""

import re
from collections.abc import Sequence

import numpy as np

from eixo.messages import Note, Option, counted_note
from eixo.tables.files.rows import Row, Shape
from eixo.tables.options import as_number

_SOURCE = re.compile(r"(fontes?|sources?|fuentes?) ?:", re.IGNORECASE)
_REMARK = re.compile(
    r"[(\[]\w[)\]]|\d+ - |[^\w<>]|(not[ae]s?|legenda?|obs\.?)(:|$)|.*: ", re.IGNORECASE
)
_SENTENCE_WORDS = 6
_LABEL_WORDS = 2


def find_footnotes(rows: Sequence[Row], shape: Shape) -> Sequence[Row]:
    """Which of a table's last rows, none of them empty, are not data.

    A row that is merely broken stays, so that it is reported and not lost.
    """
    upwards = reversed(range(len(rows)))
    full = (at for at in upwards if shape.is_full(rows[at]) and not _only_cites(rows, at, shape))
    for at in range(next(full, len(rows)) + 1, len(rows)):
        if _opens_footnotes(rows[at], rows[at - 1], shape, is_last=at == len(rows) - 1):
            return rows[at:]
    return []


def _only_cites(rows: Sequence[Row], at: int, shape: Shape) -> bool:
    """Whether a full row is a source line, as "Source: notes, 2024, 12" is, and not a label."""
    if not _is_source(rows[at]):
        return False
    above = [row for row in rows[:at] if shape.is_full(row)][-50:]
    if len(rows[at].cells) != shape.width or shape.words(rows[at]) or not above:
        return True
    values = np.array(
        [[as_number(row.cell(c)) for c in shape.numeric] for row in [*above, rows[at]]]
    )
    low, high = np.fmin.reduce(values[:-1]), np.fmax.reduce(values[:-1])
    distances, spread = np.abs(values[-1] - (low + high) / 2), high - low
    return bool(np.mean(distances > 3 * spread) >= 0.5 or (distances > 30 * spread).any())


def _is_source(row: Row) -> bool:
    return _SOURCE.match(row.filled()[0]) is not None


def _opens_footnotes(row: Row, above: Row, shape: Shape, is_last: bool) -> bool:
    if _is_source(row) or shape.entries(row):
        return _is_source(row)
    text, *others = row.filled()
    is_remark = shape.width > 1 and _REMARK.match(text) is not None
    if not row.follows(above):
        return True
    if len(row.cells) != shape.width:
        is_cut_short = is_last and len(text.split()) <= _LABEL_WORDS
        return is_remark or not is_cut_short
    is_among_numbers = shape.words(row) > 0 and len(shape.numeric) > 1
    return not others and (is_remark or is_among_numbers or len(text.split()) >= _SENTENCE_WORDS)


def note_on_footnotes(footnotes: Sequence[Row]) -> Note:
    return counted_note(
        "Line {line:,} ({text!q}) is a footnote, and was skipped; "
        "{option} says where the data end.",
        "The footnotes from line {line:,} ({text!q}) on were skipped; "
        "{option} says where the data end.",
        len(footnotes),
        line=footnotes[0].line,
        text=footnotes[0].filled()[0],
        option=Option("last_line"),
    )
