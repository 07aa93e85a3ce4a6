"""Declare an option once, as a field of a record.

The command line, the checks of a Python call and any other front end follow from the declaration.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from functools import cache
from numbers import Integral, Real
from typing import Any

import numpy as np

from eixo.messages import InputError, Option, _


class Takes(Enum):
    """The kind of value that an option takes."""

    FLAG = auto()  # off unless it is asked for
    SWITCH = auto()  # on or off
    CHOICE = auto()
    WHOLE_NUMBER = auto()
    LEVEL = auto()  # between 0 and 1
    TEXT = auto()  # such as the name of a column
    TEXTS = auto()  # one or several, each taken whole
    COLUMNS = auto()
    ROWS = auto()
    COLUMN_WEIGHTS = auto()
    PAIRS = auto()  # a mapping from names to texts
    COMPONENTS = auto()  # a count, a share of the variance or the name of a rule


@dataclass(frozen=True)
class Declaration:
    """What a front end needs to offer an option. The texts are English, and are translated."""

    takes: Takes
    help: str
    metavar: str | None = None  # what stands for the value in the help
    choices: Sequence[str] = ()
    least: int = 0
    most: int | None = None
    usual: int | str | None = None  # the value when the option is named without one
    short: str | None = None  # another spelling, such as "-k"
    needs: str | None = None  # the option without which this one means nothing


def option(default: Any, takes: Takes, help: str, metavar: str | None = None, **more: Any) -> Any:
    """Declare a dataclass field as an option. The other arguments are those of `Declaration`."""
    return field(default=default, metadata={"declared": Declaration(takes, help, metavar, **more)})


@cache
def declarations(record: Any) -> dict[str, tuple[Declaration, Any]]:
    """Return the declaration and the default of each option of a dataclass."""
    declared = (one for one in fields(record) if "declared" in one.metadata)
    return {one.name: (one.metadata["declared"], one.default) for one in declared}


def given_in(record: Any) -> dict[str, Any]:
    """Return the options of a record that differ from their defaults."""
    return {
        name: value
        for name, (_declared, default) in declarations(record.__class__).items()
        if (value := getattr(record, name)) is not default
        and not (type(value) is type(default) and value == default)
    }


def check(record: Any) -> None:
    """Refuse a value that is not of the kind that its option takes."""
    declared = declarations(record.__class__)
    for name, value in given_in(record).items():
        declaration = declared[name][0]
        if declaration.takes in (Takes.FLAG, Takes.SWITCH):
            require_choice(name, value, (True, False))
        elif declaration.takes is Takes.CHOICE:
            require_choice(name, value, declaration.choices)
        elif declaration.takes is Takes.WHOLE_NUMBER and declaration.most is not None:
            require_choice(name, value, range(declaration.least, declaration.most + 1))
        elif declaration.takes is Takes.WHOLE_NUMBER:
            whole_number(name, value, declaration.least)
        elif declaration.takes is Takes.PAIRS and not isinstance(value, Mapping):
            raise InputError(_("{option} takes a mapping, such as a dict.", option=Option(name)))
        elif declaration.takes is Takes.LEVEL:
            require_level(value)


def require_partners(record: type, given: Mapping[str, Any]) -> None:
    """Refuse an option that was given without the one that it `needs`."""
    for name, (declared, _default) in declarations(record).items():
        if declared.needs and given.get(name) is not None and given.get(declared.needs) is None:
            shown = Option(name, given[name] if declared.takes is Takes.SWITCH else None)
            raise InputError(
                _(
                    "{option} needs {other}: give {other} too.",
                    option=shown,
                    other=Option(declared.needs),
                )
            )


def require_level(level: object) -> None:
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        raise InputError(
            _("{option} must lie between 0 and 1, as 0.95 does.", option=Option("level"))
        )


def require_choice(option: str, value: object, choices: Sequence[object]) -> None:
    if not isinstance(value, str | int | np.generic) or value not in choices:
        raise InputError(
            _(
                "{option} cannot be {value!q}. The choices are {choices}.",
                option=Option(option),
                value=str(value),
                choices=", ".join(map(str, choices)),
            )
        )


def whole_number(option: str, value: object, least: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(
            _(
                "{option} cannot be {value!q}. Give a whole number, {least} or more.",
                option=Option(option),
                value=str(value),
                least=least,
            )
        )
    return int(value)
