"""`--lang`, and the help and click's own messages in that language.

Help is declared in plain English, since commands are built before the language is known.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import TypeVar

import click

from eixo.messages.catalogue import translate, translate_counted
from eixo.messages.languages import LANGUAGES, as_language

Reword = Callable[[str], str]
Declared = TypeVar("Declared", bound=click.Command | click.Parameter)

_TEXTS = (
    "help",
    "topic",
    "short_help",
    "epilog",
    "options_metavar",
    "subcommand_metavar",
    "metavar",
)
_CLICK_MODULES = (
    click.core,
    click.decorators,
    click.exceptions,
    click.formatting,
    click.parser,
    click.types,
)


def asked_language(arguments: Sequence[str]) -> str | None:
    """Found ahead of the real parsing, whose errors need it. That parsing refuses a wrong one."""
    finder = click.Command(None, params=[_option(expose_value=True)], add_help_option=False)
    found = finder.make_context(
        None, list(arguments), resilient_parsing=True, ignore_unknown_options=True
    )
    return found.params["lang"] if found.params["lang"] in LANGUAGES else None


def reworded(command: click.Command, reword: Reword = translate) -> click.Command:
    """A copy of a command and its subcommands, each with `--lang` and with its help translated."""
    copied = _with_texts(command, reword)
    parameters = [*command.params, _option(expose_value=False)]
    copied.params = [_reworded_parameter(parameter, reword) for parameter in parameters]
    if isinstance(copied, click.Group):
        copied.commands = {name: reworded(one, reword) for name, one in copied.commands.items()}
    return copied


@contextmanager
def translating_click() -> Iterator[None]:
    """click asks gettext's global domain, which follows the locale and not `--lang`."""
    ours = {"_": translate, "ngettext": translate_counted}
    namespaces = [vars(module) for module in _CLICK_MODULES]
    originals = [(space, name, space[name]) for space in namespaces for name in ours & space.keys()]
    for space, name, _original in originals:
        space[name] = ours[name]
    try:
        yield
    finally:
        for space, name, original in originals:
            space[name] = original


def _reworded_parameter(declared: click.Parameter, reword: Reword) -> click.Parameter:
    copied = _with_texts(declared, reword)
    if isinstance(declared, click.Argument) and declared.metavar is None:
        name = reword(declared.human_readable_name)
        copied.metavar = name if declared.required else f"[{name}]"
    if isinstance(declared.type, click.types.IntParamType | click.types.FloatParamType):
        copied.type = copy(declared.type)
        copied.type.name = reword(declared.type.name)  # as in "'x' is not a valid integer"
    return copied


def _with_texts(declared: Declared, reword: Reword) -> Declared:
    copied = copy(declared)
    for name in _TEXTS:
        if text := getattr(declared, name, None):
            setattr(copied, name, reword(text))
    return copied


def _option(expose_value: bool) -> click.Option:
    return click.Option(
        ["--lang"],
        type=as_language,
        metavar="|".join(LANGUAGES),
        expose_value=expose_value,
        help="The language of all that is written. The default is the system's.",
    )
