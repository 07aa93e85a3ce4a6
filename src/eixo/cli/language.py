"""`--lang`, and the help and click's own messages in that language.

Help is declared in plain English, since commands are built before the language is known. click
takes its own messages from gettext, which cannot follow `--lang`. They are translated here when
they are shown, so that click is left as it is for other commands in the same process.
"""

import re
from collections.abc import Callable, Sequence
from copy import copy
from string import Formatter
from typing import TypeVar

import click

from eixo.messages import _
from eixo.messages.catalogue import translate, translate_counted
from eixo.messages.choosing import as_language
from eixo.messages.languages import LANGUAGES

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
# These are the usage errors of click that a user of eixo can meet. The first match is taken.
CLICK_ERRORS: tuple[str | tuple[str, str], ...] = (
    "Missing argument",
    "Missing command.",
    "No such command {name!r}.",
    "No such option {name!r}.",
    ("Did you mean {possibility}?", "(Did you mean one of: {possibilities}?)"),
    ("Got unexpected extra argument ({args})", "Got unexpected extra arguments ({args})"),
    "Option {name!r} does not take a value.",
    ("Option {name!r} requires an argument.", "Option {name!r} requires {nargs} arguments."),
    "Invalid value for {param_hint}: {message}",
    "{value!r} is not a valid {number_type}.",
    ("{value!r} is not {choice}.", "{value!r} is not one of {choices}."),
    "{value} is not in the range {range}.",
)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""


class _Formatter(click.HelpFormatter):
    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, args, _("Usage:") + " ")

    def write_heading(self, heading: str) -> None:
        of_click = {"Commands": _("Commands"), "Options": _("Options")}
        super().write_heading(of_click.get(heading, heading))


class _Context(click.Context):
    formatter_class = _Formatter


def asked_language(arguments: Sequence[str]) -> str | None:
    """Find `--lang` before the real parsing, whose errors need it. Ignore a wrong value here."""
    finder = click.Command(None, params=[_option(expose_value=True)], add_help_option=False)
    found = finder.make_context(
        None, list(arguments), resilient_parsing=True, ignore_unknown_options=True
    )
    return found.params["lang"] if found.params["lang"] in LANGUAGES else None


def reworded(command: click.Command, reword: Reword = translate) -> click.Command:
    """Copy a command and its subcommands, adding `--lang` and `--help` and translating the help."""
    copied = _with_texts(command, reword)
    copied.context_class = _Context
    copied.params = [*command.params, _option(expose_value=False)]
    click.help_option("-h", "--help", help="Show this message and exit.")(copied)
    copied.params = [_reworded_parameter(parameter, reword) for parameter in copied.params]
    if isinstance(copied, click.Group):
        copied.commands = {name: reworded(one, reword) for name, one in copied.commands.items()}
    return copied


def show_error(error: click.ClickException) -> None:
    """Print an error as `error.show()` does, but in the current language."""
    if isinstance(error, click.exceptions.NoArgsIsHelpError):
        error.show()
        return
    message = error.format_message()
    if isinstance(error, click.UsageError):
        message = _translated_error(message)
        if error.ctx is not None:
            command = error.ctx.command_path
            hint = _("Try '{command} {option}' for help.", command=command, option="--help")
            click.echo(f"{error.ctx.get_usage()}\n{hint}\n", err=True)
    click.echo(_("Error: {message}", message=message), err=True)


def _translated_error(message: str) -> str:
    """Match a message to one of click's templates, and move its values into the translation."""
    for error in CLICK_ERRORS:
        forms = (
            [(error, translate(error))]
            if isinstance(error, str)
            else [(error[count - 1], translate_counted(*error, count)) for count in (2, 1)]
        )
        for english, translation in forms:
            if found := re.match(_pattern(english), message, re.DOTALL):
                values = found.groupdict()
                if "message" in values:
                    values["message"] = _translated_error(values["message"])
                rest = message[found.end() + 1 :]  # a suggestion, or the name of an argument
                text = translation.replace("!r}", "}").format(**values)
                return f"{text} {_translated_error(rest)}" if rest else text
    return message


def _pattern(template: str) -> str:
    """Build a regular expression for a template. With an unquoted field, it must reach the end."""
    pattern, end = "", "(?= |$)"
    for literal, name, _spec, conversion in Formatter().parse(template):
        pattern += re.escape(literal)
        if name:
            pattern += f"(?P<{name}>{_QUOTED if conversion else '.+?'})"
            end = end if conversion else "$"
    return pattern + end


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
