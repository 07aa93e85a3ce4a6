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

import polars as pl

from eixo.messages import InputError, Note, Option, _
from eixo.tables.files.body import Body, body_from_rows
from eixo.tables.files.bulk import Plan, count_of, make_plan, parse_in_bulk
from eixo.tables.files.conventions import Conventions
from eixo.tables.files.delimited import LONGEST_LINE, check_line_lengths, split_rows
from eixo.tables.files.footnotes import find_footnotes, note_on_footnotes
from eixo.tables.files.gaps import with_missing_codes
from eixo.tables.files.grids import completed, read_grid, used_columns, without_empty_rows
from eixo.tables.files.layout import Layout, find_layout
from eixo.tables.files.numbers import read_numbers
from eixo.tables.files.records import Reading, ReadOptions
from eixo.tables.files.sources import refusing_damage, unpacker_of
from eixo.tables.files.text import as_utf8, cut_at_footnotes, last_rows, start_of_line, survey
from eixo.tables.files.total_rows import find_total_rows, may_sum_up, note_on_total_rows
from eixo.tables.streams.chunk import Chunk, MaybeTotalError, in_file
from eixo.tables.streams.template import Template

CHUNK_BYTES, HEAD_BYTES = 2**24, 2**19
# The last chunk has at least this much, so that all the footnotes are in it.
TAIL_BYTES = 2**16
MOST_LINES_IN_A_CELL = 1000


@dataclass(frozen=True)
class Lines:
    """Whole rows of a file, as they are written."""

    text: bytes
    first: int
    is_last: bool


@dataclass(frozen=True)
class Dialect:
    """What the head of a file shows."""

    layout: Layout
    conventions: Conventions
    plan: Plan
    used: list[int]
    names: list[str]
    head: Reading
    bytes_per_row: float

    @classmethod
    def of(cls, file: str, options: ReadOptions) -> "Dialect":
        with closing(_cut(file, HEAD_BYTES)) as pieces:
            lines, _size = next(pieces)
        text, notes = as_utf8(lines.text, options.encoding)
        rows, _tail_start, _tail, conventions = survey(text, options, notes)
        layout = find_layout(rows, conventions.gaps, options)
        plan = make_plan(
            [row for row in rows if row.line >= layout.first_line], layout, conventions
        )
        text = text[start_of_line(text, layout.first_line) :]
        if lines.is_last:
            text = _without_footnotes(text, layout.first_line, layout, plan, [])
        body = _body(text, layout.first_line, plan)
        used = used_columns(body, layout)
        written = layout.header.names
        names = completed([written[at] for at in used])
        head = with_missing_codes(read_grid(body, layout, conventions, notes), options)

        # What is text in the head stays text, even in a chunk where it looks like numbers.
        texts = [
            c.name for c in head.frame if c.dtype == pl.String and c.name not in head.unreadable
        ]
        conventions = conventions.keeping_as_text(texts)
        as_text = set(compress(used, conventions.kept_as_text(names)))
        plain = [is_plain and at not in as_text for at, is_plain in enumerate(plan.plain)]
        plan = replace(plan, plain=plain)
        return cls(layout, conventions, plan, used, names, head, len(text) / len(body.lines))


@dataclass(frozen=True)
class TextFile:
    file: str
    size: int
    options: ReadOptions
    template: Template
    dialect: Dialect | None = None  # where it is known already

    def chunks(self) -> Iterator[tuple[Callable[[], Chunk], int]]:
        try:
            dialect = self.dialect or Dialect.of(self.file, self.options)
            self.template.require_columns(dialect.head.frame.columns, self.file)
            for lines, size in _cut(self.file, CHUNK_BYTES):
                yield partial(self._parse, dialect, lines), size
        except InputError as error:
            raise in_file(self.file, error) from None

    def _parse(self, dialect: Dialect, lines: Lines) -> Chunk:
        try:
            body, reading = _read(dialect, lines)
        except InputError as error:
            raise in_file(self.file, error) from None
        start = max(lines.first - dialect.layout.first_line, 0)
        return replace(self.template.chunk(reading, self.file, start), lines=body.lines)


def can_be_cut(start: bytes) -> bool:
    """Not UTF-16, nor with lines that end in no line feed, nor very long ones."""
    return b"\0" not in start[:64] and not re.search(rb"\r[^\n]", start) and start.count(b"\n") > 2


def _read(dialect: Dialect, lines: Lines) -> tuple[Body, Reading]:
    layout, options = dialect.layout, dialect.conventions.options
    text, notes = as_utf8(lines.text, options.encoding)
    first = max(lines.first, layout.first_line)
    text = text[start_of_line(text, first - lines.first + 1) :]
    if lines.is_last:
        text = _without_footnotes(text, first, layout, dialect.plan, notes)
    body = without_empty_rows(_body(text, first, dialect.plan), notes)
    body = replace(body, columns=[body.columns[at] for at in dialect.used])

    reading = read_numbers(body, dialect.names, dialect.conventions)
    at_an_edge = lines.first == 1 or lines.is_last
    is_inner_and_unnamed = not at_an_edge and pl.String not in reading.frame.dtypes
    export = dialect.conventions.export
    if not is_inner_and_unnamed and (totals := find_total_rows(reading, export, options)).any():
        notes.append(note_on_total_rows(reading, totals))
        body = body.where(~totals)
        reading = read_numbers(body, dialect.names, dialect.conventions)
    edges = compress([0, len(body.lines) - 1], [lines.first == 1, lines.is_last])
    is_cut = not (lines.first == 1 and lines.is_last)
    if is_cut and options.totals != "keep" and any(may_sum_up(reading, row) for row in edges):
        raise MaybeTotalError(
            _(
                "The first or last row may sum up the others. Remove it or, if it does not, give "
                "{option}.",
                option=Option("totals", "keep"),
            )
        )
    return body, with_missing_codes(reading.noting(*notes), options)


def _without_footnotes(
    text: bytes, first: int, layout: Layout, plan: Plan, notes: list[Note]
) -> bytes:
    tail_start, tail = last_rows(text, plan.separator)
    if footnotes := find_footnotes(tail, layout.shape):
        text, footnotes = cut_at_footnotes(text, tail_start, footnotes, first)
        notes.append(note_on_footnotes(footnotes))
    return text


def _body(text: bytes, first: int, plan: Plan) -> Body:
    if (body := parse_in_bulk(text, 1, 0, plan)) is not None:
        return replace(body, lines=body.lines + first - 1)
    rows = split_rows(text, plan.separator, first)
    return replace(body_from_rows(rows, len(plan.plain)), votes=plan.votes)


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
    """Looks for the end of the line first, so that each run is one read and no copy."""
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
    """A line feed within quotation marks does not end its row."""
    quotes, lines = count_of(text, 0, '"') if b'"' in text else 0, [text]
    while quotes % 2 and lines[-1] and len(lines) < MOST_LINES_IN_A_CELL:
        lines.append(_rest_of_line(file))
        quotes += lines[-1].count(b'"')
    return b"".join(lines)
