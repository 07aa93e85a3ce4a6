"""The options that override the reader's decisions."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, NoReturn

from eixo.messages import InputError, Option, _
from eixo.tables.words import load

_NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_CHOICES = {
    "decimal": (".", ","),
    "dash": ("zero", "missing"),
    "totals": ("keep", "drop"),
    "years": ("labels", "numbers"),
}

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


@dataclass(frozen=True)
class ReadOptions:
    """The user's overrides. Whatever is None is decided from the table. Lines count from 1."""

    separator: str | None = None  # one character, "tab" or "space"
    decimal: str | None = None  # "." or ","; the other one groups thousands
    encoding: str | None = None
    sheet: str | int | None = None  # a sheet of a workbook, or an object of an RData file
    header: int | str | None = None  # the line of the names: 4, "3-5" or "none"
    first_line: int | None = None  # of the data
    last_line: int | None = None
    na: str | float | Sequence[str | float] | None = ()  # further spellings of missing
    not_na: str | float | Sequence[str | float] = ()  # codes such as -999 that are real numbers
    text: str | Sequence[str] = ()  # columns to keep as text, whatever they hold
    dash: Literal["zero", "missing"] | None = None
    totals: Literal["keep", "drop"] | None = None
    years: Literal["labels", "numbers"] | None = None
    matrix: bool | None = None
    value_labels: bool | None = None  # False keeps the codes of SPSS and Stata as numbers
    transpose: bool = False
    pivot: str | None = None  # "NAMES=VALUES"

    # These are options of the analysis, which the reader must know too.
    annotations: Any = None
    labels: Any = None
    exclude: Any = ()
    inherited: frozenset[str] = frozenset()  # from a model, and so allowed to be of no use here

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
        if self.pivot is not None and not re.fullmatch("(?s).+=.+", str(self.pivot)):
            self._refuse("pivot", _("two columns, as NAMES=VALUES"))

    @classmethod
    def of(cls, options: Mapping[str, Any], labels: object = None) -> "ReadOptions":
        require_keywords(options, [*cls.names(), "annotations", "exclude"])
        return cls(**options, labels=labels)

    @classmethod
    def names(cls) -> list[str]:
        """The options that only the reader takes."""
        return [option.name for option in fields(cls)][:-4]

    def given(self) -> dict[str, Any]:
        """The reader's options that were set, as plain data."""
        lists = {name: self.texts(name) or None for name in ("na", "not_na", "text")}
        values = {name: lists.get(name, getattr(self, name)) for name in self.names()}
        values["transpose"] = self.transpose or None
        return {name: value for name, value in values.items() if value is not None}

    def require_applicable(self, source: str) -> None:
        """An option that means nothing for this format is an error, and is never ignored."""
        for name, given in self.given().items():
            if source not in _FORMATS.get(name, [source]) and name not in self.inherited:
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
