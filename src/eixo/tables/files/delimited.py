"""Split text into rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from eixo.messages import InputError, Option, _
from eixo.tables.files.rows import Row, probed, sample, usual_width
from eixo.tables.files.sources import MEGABYTE
from eixo.tables.files.spelling import is_number

LONGEST_LINE = 64 * MEGABYTE
_ROWS_COMPARED = 150

# In order of preference. Labels often hold spaces and digits, so spaces have to win clearly.
_SEPARATORS = {"\t": 1.0, ",": 1.0, ";": 1.0, "|": 1.0, " ": 0.6}


def check_line_lengths(text: bytes) -> None:
    start = 0
    while len(text) - start > LONGEST_LINE:
        end = text.rfind(b"\n", start, start + LONGEST_LINE + 1)
        if end < 0:
            raise InputError(
                _(
                    "Line {line:,} is longer than the limit of {limit} MB. "
                    "Check that the file is a table, with one row to a line.",
                    line=text.count(b"\n", 0, start) + 1,
                    limit=LONGEST_LINE // MEGABYTE,
                )
            )
        start = end + 1


def split_rows(text: bytes, separator: str, first_line: int = 1) -> Iterator[Row]:
    """The rows of UTF-8 text, lazily. A space stands for any run of spaces and tabs."""
    lines = (line.decode() for line in io.BytesIO(text))
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for cells in reader:
            if first_line + reader.line_num > line + 1:
                _refuse_ditto_marks(cells, separator, line)
            yield Row(line, [cell.strip() for cell in cells])
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(
            _(
                "Line {line:,} cannot be split into cells ({reason}). Look there for a quotation "
                "mark that is not closed, or a file cut short; "
                "{option} names another separator.",
                line=line,
                reason=str(error).partition(" - ")[0],
                option=Option("separator"),
            )
        ) from None


def swallows_rows(cell: str, separator: str, width: int) -> bool:
    """What two lone quotation marks in a column make of the rows from one to the other."""
    edges = (separator, "\r", "\n")
    is_bare = cell.startswith(edges) and cell.endswith(edges)
    return is_bare and 0 < cell.count(separator) == cell.count("\n") * (width - 1)


def _refuse_ditto_marks(cells: list[str], separator: str, line: int) -> None:
    if any(swallows_rows(cell, separator, len(cells)) for cell in cells):
        raise InputError(
            _(
                "Line {line:,} has a lone quotation mark, which would join it to the next lines. "
                "If it means the same as above, write the value itself.",
                line=line,
            )
        )


def choose_separator(text: bytes) -> str:
    """The separator that turns the most text into numbers, in rows of one length."""
    if re.match(rb"[^,;\t\n\d][^,;\t\n]*\n(?:-?\d+(?:,\d+)?\r?(?:\n|\Z))+\s*\Z", text[:4096]):
        return ";"  # one name above one column, where any comma is a decimal mark
    return max(_SEPARATORS, key=lambda separator: _merit(text, separator))


def _merit(text: bytes, separator: str) -> tuple[bool, float, float, bool]:
    rows = sample(islice(_readable_rows(text, separator), _ROWS_COMPARED))
    width = usual_width(rows) if rows else 1
    table = [row.cells for row in rows if len(row.cells) == width > 1]
    positions = probed(width)
    in_numbers = sum(len(cells[at]) for cells in table for at in positions if is_number(cells[at]))
    # A column of text may hold many numbers, but the header is not split where they are.
    numeric = (at for at, row in enumerate(rows) if any(map(is_number, row.cells[:50])))
    first = next((at for at in numeric if len(rows[at].cells) == width), 0)
    is_named = first > 0 and len(rows[first - 1].cells) in (width, max(width - 1, 2))
    is_table = is_named and len(table) >= 0.8 * (len(rows) - first)
    # Scaled to the whole row: a wrong split of a wide row makes as many probed numbers.
    weight = _SEPARATORS[separator]
    digits = weight * in_numbers * width / len(positions)
    return is_table and separator != " ", digits, weight * len(table), separator == ","


def _readable_rows(text: bytes, separator: str) -> Iterator[Row]:
    with suppress(InputError):
        yield from split_rows(text, separator)
