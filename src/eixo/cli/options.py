"""Options in topics, so that the help reads as a few short lists."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

import click

from eixo.messages import _

Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record")
Declaration = Callable[[Any], Any]


def topic(title: str, *options: Declaration) -> Callable[[Function], Function]:
    """One decorator for several of click's. The title is translated with the rest of the help."""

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
    """A dataclass of the options that have its fields' names, which leave `options`."""
    names = (field.name for field in fields(record))  # type: ignore[arg-type]
    return record(**{name: options.pop(name) for name in names})
