"""How people write numbers, and the absence of one. The patterns suit both re and polars."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from eixo.tables.options import ReadOptions, listed
from eixo.tables.profiles import Profile
from eixo.tables.words import load

SYMBOL = r"R\$|US\$|[$€£¥%‰]"
SPACE = "[ \u00a0\u2009\u202f]"
_GROUPING = f"(?:{SPACE}|['’])"
_EXPONENT = r"(?:[eE][-+]?[0-9]+)?"


def digits_pattern(decimal: str) -> str:
    """An unsigned number with this decimal mark; the other mark may group its thousands."""
    grouping = "," if decimal == "." else "[.]"
    whole = f"[1-9][0-9]{{0,2}}(?:(?:{grouping}[0-9]{{3}})+|(?:{_GROUPING}[0-9]{{3}})+)|[0-9]+"
    return f"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+){_EXPONENT}"


_DIGITS = f"(?:{digits_pattern('.')}|{digits_pattern(',')}|[iI]nf(?:inity)?|INF)"
_SIGN = "[-+−–]"
_SYMBOL = f"(?:{SPACE}*(?:{SYMBOL}){SPACE}*)"
_SIGNED = f"(?:{_SIGN}?{_SYMBOL}?|{_SYMBOL}{_SIGN}){_DIGITS}{_SYMBOL}?"
# Accountants bracket a loss. A bare "(1)" is more often a reference to a footnote.
_BRACKETED = rf"{_SYMBOL}?\((?:{_SYMBOL}{_DIGITS}|{_DIGITS}{_SYMBOL}|[0-9]+(?:[.,][0-9]+)+)\)"

NUMBER = f"^(?:{_SIGNED}|{_BRACKETED})$"
# Meant as a measurement, but with no one value: "<0,1", "n.d.", "12..5", "3.2*".
_CENSORED = rf"[<>≤≥~]=? ?(?:{_SIGNED}|[A-Za-z.]{{2,4}})|n\.?d\.?|N\.?D\.?|BDL|bdl"
NEAR_NUMBER = rf"^(?:{_CENSORED}|-?[0-9]+[.,][.,]+[0-9]+|{_SIGNED} ?\*+)$"

DASHES = frozenset("-–—−")

_number = re.compile(NUMBER)
# NEAR_NUMBER is slow to compile, and most files have no cell that calls for it.
_may_be_near = re.compile(r"[<>≤≥~]|.*(?:\*$|[.,][.,][0-9])|n\.?d|N\.?D|BDL|bdl")


@cache
def missing_spellings() -> frozenset[str]:
    """Every text that stands where a number is absent."""
    cases = (str, str.lower, str.upper, str.title)
    cased = (case(text) for text in load("words")["missing"] for case in cases)
    return frozenset((*cased, *DASHES)).difference(["Na"])  # which is sodium


@dataclass(frozen=True)
class Conventions:
    """How one file writes its numbers, as far as its first rows and the options tell."""

    options: ReadOptions
    profile: Profile
    separator: str | None = None  # None for a workbook
    marks: Mapping[str, str] = field(default_factory=dict)  # that a stream's head has shown

    @property
    def missing(self) -> frozenset[str]:
        return missing_spellings().union(self.options.texts("na"), self.profile.missing)

    @property
    def zeros(self) -> frozenset[str]:
        """The dashes, where they are not missing values."""
        is_zero = (self.options.dash or self.profile.dash) == "zero"
        return DASHES.difference(self.options.texts("na")) if is_zero else frozenset()

    def keeping_as_text(self, names: Sequence[str]) -> "Conventions":
        texts = [*listed(self.options.text), *names]
        return replace(self, options=replace(self.options, text=texts))

    def kept_as_text(self, names: Sequence[str]) -> list[bool]:
        texts = set(listed(self.options.text))
        return [name in texts for name in names]


def is_number(cell: str) -> bool:
    return _number.match(cell) is not None


def is_measurement(cell: str) -> bool:
    return is_number(cell) or bool(_may_be_near.match(cell) and re.match(NEAR_NUMBER, cell))
