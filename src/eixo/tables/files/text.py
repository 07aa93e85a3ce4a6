"""Read delimited text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from eixo.messages import InputError, Note, Option, _, note
from eixo.tables.files.bulk import BulkParser, bulk_parser, parse_in_bulk
from eixo.tables.files.cells import Body
from eixo.tables.files.delimited import check_line_lengths, choose_separator, split_rows
from eixo.tables.files.footnotes import find_footnotes, note_on_footnotes
from eixo.tables.files.grids import body_from_rows, read_grid
from eixo.tables.files.layout import Layout, find_layout, first_line_of_interest
from eixo.tables.files.rows import Row, pad_triangle, sample
from eixo.tables.files.spelling import Conventions
from eixo.tables.options import ReadOptions
from eixo.tables.polars_table import PolarsTable
from eixo.tables.profiles import recognise_profile

BULK_BYTES = 2**17  # from this size on, polars parses the rows
_ENCODINGS = ["utf-8", "cp1252"]  # tried in this order, unless a byte-order mark names one
_TAIL_BYTES = 2**15
_PEEK_BYTES = 2**16
_MARKUP = re.compile(r"\s*(<(!doctype|html|table|\?xml|meta|head)|\[?\s*\{\s*\")", re.IGNORECASE)
_UNMARKED_UTF16 = re.compile(rb"([^\0]\0){6}|(?:\0[^\0]){6}")
_CONTROL_CODE = re.compile("[\x00-\x08\x0e-\x19]")


@dataclass(frozen=True)
class Dialect:
    """What the first rows of a text show, and so how any run of its rows is split."""

    layout: Layout
    conventions: Conventions
    encoding: str
    notes: tuple[Note, ...]
    sample: list[Row]  # the first rows of data
    is_triangle: bool  # the sample is then all the rows, made equally long
    parser: BulkParser | None = None  # a stream keeps one for all its chunks

    @classmethod
    def of(cls, text: bytes, encoding: str, options: ReadOptions) -> "Dialect":
        from_line = first_line_of_interest(options)
        separator = options.delimiter or choose_separator(text[start_of_line(text, from_line) :])
        head = sample(split_rows(text, separator), from_line)
        tail = [row.cells for row in _last_rows(text, separator)[1]]
        profile = recognise_profile([row.cells for row in head], tail, separator)
        if is_triangle := pad_triangle(head) is not None:
            head = pad_triangle(sample(split_rows(text, separator), len(text))) or head
        layout = find_layout(head, conventions := Conventions(options, profile, separator))
        data = [row for row in head if row.line >= layout.first_line]
        notes = tuple(_notes_on_dialect(separator, encoding, options))
        return cls(layout, conventions, encoding, notes, data, is_triangle)

    def body(self, text: bytes, line: int, is_last: bool, notes: list[Note]) -> Body:
        """The rows of data in a text that starts at a line of the file."""
        separator, shape = self.conventions.separator or ",", self.layout.shape
        if self.is_triangle:
            return body_from_rows(self.sample, shape.width)
        tail_start, tail = _last_rows(text, separator) if is_last else (0, [])
        footnotes = [] if self.conventions.options.last_line else find_footnotes(tail, shape)
        if footnotes:
            before = line - 1 + text.count(b"\n", 0, tail_start)
            notes.append(note_on_footnotes([Row(before + n, cells) for n, cells in footnotes]))
            text = text[: start_of_line(text, footnotes[0].line, tail_start)]
        first = max(line, self.layout.first_line)
        start, parser = start_of_line(text, first - line + 1), self.parser
        if parser is None and len(text) >= BULK_BYTES:
            last = sample(reversed(tail[: len(tail) - len(footnotes)])) if tail_start else []
            known = [row for row in self.sample if row not in footnotes]
            parser = bulk_parser([*known, *last], self.layout, self.conventions)
        if parser and (body := parse_in_bulk(text, first - line + 1, start, parser)):
            return replace(body, lines=body.lines + line - 1)
        body = body_from_rows(split_rows(text[start:], separator, first), shape.width)
        return replace(body, votes=self.parser.votes) if self.parser else body

    def body_as_text(self, text: bytes, line: int, is_last: bool) -> Body:
        """The same rows as `body` gives, with no cell read as a number."""
        unparsed = [False] * self.layout.shape.width
        parser = BulkParser(self.conventions.separator or ",", None, unparsed, "", {}, False)
        return replace(self, parser=parser).body(text, line, is_last, [])

    def table(self, text: bytes, body: Body, notes: list[Note]) -> PolarsTable:
        """`text` starts at the top of the file, and `body` has its rows."""
        facts = {"encoding": self.encoding, "separator": self.conventions.separator}
        as_text, notes = partial(self.body_as_text, text, 1, True), [*self.notes, *notes]
        return read_grid(body, self.layout, self.conventions, notes, as_text, **facts)


def read_text(data: bytes, options: ReadOptions) -> PolarsTable:
    check_line_lengths(data if b"\n" in data else data.replace(b"\r", b"\n"))
    text, encoding = as_utf8(data, options.encoding)
    if re.search(rb"\r[^\n]", text[:_PEEK_BYTES]):
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if options.last_line is not None:
        text = text[: start_of_line(text, options.last_line + 1)]
    dialect, notes = Dialect.of(text, encoding, options), list[Note]()
    return dialect.table(text, dialect.body(text, 1, True, notes), notes)


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text, and the encoding that it was in."""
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
        encoding = None if found == "utf-8" else found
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
    return data.removeprefix("\ufeff".encode()), encoding or "utf-8"


def _not_text() -> InputError:
    return InputError(
        _(
            "The file is neither text nor a format that eixo reads. Save the table as CSV or "
            "xlsx; if it is text after all, {option} says of which kind.",
            option=Option("encoding"),
        )
    )


def _notes_on_dialect(separator: str, encoding: str, options: ReadOptions) -> Iterator[Note]:
    if options.encoding is None and encoding != "utf-8":
        yield note(
            "The text was read as {encoding}; {option} names another encoding.",
            encoding=encoding,
            option=Option("encoding"),
        )
    if options.separator is None and separator != ",":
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


def _last_rows(text: bytes, separator: str) -> tuple[int, list[Row]]:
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
            if start and reach <= 8 * _TAIL_BYTES:  # it may have started within a quoted cell
                continue
            return len(text), []  # parsing the whole reports it, with the right line
        if start == 0 or len(rows) > 1:
            return start, rows
