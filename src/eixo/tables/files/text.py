"""Read delimited text."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from eixo.messages import InputError, Note, Option, _, note
from eixo.tables.files.body import Body, body_from_rows
from eixo.tables.files.bulk import make_plan, parse_in_bulk
from eixo.tables.files.conventions import Conventions
from eixo.tables.files.delimited import check_line_lengths, choose_separator, split_rows
from eixo.tables.files.exports import recognise_export
from eixo.tables.files.footnotes import find_footnotes, note_on_footnotes
from eixo.tables.files.grids import read_grid
from eixo.tables.files.layout import Layout, find_layout, first_line_of_interest
from eixo.tables.files.matrix import pad_triangle
from eixo.tables.files.records import Reading, ReadOptions
from eixo.tables.files.rows import Row, sample

BULK_BYTES = 2**17  # from this size on, polars parses the rows
_ENCODINGS = ["utf-8", "cp1252"]  # tried in this order, unless a byte-order mark names one
_TAIL_BYTES = 2**15
_PEEK_BYTES = 2**16
_MARKUP = re.compile(r"\s*(<(!doctype|html|table|\?xml|meta|head)|\[?\s*\{\s*\")", re.IGNORECASE)
_UNMARKED_UTF16 = re.compile(rb"([^\0]\0){6}|(?:\0[^\0]){6}")
_CONTROL_CODE = re.compile("[\x00-\x08\x0e-\x19]")


def read_text(data: bytes, options: ReadOptions) -> Reading:
    check_line_lengths(data if b"\n" in data else data.replace(b"\r", b"\n"))
    text, notes = as_utf8(data, options.encoding)
    if re.search(rb"\r[^\n]", text[:_PEEK_BYTES]):
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if options.last_line is not None:
        text = text[: start_of_line(text, options.last_line + 1)]

    head, tail_start, tail, conventions = survey(text, options, notes)
    separator = conventions.separator or ","
    if pad_triangle(head) is not None:
        head = tail = pad_triangle(sample(split_rows(text, separator), len(text))) or head
        layout = find_layout(head, conventions.gaps, options)
        rows = [row for row in head if row.line >= layout.first_line]
        return read_grid(body_from_rows(rows, layout.shape.width), layout, conventions, notes)

    layout = find_layout(head, conventions.gaps, options)
    footnotes = find_footnotes(tail, layout.shape) if options.last_line is None else []
    if footnotes:
        tail = tail[: -len(footnotes)]
        text, footnotes = cut_at_footnotes(text, tail_start, footnotes)
        notes.append(note_on_footnotes(footnotes))
    known = [row for row in head if row.line >= layout.first_line and row not in footnotes]
    body = _body(
        text, [*known, *sample(reversed(tail))] if tail_start else known, layout, conventions
    )
    return read_grid(body, layout, conventions, notes)


def survey(
    text: bytes, options: ReadOptions, notes: list[Note]
) -> tuple[list[Row], int, list[Row], Conventions]:
    """The first rows, the byte at which the last ones start, those, and what they show."""
    from_line = first_line_of_interest(options)
    separator = options.delimiter or choose_separator(text[start_of_line(text, from_line) :])
    if options.separator is None:
        notes += _notes_on_separator(separator)
    head = sample(split_rows(text, separator), from_line)
    tail_start, tail = last_rows(text, separator)
    export = recognise_export(head, tail, separator)
    return head, tail_start, tail, Conventions(options, separator, export)


def cut_at_footnotes(
    text: bytes, tail_start: int, footnotes: Sequence[Row], first_line: int = 1
) -> tuple[bytes, list[Row]]:
    """The text above them, and the footnotes with their lines in the file."""
    n_before = first_line - 1 + text.count(b"\n", 0, tail_start)
    text = text[: start_of_line(text, footnotes[0].line, tail_start)]
    return text, [Row(row.line + n_before, row.cells) for row in footnotes]


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, list[Note]]:
    notes = []
    if encoding is None and (unmarked := _UNMARKED_UTF16.match(data)):
        raise InputError(
            _(
                "The file seems to be UTF-16 text without a byte-order mark. Give {option}.",
                option=Option("encoding", "utf-16-le" if unmarked[1] else "utf-16-be"),
            )
        )
    if encoding is None and not data.isascii():
        from bs4 import UnicodeDammit

        decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
        found = decoded.original_encoding
        # Any other is a guess from the letters of prose, which misreads a table of symbols.
        is_known = found in (*_ENCODINGS, decoded.detector.sniffed_encoding)
        if not is_known or decoded.contains_replacement_characters:
            raise _not_text()
        if found != "utf-8":
            encoding = found
            notes.append(
                note(
                    "The text was read as {encoding}; {option} names another encoding.",
                    encoding=encoding,
                    option=Option("encoding"),
                )
            )
    if encoding is not None:
        try:
            data = data.decode(encoding).encode()
        except (LookupError, TypeError, ValueError):
            option = Option("encoding", encoding)
            raise InputError(
                _("The file cannot be read with {option}. Try utf-8 or cp1252.", option=option)
            ) from None
    start = data[:_PEEK_BYTES].decode("utf-8-sig", errors="ignore")
    if len(_CONTROL_CODE.findall(start)) > 1 + len(start) / 50:
        raise _not_text()
    if _MARKUP.match(start):
        raise InputError(
            _("The file is HTML, XML or JSON, not a table. Save the table as CSV or xlsx.")
        )
    return data.removeprefix("\ufeff".encode()), notes


def _not_text() -> InputError:
    return InputError(
        _(
            "The file is neither text nor a format that eixo reads. Save the table as CSV or "
            "xlsx; if it is text after all, {option} says of which kind.",
            option=Option("encoding"),
        )
    )


def _notes_on_separator(separator: str) -> Iterator[Note]:
    if separator != ",":
        yield note(
            "The cells are separated by {separator!q}; {option} names another separator.",
            separator={"\t": "tab", " ": "space"}.get(separator, separator),
            option=Option("separator"),
        )


def start_of_line(text: bytes, line: int, start: int = 0) -> int:
    """The byte at which a line starts, where line 1 starts at `start`."""
    if line == 1:
        return start
    ends = re.compile(b"\n").finditer(text, start)
    return next((end.end() for end in islice(ends, line - 2, None)), len(text))


def last_rows(text: bytes, separator: str) -> tuple[int, list[Row]]:
    """The last rows that are not empty, with lines counted from the byte at which they start."""
    reach = _TAIL_BYTES
    while True:
        start = text.rfind(b"\n", 0, max(0, len(text) - reach)) + 1
        reach *= 2
        is_inside_quotes = text.count(b'"', start) % 2 == 1 and reach <= 8 * _TAIL_BYTES
        if start and is_inside_quotes:
            continue
        try:
            rows = [row for row in split_rows(text[start:], separator) if any(row.cells)]
        except InputError:
            return len(text), []  # parsing the whole reports it, with the right line
        if start == 0 or len(rows) > 1:
            return start, rows


def _body(text: bytes, known: Sequence[Row], layout: Layout, conventions: Conventions) -> Body:
    first_line, separator = layout.first_line, conventions.separator or ","
    start = start_of_line(text, first_line)
    if len(text) >= BULK_BYTES:
        plan = make_plan(known, layout, conventions)
        if body := parse_in_bulk(text, first_line, start, plan):
            return body
    return body_from_rows(split_rows(text[start:], separator, first_line), layout.shape.width)
