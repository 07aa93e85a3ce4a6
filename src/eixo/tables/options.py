"""The options that override the reader's decisions."""

import math
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NoReturn, TypedDict

import numpy as np

from eixo.messages import InputError, Option, _
from eixo.options import Takes, declarations, option
from eixo.tables.words import load

_NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
# The options that mean something only for some formats.
_FORMATS = {
    **dict.fromkeys(
        ["decimal", "header", "first_line", "last_line", "text", "dash"], ("text", "workbook")
    ),
    "separator": ("text",),
    "encoding": ("text", "spss", "stata"),
    "sheet": ("workbook", "r"),
    "value_labels": ("spss", "stata"),
}


_Several = str | float | Sequence[str | float] | None


class MatrixKeywords(TypedDict, total=False):
    """The reading options as keywords, but for `matrix`, which `from_matrix` has already."""

    separator: str | None
    decimal: str | None
    encoding: str | None
    sheet: str | int | None
    header: int | str | None
    first_line: int | None
    last_line: int | None
    na: _Several
    not_na: _Several
    text: _Several
    dash: str | None
    totals: str | None
    years: str | None
    value_labels: bool | None
    transpose: bool
    pivot: str | None


class ReadKeywords(MatrixKeywords, total=False):
    """All the reading options as keywords, so that a type checker refuses any other."""

    matrix: bool | None


@dataclass(frozen=True)
class ReadOptions:
    """The user's overrides. Whatever is None is decided from the table. Lines count from 1."""

    topic: ClassVar[str] = "Reading the file"

    separator: str | None = option(
        None, Takes.TEXT, "Between cells: a character, tab or space.", "CHAR"
    )
    decimal: str | None = option(None, Takes.TEXT, "The decimal mark: a point or a comma.", "MARK")
    encoding: str | None = option(None, Takes.TEXT, "Of the text, such as utf-8 or cp1252.", "NAME")
    sheet: str | int | None = option(
        None, Takes.TEXT, "The sheet or R object, by name or number.", "NAME"
    )
    header: int | str | None = option(
        None, Takes.TEXT, "The line of the column names: 4, 3-5 or none.", "LINE"
    )
    first_line: int | None = option(
        None, Takes.WHOLE_NUMBER, "The first line of data.", "LINE", least=1
    )
    last_line: int | None = option(
        None, Takes.WHOLE_NUMBER, "The last line of data.", "LINE", least=1
    )
    na: _Several = option((), Takes.TEXTS, "Text that means missing. Repeatable.", "TEXT")
    not_na: _Several = option(
        (), Takes.TEXTS, "A code such as -999 that is a real number. Repeatable.", "TEXT"
    )
    text: _Several = option((), Takes.TEXTS, "A column to keep as text. Repeatable.", "NAME")
    dash: str | None = option(
        None, Takes.CHOICE, "What a lone '-' means.", choices=("zero", "missing")
    )
    totals: str | None = option(
        None, Takes.CHOICE, "Total rows and columns.", choices=("keep", "drop")
    )
    years: str | None = option(
        None, Takes.CHOICE, "What years and dates are.", choices=("labels", "numbers")
    )
    matrix: bool | None = option(
        None, Takes.SWITCH, "Whether the file is a covariance or correlation matrix."
    )
    value_labels: bool | None = option(
        None, Takes.SWITCH, "Whether labelled SPSS and Stata codes are categories."
    )
    transpose: bool = option(False, Takes.FLAG, "The variables are in the rows.")
    pivot: str | None = option(
        None, Takes.TEXT, "Spread a long table, by these two columns.", "NAMES=VALUES"
    )

    # These are options of the fit, which the reader must know too.
    annotations: Any = None
    labels: Any = None
    exclude: Sequence[Hashable] = ()
    inherited: frozenset[str] = frozenset()  # from a model, and so allowed to be of no use here

    def __post_init__(self) -> None:
        for name, (declared, _default) in declarations(ReadOptions).items():
            choices = (".", ",") if name == "decimal" else declared.choices
            if choices and getattr(self, name) not in (None, *choices):
                self._refuse(name, _("{one!q} or {other!q}", one=choices[0], other=choices[1]))
        for name in ("first_line", "last_line"):
            line = getattr(self, name)
            if line is not None and not (isinstance(line, int) and line >= 1):
                self._refuse(name, _("the number of a line, from 1"))
        if self.delimiter is not None and not re.fullmatch(r'[^"\r\n0-9]', self.delimiter):
            self._refuse("separator", _("one character, 'tab' or 'space'"))
        if self.pivot is not None and not re.fullmatch("(?s).+=.+", str(self.pivot)):
            self._refuse("pivot", _("two columns, as NAMES=VALUES"))

    @classmethod
    def of(cls, options: Mapping[str, Any], others: Iterable[str] = ()) -> "ReadOptions":
        """`others` are the caller's other keywords, one of which an unknown name may mean."""
        require_keywords(options, [*declarations(ReadOptions), *others])
        return cls(**options)

    def given(self) -> dict[str, Any]:
        """The reader's options that were set, as plain data."""
        lists = {name: self.texts(name) or None for name in ("na", "not_na", "text")}
        values = {name: lists.get(name, getattr(self, name)) for name in declarations(ReadOptions)}
        values["transpose"] = self.transpose or None
        values = {name: v.item() if isinstance(v, np.generic) else v for name, v in values.items()}
        return {name: value for name, value in values.items() if value is not None}

    def require_applicable(self, source: str, is_bare: bool = False) -> None:
        """An option that means nothing for this format is an error. A bare array takes none."""
        for name, given in self.given().items():
            applies = source in _FORMATS.get(name, [source]) and not is_bare
            if not applies and name not in self.inherited:
                raise InputError(
                    _(
                        "{option} does not apply to data in the format {source!q}. Leave it out.",
                        option=Option(name, None if isinstance(given, list) else given),
                        source=source,
                    )
                )

    def texts(self, name: str) -> list[str]:
        """The entries of an option that takes one value or several."""
        return list(
            dict.fromkeys(filter(None, (str(one).strip() for one in listed(getattr(self, name)))))
        )

    def numbers(self, name: str) -> list[float]:
        """Those entries that are numbers, with either decimal mark."""
        return [number for number in map(as_number, self.texts(name)) if not math.isnan(number)]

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

    def _refuse(self, name: str, expected: str) -> NoReturn:
        raise InputError(
            _(
                "{option} takes {expected}, not {value!q}.",
                option=Option(name),
                expected=expected,
                value=getattr(self, name),
            )
        )


def require_keywords(given: Iterable[str], known: Sequence[str]) -> None:
    """Refuse an unknown keyword, and name the nearest real one."""
    for name in given:
        if name not in known:
            from difflib import get_close_matches

            meant = load("keywords").get(name)
            close = [meant] if meant in known else get_close_matches(name, known, 1)
            close = close or [other for other in known if other.startswith(name)]
            hint = _("The options are {known}.", known=", ".join(known))
            hint = _("Did you mean {name!q}?", name=close[0]) if close else hint
            raise InputError(_("There is no option {name!q}. {hint}", name=name, hint=hint))


def listed(given: object) -> list[Any]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(given)
    return [] if given is None else [given]


def as_number(cell: str) -> float:
    """A plain number with either decimal mark, or else NaN."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan
