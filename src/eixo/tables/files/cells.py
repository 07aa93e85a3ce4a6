"""What each cell of text could be, for a whole block of cells at once."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from eixo.arrays import BoolArray, FloatArray, IndexArray, Selection
from eixo.tables.files.spelling import NUMBER, SYMBOL, digits_pattern

OTHER_MARK = {".": ",", ",": "."}


@dataclass(frozen=True)
class Body:
    """The rows of data as columns, before their text is read as numbers."""

    columns: list[pl.Series]  # text, or Float64 where the parser has read the numbers already
    lines: IndexArray  # where each row starts in the file
    stored: FloatArray | None = None  # a workbook's numeric cells; NaN elsewhere
    # What the columns that are already numbers showed: cells by decimal mark, and missing ones.
    votes: Mapping[str, int] = field(default_factory=dict)
    missing: frozenset[str] = frozenset()

    def take(self, rows: Selection) -> "Body":
        stored = None if self.stored is None else self.stored[rows]
        columns = [column[rows] for column in self.columns]
        return Body(columns, self.lines[rows], stored, self.votes, self.missing)


@dataclass(frozen=True)
class Cells:
    """Every array is columns × rows, as is the order of `text`."""

    text: pl.Series
    values: dict[str, FloatArray]  # under each decimal mark; NaN where that reading fails
    blank: BoolArray
    missing: BoolArray

    @classmethod
    def of(cls, text: pl.Series, shape: tuple[int, int], spellings: frozenset[str]) -> "Cells":
        if len(text) == 0:  # as in each chunk of a file of plain numbers
            nothing = np.zeros(shape, dtype=bool)
            return cls(text, {mark: np.zeros(shape) for mark in OTHER_MARK}, nothing, nothing)
        text = text.fill_null("").str.strip_chars()
        missing = text.is_in(list(spellings)).to_numpy()
        is_number = text.str.contains(NUMBER).to_numpy() & ~missing
        values = {}
        signs, digits = _undecorated(text.filter(is_number))
        for mark in OTHER_MARK:
            flat = np.full(len(text), np.nan)
            flat[is_number] = signs * _parse(digits, mark)
            values[mark] = flat.reshape(shape)
        return cls(text, values, (text == "").to_numpy().reshape(shape), missing.reshape(shape))

    def is_number(self) -> BoolArray:
        return ~np.isnan(self.values["."]) | ~np.isnan(self.values[","])

    def needs(self, mark: str) -> BoolArray:
        """The cells that are numbers only with this decimal mark: 0.5, 12.25, 1,234,567."""
        return ~np.isnan(self.values[mark]) & np.isnan(self.values[OTHER_MARK[mark]])

    def is_ambiguous(self) -> BoolArray:
        """The cells that are numbers with either mark, and not the same one: 1.234."""
        point, comma = self.values["."], self.values[","]
        return (point < comma) | (point > comma)

    def matching(self, pattern: str, among: BoolArray) -> BoolArray:
        """Only the cells `among` are searched, so that columns of labels cost nothing."""
        found = np.zeros_like(among)
        if among.any():  # polars would compile the pattern even for no cell
            found[among] = self.texts(among).str.contains(pattern).to_numpy()
        return found

    def is_word(self) -> BoolArray:
        return ~self.is_number() & ~self.blank & ~self.missing

    def texts(self, where: BoolArray) -> pl.Series:
        return self.text.filter(where.ravel())

    def column(self, index: int) -> pl.Series:
        n_rows = self.blank.shape[1]
        return self.text.slice(index * n_rows, n_rows)


def _undecorated(numbers: pl.Series) -> tuple[FloatArray, pl.Series]:
    """Signs, and the digits without them or any symbol."""
    negative = numbers.str.contains(r"^[^0-9]*[-−–(]").to_numpy()
    bare = numbers.str.replace_all(SYMBOL, "").str.strip_chars("+-−–() \u00a0\u2009\u202f")
    return np.where(negative, -1.0, 1.0), bare


def _parse(digits: pl.Series, mark: str) -> FloatArray:
    valid = digits.str.contains(f"^(?:{digits_pattern(mark)}|(?i:inf.*))$").to_numpy()
    plain = digits.str.replace_all(rf"[{OTHER_MARK[mark]}\s'’]", "")
    values = plain.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).to_numpy()
    return np.where(valid, values, np.nan)
