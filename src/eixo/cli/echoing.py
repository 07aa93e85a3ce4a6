"""The command as it was typed, for the report to say how it was made."""

import shlex

import click
from click.core import ParameterSource

from eixo.api.calls import portable
from eixo.messages import current_language
from eixo.messages.languages import ENGLISH

PATHS = ("file", "annotations", "report", "out", "save", "scores", "augment")
PRIVATE = ("scheduler",)  # an address on the author's network changes no number


def typed_command(context: click.Context) -> str:
    words = ["eixo", str(context.info_name)]
    for parameter in context.command.params:
        name = str(parameter.name)
        typed = context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        if not typed or name not in context.params or name in PRIVATE:
            continue
        value = portable(context.params[name]) if name in PATHS else context.params[name]
        if isinstance(parameter, click.Argument):
            words.append(str(value))
        elif isinstance(value, bool):
            words.append((parameter.opts if value else parameter.secondary_opts)[0])
        else:
            for one in value if isinstance(value, tuple) else [value]:
                words += [parameter.opts[0], str(one)]
    if current_language() != ENGLISH:
        words += ["--lang", current_language()]
    return shlex.join(words)
