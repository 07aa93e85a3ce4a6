"""Fill in translated templates.

A field is written according to its value: a number in the reader's notation, an `Option` as the
interface in use spells it, a list or tuple as "a, b and c". `{name!q}` quotes users' own text.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from numbers import Real
from string import Formatter

from eixo.messages.catalogue import translate, translate_counted
from eixo.messages.languages import PORTUGUESE, current_language

LONGEST_LIST = 8
LONGEST_QUOTE = 160

# Control codes and the marks that reorder text would act on a terminal instead of showing.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

_DECIMAL_COMMA = re.compile(r"\d,\d+$")
_SWAPPED_MARKS = str.maketrans(".,", ",.")

_on_command_line = ContextVar("on_command_line", default=False)


@dataclass(frozen=True)
class Option:
    """An option to mention: `missing="impute"` in Python, `--missing impute` in a shell."""

    name: str
    value: str | int | float | bool | None = None

    def __str__(self) -> str:
        if not _on_command_line.get():
            value = "" if self.value is None else repr(self.value).replace("'", '"')
            return f"{self.name}={value}"
        flag = self.name.replace("_", "-")
        if self.value is None or isinstance(self.value, bool):
            return f"--no-{flag}" if self.value is False else f"--{flag}"
        import shlex

        return f"--{flag} {shlex.quote(str(self.value))}"


@dataclass(frozen=True)
class Abridged:
    """The first few of `total` items, for a list that is too long to show or to store."""

    first: tuple[object, ...]
    total: int


def on_command_line() -> bool:
    return _on_command_line.get()


@contextmanager
def command_line() -> Iterator[None]:
    """Spell options as flags within this block."""
    token = _on_command_line.set(True)
    try:
        yield
    finally:
        _on_command_line.reset(token)


def _(template: str, /, **values: object) -> str:
    """Translate the template and fill in its fields."""
    return _fill(translate(template), values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Translate the singular or the plural template, according to `{count}`, and fill it in."""
    return _fill(translate_counted(singular, plural, count), {"count": count, **values})


def number(value: float, spec: str = "") -> str:
    """Format a number as `format(value, spec)` does, with the current language's separators."""
    text = format(value, spec).removesuffix(".")  # "#.2g" writes 39 as "39."
    return text.translate(_SWAPPED_MARKS) if current_language() == PORTUGUESE else text


def failure(error: Exception) -> str:
    """Translate the system's reason why a file could not be opened or written."""
    return translate(getattr(error, "strerror", None) or str(error))


def printable(text: object) -> str:
    """Return a user's text on one line, with its control characters escaped."""
    return _UNPRINTABLE.sub(lambda match: repr(match[0])[1:-1], str(text))


def _fill(template: str, values: Mapping[str, object]) -> str:
    return _Writer().vformat(template, (), values)


def _quoted(text: object) -> str:
    shown = printable(text)
    half = LONGEST_QUOTE // 2
    return f"'{shown}'" if len(shown) <= LONGEST_QUOTE else f"'{shown[:half]}...{shown[-half:]}'"


def _abridged(value: object) -> object:
    if isinstance(value, list | tuple | range):
        return Abridged(tuple(value[:LONGEST_LIST]), len(value))
    return value


class _Writer(Formatter):
    def convert_field(self, value: object, conversion: str | None) -> object:
        if conversion != "q":
            return value
        if isinstance(items := _abridged(value), Abridged):
            return Abridged(tuple(map(_quoted, items.first)), items.total)
        return _quoted(value)

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, Real):
            return number(value, format_spec)  # type: ignore[arg-type]
        if not isinstance(items := _abridged(value), Abridged):
            return str(value)
        words = [self.format_field(item, format_spec) for item in items.first]
        if items.total > len(words):
            words.append(_("{count:,} more", count=items.total - len(words)))
        if len(words) < 2:
            return "".join(words)
        # "0,5, 1,5" would not show where a number ends.
        clash = current_language() == PORTUGUESE and any(map(_DECIMAL_COMMA.search, words))
        others = ("; " if clash else ", ").join(words[:-1])
        return _("{others} and {last}", others=others, last=words[-1])
