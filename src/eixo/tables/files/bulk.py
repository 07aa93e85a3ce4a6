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
from eixo.tables.files.body import Body
from eixo.tables.files.cells import OTHER_MARK, Cells
from eixo.tables.files.codes import columns_of_codes
from eixo.tables.files.conventions import Conventions
from eixo.tables.files.decimal_marks import USUAL_MARK, may_hold_thousands
from eixo.tables.files.delimited import swallows_rows
from eixo.tables.files.gaps import without_nan
from eixo.tables.files.layout import Layout
from eixo.tables.files.rows import Row

_COUNTED_AT_ONCE = 2**18  # bytes; fits the cache


@dataclass(frozen=True)
class Plan:
    """How polars is to parse the rows."""

    separator: str
    mark: str | None  # None while nothing shows it: then only whole numbers are safe
    plain: list[bool]  # for each column, whether polars can read it as numbers
    gap: str  # the one spelling of missing that polars is told
    votes: dict[str, int]
    saw_gap: bool

    def parse(self, text: bytes, first_line: int) -> list[pl.Series]:
        names = list(map(str, range(len(self.plain))))
        numbers = dict.fromkeys(compress(names, self.plain), self.gap)
        return pl.read_csv(
            text,
            has_header=False,
            skip_lines=first_line - 1,
            separator=self.separator,
            decimal_comma=self.mark == ",",
            schema={name: pl.Float64 if name in numbers else pl.String for name in names},
            # Looking for these in every cell would add a sixth, and a byte is quickly ruled out.
            null_values=numbers if numbers and self.gap.encode()[:1] in text else None,
            quote_char='"' if b'"' in text else None,
        ).get_columns()


def make_plan(sample: Sequence[Row], layout: Layout, conventions: Conventions) -> Plan:
    width, separator = layout.shape.width, conventions.separator or ","
    rows = [row.cells for row in sample if len(row.cells) == width] or [[""] * width]
    text = pl.Series(
        [cell for column in zip(*rows, strict=True) for cell in column], dtype=pl.String
    )
    cells = Cells.of(text, (width, len(rows)), conventions.gaps)
    numeric = np.asarray(cells.is_number().any(axis=1) & ~cells.is_word().any(axis=1))

    votes = {mark: int(cells.needs(mark)[numeric].sum()) for mark in OTHER_MARK}
    shown = [mark for mark in votes if votes[mark]]
    mark = conventions.options.decimal or (shown[0] if len(shown) == 1 else None)
    if not shown and mark is None and USUAL_MARK.get(separator) == ".":
        mark = "."
    if mark == separator:  # quoted decimal commas would upset the count of separators
        mark = None

    gaps = Counter(cells.texts(cells.gap & numeric[:, None]))
    gap = next((text for text, _count in gaps.most_common() if text not in conventions.zeros), "NA")
    fraction = f"(?:[{mark}][0-9]*)?" if mark else ""
    is_plain = cells.matching(f"^-?[0-9]+{fraction}(?:[eE][-+]?[0-9]+)?$", cells.is_number())
    is_plain |= cells.blank
    is_plain |= (cells.text == gap).to_numpy().reshape(is_plain.shape)
    names, columns = layout.header.names, [cells.column(at) for at in range(width)]
    codes = columns_of_codes(columns, names, conventions.options)
    is_text = conventions.keeping_as_text(codes).kept_as_text(names)
    plain = np.asarray(numeric & is_plain.all(axis=1) & ~is_text)
    plain &= ~may_hold_thousands(cells, mark or ".")
    votes = {mark: int(cells.needs(mark)[plain].sum()) for mark in OTHER_MARK}
    return Plan(separator, mark, plain.tolist(), gap, votes, gap in gaps)


def parse_in_bulk(text: bytes, first_line: int, start: int, plan: Plan) -> Body | None:
    """The rows from a line, which starts at byte `start`; None if polars cannot be trusted."""
    pads_quotes = text.find(f'{plan.separator} "'.encode(), start, start + _COUNTED_AT_ONCE) >= 0
    if pads_quotes or not plan.separator.isascii():
        return None
    columns = _parse(text, first_line, start, plan)
    if columns is None and any(plan.plain):
        columns = _parse(text, first_line, start, replace(plan, plain=[False] * len(plan.plain)))
        if columns is not None:
            pairs = zip(columns, plan.plain, strict=True)
            columns = [_as_numbers(column, plan) if plain else column for column, plain in pairs]
    if columns is None:
        return None
    columns, lines = [without_nan(column) for column in columns], _lines(columns, first_line)
    if len(lines) and lines[-1] >= first_line + len(lines):  # some cell has several lines
        texts = pl.concat(column for column in columns if column.dtype == pl.String)
        long = texts.filter(texts.str.contains("\n", literal=True))
        if any(swallows_rows(cell, plan.separator, len(columns)) for cell in long):
            return None
    gaps = frozenset([plan.gap] if plan.saw_gap else [])
    return Body(columns, lines, votes=plan.votes, gaps=gaps)


def _parse(text: bytes, first_line: int, start: int, plan: Plan) -> list[pl.Series] | None:
    try:
        columns = plan.parse(text, first_line)
    except pl.exceptions.PolarsError:
        return None

    def outside_text(character: str) -> int:
        if text.find(character.encode(), start) < 0:
            return 0
        return count_of(text, start, character) - int(_matches_by_row(columns, character).sum())

    if plan.mark != "." and any(plan.plain) and outside_text("."):
        return None
    if plan.separator == " " and any(column.has_nulls() for column in columns):
        return None  # a run of spaces, which polars takes for empty cells
    if columns[-1].has_nulls():
        n_rows = len(columns[0])
        n_blank = pl.DataFrame(columns).select(pl.all_horizontal(pl.all().is_null()).sum()).item()
        expected = (len(columns) - 1) * np.array([n_rows, n_rows - n_blank])
        if outside_text(plan.separator) not in expected:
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


def _as_numbers(column: pl.Series, plan: Plan) -> pl.Series:
    """The column as numbers, unless it is one that made the first parse fail."""
    if plan.mark != "." and column.str.contains(".", literal=True).any():
        return column
    text = column.str.replace(",", ".", literal=True) if plan.mark == "," else column
    numbers = text.cast(pl.Float64, strict=False)
    n_gaps = column.null_count() + int(column.is_in(["", plan.gap]).sum())
    return numbers if numbers.null_count() == n_gaps else column
