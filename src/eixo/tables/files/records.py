"""What the reader is told, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import polars as pl

from eixo.messages import InputError, Note


@dataclass(frozen=True)
class ReadOptions:
    """Overrides. Whatever is None is decided from the file. Lines count from 1."""

    separator: str | None = None  # one character, "tab" or "space"
    decimal: str | None = None  # "." or ","; the other one groups thousands
    encoding: str | None = None
    sheet: str | int | None = None  # a sheet of a workbook, or an object of an RData file
    header: int | str | None = None  # the line of the names: 4, "3-5" or "none"
    first_line: int | None = None  # of the data
    last_line: int | None = None
    na: Sequence[str] = ()  # further spellings of missing
    dash: Literal["zero", "missing"] | None = None
    totals: Literal["keep", "drop"] | None = None
    matrix: bool | None = None
    value_labels: bool | None = None  # False keeps the codes of SPSS and Stata as numbers
    transpose: bool = False


@dataclass(frozen=True)
class Reading:
    """A file's table, with numbers as numbers and missing cells as nulls."""

    frame: pl.DataFrame
    notes: tuple[Note, ...] = ()
    labels: str | None = None  # the column that the file itself sets apart as row names
    is_matrix: bool = False  # the numeric columns are a covariance or correlation matrix
    # Mostly numeric columns kept as text, each with the error to raise if it is to be analysed.
    unreadable: Mapping[str, InputError] = field(default_factory=dict)
