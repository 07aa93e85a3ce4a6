"""Build click's options and group them by topic, so that the help is a few short lists."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

import click

from eixo.messages import _
from eixo.options import Takes, declarations

Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record")
Declaration = Callable[[Any], Any]


def topic(title: str, *options: Declaration) -> Callable[[Function], Function]:
    """Combine click options into one decorator. The help lists them under `title`, translated."""

    def declare(function: Any) -> Any:
        for option in reversed(options):
            function = option(function)
            function.__click_params__[-1].topic = title
        return function

    return declare


class TopicalCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        topics: dict[str, list[tuple[str, str]]] = {}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                topics.setdefault(getattr(option, "topic", _("Options")), []).append(record)
        for title, records in topics.items():
            with formatter.section(title):
                formatter.write_dl(records)


def take(record: type[Record], options: dict[str, Any]) -> Record:
    """Build a dataclass from the options named like its fields, and remove them from `options`."""
    names = (field.name for field in fields(record))  # type: ignore[arg-type]
    return record(**{name: options.pop(name) for name in names})


def declared_options(*records: Any) -> Callable[[Function], Function]:
    """Return one decorator that adds every option that the records declare."""

    def declare(function: Any) -> Any:
        for record in reversed(records):
            options = (as_click_option(record, name) for name in declarations(record))
            function = topic(record.topic, *options)(function)
        return function

    return declare


def as_click_option(record: type, name: str) -> Declaration:
    declared, default = declarations(record)[name]
    flag = name.replace("_", "-")
    flags = [f"--{flag}/--no-{flag}" if declared.takes is Takes.SWITCH else f"--{flag}"]
    how: dict[str, Any] = {"help": declared.help, "metavar": declared.metavar, "default": default}
    match declared.takes:
        case Takes.FLAG:
            how["is_flag"] = True
        case Takes.CHOICE:
            how["type"] = click.Choice(declared.choices)
        case Takes.WHOLE_NUMBER:
            how["type"] = click.IntRange(declared.least, declared.most)
        case Takes.LEVEL:
            how["type"] = _EitherMark(0, 1, min_open=True, max_open=True)
        case Takes.TEXTS | Takes.COLUMNS | Takes.ROWS | Takes.COLUMN_WEIGHTS | Takes.PAIRS:
            how["multiple"] = True
    if declared.usual:
        how |= {"is_flag": False, "flag_value": declared.usual}
    if default in (None, ()) and declared.takes is not Takes.SWITCH:
        del how["default"]
    return click.option(*flags, *filter(None, [declared.short]), **how)


class _EitherMark(click.FloatRange):
    """A range of numbers that accepts a decimal comma: 0,95 as well as 0.95."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        with_point: Any = str(value).replace(",", ".")
        return super().convert(with_point, param, ctx)
