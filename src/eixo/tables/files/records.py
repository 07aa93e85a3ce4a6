"""What the reader is told, and what it answers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NoReturn

import polars as pl

from eixo.messages import InputError, Note, Option, _

_NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_CHOICES = {
    "decimal": (".", ","),
    "dash": ("zero", "missing"),
    "totals": ("keep", "drop"),
    "years": ("labels", "numbers"),
}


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
    na: str | float | Sequence[str | float] | None = ()  # further spellings of missing
    text: str | Sequence[str] = ()  # columns to keep as text, whatever they hold
    dash: Literal["zero", "missing"] | None = None
    totals: Literal["keep", "drop"] | None = None
    years: Literal["labels", "numbers"] | None = None
    matrix: bool | None = None
    value_labels: bool | None = None  # False keeps the codes of SPSS and Stata as numbers
    transpose: bool = False
    label_column: str | None = None  # no option of its own: the fit's `labels`, or a model's

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                self._refuse(name, _("{one!q} or {other!q}", one=choices[0], other=choices[1]))
        for name in ("first_line", "last_line"):
            line = getattr(self, name)
            if line is not None and not (isinstance(line, int) and line >= 1):
                self._refuse(name, _("the number of a line, from 1"))
        if self.delimiter is not None and not re.fullmatch(r'[^"\r\n0-9]', self.delimiter):
            self._refuse("separator", _("one character, 'tab' or 'space'"))

    @classmethod
    def of(cls, options: Mapping[str, Any], labels: object = None) -> "ReadOptions":
        known = cls.names()
        if unknown := [name for name in options if name not in known]:
            raise InputError(
                _(
                    "There is no option {unknown!q}. Those for reading a file are {known}.",
                    unknown=unknown,
                    known=", ".join(known),
                )
            )
        return cls(**options, label_column=labels if isinstance(labels, str) else None)

    @classmethod
    def names(cls) -> list[str]:
        return [option.name for option in fields(cls) if option.name != "label_column"]

    @property
    def delimiter(self) -> str | None:
        """The separator as a character."""
        if self.separator is None:
            return None
        return _NAMED_SEPARATORS.get(str(self.separator), str(self.separator))

    @property
    def header_lines(self) -> range | None:
        """The lines of the column names; empty where there are none."""
        if self.header is None:
            return None
        if str(self.header).lower() in ("none", "0", "false"):
            return range(0)
        span = re.fullmatch(r"([1-9][0-9]{0,8})(?:-([0-9]{1,9}))?", str(self.header))
        lines = range(int(span[1]), int(span[2] or span[1]) + 1) if span else None
        return lines or self._refuse("header", _("a line such as 4, lines such as 3-5, or 'none'"))

    @property
    def missing_texts(self) -> list[str]:
        spellings = dict.fromkeys(str(text).strip() for text in _listed(self.na))
        return [text for text in spellings if text]

    @property
    def text_columns(self) -> list[str]:
        return list(map(str, _listed(self.text)))

    def _refuse(self, name: str, expected: str) -> NoReturn:
        raise InputError(
            _(
                "{option} takes {expected}, not {value!q}.",
                option=Option(name),
                expected=expected,
                value=getattr(self, name),
            )
        )


@dataclass(frozen=True)
class Reading:
    """A file's table, with numbers as numbers and missing cells as nulls."""

    frame: pl.DataFrame
    notes: tuple[Note, ...] = ()
    labels: str | None = None  # the column that the file itself sets apart as row names
    is_matrix: bool = False  # the numeric columns are a covariance or correlation matrix
    # Mostly numeric columns kept as text, each with the error to raise if it is to be analysed.
    unreadable: Mapping[str, InputError] = field(default_factory=dict)
    empty: tuple[str, ...] = ()  # columns that had no value, and are not in the frame

    def noting(self, *notes: Note) -> "Reading":
        return replace(self, notes=(*self.notes, *notes))

    def numeric_columns(self) -> list[pl.Series]:
        """Those that may be variables: neither the labels nor an unnamed row counter."""
        return [
            column
            for column in self.frame.get_columns()
            if column.dtype.is_numeric() and column.name not in ("", self.labels)
        ]

    def naming_column(self) -> pl.Series | None:
        """The labels, or else the first column of text."""
        if self.labels is not None:
            return self.frame.get_column(self.labels)
        return next((column for column in self.frame if column.dtype == pl.String), None)

    def labelled_by(self, name: str) -> "Reading":
        """The same table, with this column as the names of its rows."""
        return replace(self.replacing(as_names(self.frame.get_column(name))), labels=name)

    def replacing(self, column: pl.Series) -> "Reading":
        """The same table, with another reading of one column."""
        frame = self.frame.clone().replace_column(self.frame.get_column_index(column.name), column)
        unreadable = {name: error for name, error in self.unreadable.items() if name != column.name}
        return replace(self, frame=frame, unreadable=unreadable)


def _listed(given: object) -> list[object]:
    """An option that takes one value or several."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(given)
    return [] if given is None else [given]


def literal(name: str) -> str:
    """polars takes a name such as ^a$ for a pattern. A space after it is ignored in options."""
    return f"{name} " if name.startswith("^") and name.endswith("$") else name


def literally_named(column: pl.Series) -> pl.Series:
    return column if column.name == literal(column.name) else column.alias(literal(column.name))


def frame_of(columns: Iterable[pl.Series]) -> pl.DataFrame:
    """polars' constructor would rename the column whose name is empty."""
    columns = list(map(literally_named, columns))
    return columns[0].to_frame().hstack(columns[1:]) if columns else pl.DataFrame()


def as_names(column: pl.Series) -> pl.Series:
    """Whole numbers lose their ".0"."""
    if column.dtype.is_float() and ((column == column.round()) & (column.abs() < 2**53)).all():
        return column.cast(pl.Int64)
    return column


def is_numeric_text(column: pl.Series) -> bool:
    """Whether it is text whose every cell is a plain number, as codes such as 007 are."""
    if column.dtype != pl.String:
        return False
    return column.cast(pl.Float64, strict=False).count() == column.count()
