"""Where the data end, and the sources, notes and legends begin."""

import re
from collections.abc import Sequence

from eixo.messages import Note, Option, counted_note
from eixo.tables.files.rows import Row, Shape

_REMARK = re.compile(
    r"(fontes?|sources?|fuentes?|not[ae]s?|obs\w*|legenda?)\b[^:]{0,20}:|# |[*†]+ ", re.IGNORECASE
)
_REMARK_ALONE = re.compile(r"[(\[]\w[)\]]|\d+ - |[^\w<>]|(not[ae]s?|legenda?)$|.*: ", re.IGNORECASE)
_SENTENCE_WORDS = 6


def find_footnotes(rows: Sequence[Row], shape: Shape) -> Sequence[Row]:
    """Which of a table's last rows, none of them empty, are not data.

    A row that is merely broken stays, so that it is reported and not lost.
    """
    full = [at for at, row in enumerate(rows) if shape.is_full(row) and not _is_remark(row)]
    if not full:
        return []
    for at in range(full[-1] + 1, len(rows)):
        if _opens_footnotes(rows[at], rows[at - 1], shape):
            return rows[at:]
    return []


def _is_remark(row: Row) -> bool:
    return _REMARK.match(row.filled()[0]) is not None


def _opens_footnotes(row: Row, above: Row, shape: Shape) -> bool:
    if _is_remark(row):
        return True
    if shape.entries(row):
        return False
    text, *others = row.filled()
    is_apart = row.line - above.line > 1 + "".join(above.cells).count("\n")
    if len(row.cells) != shape.width or is_apart:
        return True
    if others:
        return False
    is_among_numbers = shape.words(row) > 0 and len(shape.numeric) > 1
    return is_among_numbers or len(text.split()) >= _SENTENCE_WORDS or _is_remark_alone(text, shape)


def _is_remark_alone(text: str, shape: Shape) -> bool:
    return shape.width > 1 and _REMARK_ALONE.match(text) is not None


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
