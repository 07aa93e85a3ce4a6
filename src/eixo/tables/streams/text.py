"""A delimited text file, read in chunks as its first chunk was."""

import os
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import BinaryIO

import numpy as np

from eixo.arrays import IndexArray
from eixo.messages import Note
from eixo.tables.files.bulk import bulk_parser, count_of
from eixo.tables.files.delimited import LONGEST_LINE, check_line_lengths
from eixo.tables.files.grids import (
    names_of,
    read_body,
    spelled_cells,
    used_columns,
    without_empty_rows,
)
from eixo.tables.files.sources import refusing_damage, unpacker_of
from eixo.tables.files.text import Dialect, as_utf8
from eixo.tables.options import ReadOptions
from eixo.tables.planning import with_options, without_codes
from eixo.tables.streams.chunk import Chunk, naming_file, without_summary_rows
from eixo.tables.streams.schema import Schema
from eixo.tables.table import Kind, Table

CHUNK_BYTES, HEAD_BYTES = 2**24, 2**19
# The last chunk has at least this much, so that all the footnotes are in it.
TAIL_BYTES = 2**16
MOST_LINES_IN_A_CELL = 1000
_CLOSED_CELLS = re.compile(rb'(?:[^"]++|(?<=[^,;\t|\n])"|"(?:[^"]++|"")*+")*+')


@dataclass(frozen=True)
class Lines:
    """Whole rows of a file, as they are written."""

    text: bytes
    first: int
    is_last: bool


@dataclass(frozen=True)
class TextHead:
    """The first rows of a file, and how they were read."""

    table: Table
    dialect: Dialect
    used: list[int]
    bytes_per_row: float

    @classmethod
    def of(cls, file: str, options: ReadOptions) -> "TextHead":
        with closing(_cut(file, HEAD_BYTES)) as pieces:
            lines, _size = next(pieces)
        text, encoding = as_utf8(lines.text, options.encoding)
        dialect = Dialect.of(text, encoding, options)
        parser = bulk_parser(dialect.sample, dialect.layout, dialect.conventions)
        body = replace(dialect, parser=parser).body(text, 1, lines.is_last, [])
        table = with_options(dialect.table(text, body, []), options, "text")
        table = without_summary_rows(table, True, lines.is_last)

        # What is text in the head stays text, even in a chunk where it looks like numbers.
        texts = [
            str(name)
            for name in table.names_at(table.of_kind(Kind.TEXT))
            if name not in table.unreadable
        ]
        layout, used = table.plan.layout, used_columns(body, dialect.layout)
        marks = (
            dict.fromkeys(map(str, table.names), layout["decimal"]) | layout["decimal_by_column"]
        )
        conventions = replace(dialect.conventions.keeping_as_text(texts), marks=marks)
        as_text = set(compress(used, conventions.kept_as_text(list(marks))))
        parser = replace(
            parser,
            plain=[is_plain and at not in as_text for at, is_plain in enumerate(parser.plain)],
        )
        dialect = replace(dialect, conventions=conventions, parser=parser)
        return cls(table, dialect, used, len(text) / len(body.lines))


@dataclass(frozen=True)
class TextFile:
    file: str
    size: int
    options: ReadOptions
    schema: Schema
    head: TextHead | None = None  # where it is known already

    def chunks(self) -> Iterator[tuple[Callable[[], Chunk], int]]:
        with naming_file(self.file):
            head = self.head or TextHead.of(self.file, self.options)
            for lines, size in _cut(self.file, CHUNK_BYTES):
                yield partial(self._parse, head, lines), size

    def _parse(self, head: TextHead, lines: Lines) -> Chunk:
        with naming_file(self.file):
            table, line_of_row = _read(head, lines)
        start = max(lines.first - head.dialect.layout.first_line, 0)
        return self.schema.chunk(table, self.file, start, line_of_row)


def can_be_cut(start: bytes) -> bool:
    """A text can be cut at line feeds, unless it is UTF-16 or has few of them."""
    return b"\0" not in start[:64] and not re.search(rb"\r[^\n]", start) and start.count(b"\n") > 2


def _read(head: TextHead, lines: Lines) -> tuple[Table, IndexArray]:
    dialect, notes, plan = head.dialect, list[Note](), head.table.plan
    text, _encoding = as_utf8(lines.text, plan.options.encoding)
    body = without_empty_rows(dialect.body(text, lines.first, lines.is_last, notes), notes)
    body = replace(body, columns=[body.columns[at] for at in head.used])
    table: Table = read_body(body, names_of(dialect.layout, head.used), dialect.conventions)
    as_text = partial(dialect.body_as_text, text, lines.first, lines.is_last)
    spelled = partial(spelled_cells, as_text, body.lines, head.used)
    table = table.changed(plan=plan, row_names=head.table.row_names, spelled=spelled)
    table = without_codes(table.noting(*notes), plan.options)
    return without_summary_rows(table, lines.first == 1, lines.is_last), body.lines


def _cut(file: str, length: int) -> Generator[tuple[Lines, int], None, None]:
    """Runs of whole rows, each with the bytes of the file that it took."""
    with refusing_damage(Path(file)), Path(file).open("rb") as raw:
        unpacker = unpacker_of(raw.peek(16))
        runs = _plain_runs(raw, length) if unpacker is None else _packed_runs(unpacker(raw), length)
        first, done = 1, 0
        for text, is_last in runs:
            yield Lines(text, first, is_last), raw.tell() - done
            first, done = first + count_of(text, 0, "\n"), raw.tell()


def _plain_runs(file: BinaryIO, length: int) -> Iterator[tuple[bytes, bool]]:
    """Look for the end of the line first, so that each run is one read and no copy."""
    size, start = file.seek(0, os.SEEK_END), 0
    while start < size:
        end = file.seek(start + length) + len(_rest_of_line(file))
        file.seek(start)
        text = _past_quotes(file.read(end - start), file)
        if size - file.tell() < TAIL_BYTES:
            text += file.read(size - file.tell())
        if not text:  # the file has shrunk, which the caller will report
            return
        start += len(text)
        yield text, start >= size


def _packed_runs(file: BinaryIO, length: int) -> Iterator[tuple[bytes, bool]]:
    ahead = file.read(TAIL_BYTES)
    while ahead:
        text = _past_quotes(ahead + file.read(length) + _rest_of_line(file), file)
        ahead = file.read(TAIL_BYTES)
        if len(ahead) < TAIL_BYTES:
            text, ahead = text + ahead, b""
        yield text, not ahead


def _rest_of_line(file: BinaryIO) -> bytes:
    rest = file.readline(LONGEST_LINE + 1)
    check_line_lengths(rest)
    return rest


def _past_quotes(text: bytes, file: BinaryIO) -> bytes:
    """A line feed within a quoted cell does not end its row."""
    start, lines = _open_cell(text), [text]
    rest = text[start:]
    while rest and lines[-1] and len(lines) < MOST_LINES_IN_A_CELL:
        lines.append(_rest_of_line(file))
        rest += lines[-1]
        rest = rest[_open_cell(rest) :]
    return b"".join(lines)


def _open_cell(text: bytes) -> int:
    """Where the quoted cell starts that the text leaves open, or else the end of the text."""
    if b'"' not in text:
        return len(text)
    codes = np.frombuffer(text, np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    # Counting is quicker, and is right unless some mark, such as that of 5", opens no cell.
    if len(quotes) % 2 == 0 and np.isin(codes[quotes[::2] - 1], list(b',;\t|\n"')).all():
        return len(text)
    closed = _CLOSED_CELLS.match(text)
    return closed.end() if closed else 0
