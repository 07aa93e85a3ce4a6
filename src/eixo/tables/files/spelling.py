"""How people write numbers, and the absence of one. The patterns suit both re and polars."""

import re
from collections.abc import Iterable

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
_MISSING = (
    *("NA", "N/A", "N.A.", "#N/A", "#N/D", "<NA>", "NaN", "-NaN", "NULL", "None", "\\N"),
    *("missing", "s/d", "s/i", "?", ":", ".", "..", "...", "…", "--", "---"),
)

_number = re.compile(NUMBER)
_near_number = re.compile(NEAR_NUMBER)


def gap_spellings(further: Iterable[str] = ()) -> frozenset[str]:
    """Every text that stands where a number is absent."""
    cased = (case(text) for text in _MISSING for case in (str, str.lower, str.upper, str.title))
    return frozenset((*cased, *DASHES)).difference(["Na"]).union(further)  # "Na" is sodium


def is_number(cell: str) -> bool:
    return _number.match(cell) is not None


def is_measurement(cell: str) -> bool:
    return is_number(cell) or _near_number.match(cell) is not None
