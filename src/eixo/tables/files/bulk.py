"""Parse the rows of a large file with polars, told what a sample of them showed.

polars reads a plain number as our own rules do, and fails on anything else. Its two leniencies
are checked afterwards by counting bytes: it pads a short row, and takes 1.234 for a decimal even
where the mark is the comma.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import polars as pl

from eixo.arrays import IndexArray
from eixo.tables.files.cells import OTHER_MARK, Body, Cells
from eixo.tables.files.codes import columns_of_codes
from eixo.tables.files.decimal_marks import USUAL_MARK, may_hold_thousands
from eixo.tables.files.delimited import swallows_rows
from eixo.tables.files.layout import Layout
from eixo.tables.files.rows import Row
from eixo.tables.files.spelling import Conventions

_COUNTED_AT_ONCE = 2**18  # bytes; fits the cache


@dataclass(frozen=True)
class BulkParser:
    """How polars is to parse the rows."""

    separator: str
    mark: str | None  # None while nothing shows it: then only whole numbers are safe
    plain: list[bool]  # for each column, whether polars can read it as numbers
    null_text: str  # the one spelling of missing that polars is told
    votes: dict[str, int]
    saw_missing: bool

    def parse(self, text: bytes, first_line: int) -> list[pl.Series]:
        names = list(map(str, range(len(self.plain))))
        numbers = dict.fromkeys(compress(names, self.plain), self.null_text)
        return pl.read_csv(
            text,
            has_header=False,
            skip_lines=first_line - 1,
            separator=self.separator,
            decimal_comma=self.mark == ",",
            schema={name: pl.Float64 if name in numbers else pl.String for name in names},
            # Looking for these in every cell would add a sixth, and a byte is quickly ruled out.
            null_values=numbers if numbers and self.null_text.encode()[:1] in text else None,
            quote_char='"' if b'"' in text else None,
        ).get_columns()


def bulk_parser(sample: Sequence[Row], layout: Layout, conventions: Conventions) -> BulkParser:
    width, separator = layout.shape.width, conventions.separator or ","
    rows = [row.cells for row in sample if len(row.cells) == width] or [[""] * width]
    text = pl.Series(
        [cell for column in zip(*rows, strict=True) for cell in column], dtype=pl.String
    )
    cells = Cells.of(text, (width, len(rows)), conventions.missing)
    numeric = np.asarray(cells.is_number().any(axis=1) & ~cells.is_word().any(axis=1))

    votes = {mark: int(cells.needs(mark)[numeric].sum()) for mark in OTHER_MARK}
    shown = [mark for mark in votes if votes[mark]]
    mark = conventions.options.decimal or (shown[0] if len(shown) == 1 else None)
    if not shown and mark is None and USUAL_MARK.get(separator) == ".":
        mark = "."
    if mark == separator:  # quoted decimal commas would upset the count of separators
        mark = None

    spellings = Counter(cells.texts(cells.missing & numeric[:, None]))
    null_text = next(
        (text for text, _count in spellings.most_common() if text not in conventions.zeros), "NA"
    )
    fraction = f"(?:[{mark}][0-9]*)?" if mark else ""
    is_plain = cells.matching(f"^-?[0-9]+{fraction}(?:[eE][-+]?[0-9]+)?$", cells.is_number())
    is_plain |= cells.blank
    is_plain |= (cells.text == null_text).to_numpy().reshape(is_plain.shape)
    names, columns = layout.header.names, [cells.column(at) for at in range(width)]
    codes = columns_of_codes(columns, names, conventions.options)
    is_text = np.array(conventions.keeping_as_text(codes).kept_as_text(names))
    plain = np.asarray(numeric & is_plain.all(axis=1) & ~is_text)
    plain &= ~may_hold_thousands(cells, mark or ".")
    votes = {mark: int(cells.needs(mark)[plain].sum()) for mark in OTHER_MARK}
    return BulkParser(separator, mark, plain.tolist(), null_text, votes, null_text in spellings)


def parse_in_bulk(text: bytes, first_line: int, start: int, parser: BulkParser) -> Body | None:
    """The rows from a line, which starts at byte `start`; None if polars cannot be trusted."""
    pads_quotes = text.find(f'{parser.separator} "'.encode(), start, start + _COUNTED_AT_ONCE) >= 0
    if pads_quotes or not parser.separator.isascii():
        return None
    columns = _parse(text, first_line, start, parser)
    if columns is None and any(parser.plain):
        columns = _parse(
            text, first_line, start, replace(parser, plain=[False] * len(parser.plain))
        )
        if columns is not None:
            pairs = zip(columns, parser.plain, strict=True)
            columns = [_as_numbers(column, parser) if plain else column for column, plain in pairs]
    if columns is None:
        return None
    lines = _lines(columns, first_line)
    if len(lines) and lines[-1] >= first_line + len(lines):  # some cell has several lines
        texts = pl.concat(column for column in columns if column.dtype == pl.String)
        long = texts.filter(texts.str.contains("\n", literal=True))
        if any(swallows_rows(cell, parser.separator, len(columns)) for cell in long):
            return None
    spellings = frozenset([parser.null_text] if parser.saw_missing else [])
    return Body(columns, lines, votes=parser.votes, missing=spellings)


def _parse(text: bytes, first_line: int, start: int, parser: BulkParser) -> list[pl.Series] | None:
    try:
        columns = parser.parse(text, first_line)
    except pl.exceptions.PolarsError:
        return None

    def outside_text(character: str) -> int:
        if text.find(character.encode(), start) < 0:
            return 0
        return count_of(text, start, character) - int(_matches_by_row(columns, character).sum())

    if parser.mark != "." and any(parser.plain) and outside_text("."):
        return None
    if parser.separator == " " and any(column.has_nulls() for column in columns):
        return None  # a run of spaces, which polars takes for empty cells
    if columns[-1].has_nulls():
        n_rows = len(columns[0])
        n_blank = pl.DataFrame(columns).select(pl.all_horizontal(pl.all().is_null()).sum()).item()
        expected = (len(columns) - 1) * np.array([n_rows, n_rows - n_blank])
        if outside_text(parser.separator) not in expected:
            return None
    return columns


def count_of(text: bytes, start: int, character: str) -> int:
    codes, code = np.frombuffer(text, np.uint8, offset=start), ord(character)
    starts = range(0, len(codes), _COUNTED_AT_ONCE)
    return sum(int(np.count_nonzero(codes[at : at + _COUNTED_AT_ONCE] == code)) for at in starts)


def _matches_by_row(columns: Sequence[pl.Series], character: str) -> IndexArray:
    """How often a character stands in each row's cells of text."""
    texts = [column for column in columns if column.dtype == pl.String]
    if not texts:
        return np.zeros(len(columns[0]), np.intp)
    counts = pl.concat(texts).str.count_matches(character, literal=True).fill_null(0)
    return np.asarray(counts.to_numpy().reshape(len(texts), -1).sum(axis=0), np.intp)


def _lines(columns: Sequence[pl.Series], first_line: int) -> IndexArray:
    heights = 1 + _matches_by_row(columns, "\n")
    return first_line + np.cumsum(heights) - heights


def _as_numbers(column: pl.Series, parser: BulkParser) -> pl.Series:
    """The column as numbers, unless it is one that made the first parse fail."""
    if parser.mark != "." and column.str.contains(".", literal=True).any():
        return column
    text = column.str.replace(",", ".", literal=True) if parser.mark == "," else column
    numbers = text.cast(pl.Float64, strict=False)
    n_missing = column.null_count() + int(column.is_in(["", parser.null_text]).sum())
    return numbers if numbers.null_count() == n_missing else column
