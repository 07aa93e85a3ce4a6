"""What each cell of text could be, for a whole block of cells at once."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from eixo.arrays import BoolArray, FloatArray
from eixo.tables.files.spelling import NUMBER, SYMBOL, digits_pattern

OTHER_MARK = {".": ",", ",": "."}


@dataclass(frozen=True)
class Cells:
    """Every array is columns × rows, as is the order of `text`."""

    text: pl.Series
    values: dict[str, FloatArray]  # under each decimal mark; NaN where that reading fails
    blank: BoolArray
    gap: BoolArray

    @classmethod
    def of(cls, text: pl.Series, shape: tuple[int, int], gaps: frozenset[str]) -> "Cells":
        text = text.fill_null("").str.strip_chars()
        gap = text.is_in(list(gaps)).to_numpy()
        is_number = text.str.contains(NUMBER).to_numpy() & ~gap
        values = {}
        signs, digits = _undecorated(text.filter(is_number))
        for mark in OTHER_MARK:
            flat = np.full(len(text), np.nan)
            flat[is_number] = signs * _parse(digits, mark)
            values[mark] = flat.reshape(shape)
        return cls(text, values, (text == "").to_numpy().reshape(shape), gap.reshape(shape))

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
        found[among] = self.texts(among).str.contains(pattern).to_numpy()
        return found

    def is_word(self) -> BoolArray:
        return ~self.is_number() & ~self.blank & ~self.gap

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
