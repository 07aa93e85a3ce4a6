"""Where the data end, and the sources, notes and legends begin."""

import re
from collections.abc import Sequence

from eixo.messages import Note, Option, counted_note
from eixo.tables.files.rows import Row, Shape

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
    full = (at for at in upwards if shape.is_full(rows[at]) and not _is_source(rows[at]))
    for at in range(next(full, len(rows)) + 1, len(rows)):
        if _opens_footnotes(rows[at], rows[at - 1], shape, is_last=at == len(rows) - 1):
            return rows[at:]
    return []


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
