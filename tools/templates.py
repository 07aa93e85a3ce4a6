"""Find every template that needs a translation: in the source, in the help, and in libraries."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import eixo
from eixo.cli.language import reworded
from eixo.cli.main import main

PACKAGE = Path(eixo.__file__).parent
WORD = re.compile("[A-Za-z]{3}")  # which "K" and "0|1" in the help are not
FORMS_TAKEN = {"_": 1, "note": 1, "ngettext": 2, "counted_note": 2}
# A note keeps its template, and passes it on when it is shown.
PASSES_TEMPLATES_ON = PACKAGE / "messages" / "notes.py"


class Template(NamedTuple):
    singular: str
    plural: str = ""


class Call(NamedTuple):
    place: str
    template: Template | None  # None where it is not a literal


# Those of click's messages that a user of eixo can meet.
OF_CLICK = (
    Template("Aborted!"),
    Template("Commands"),
    Template("Options"),
    Template("Usage:"),
    Template("Error: {message}"),
    Template("Try '{command} {option}' for help."),
    Template("Show this message and exit."),
    Template("Missing argument"),
    Template("Missing command."),
    Template("No such command {name!r}."),
    Template("No such option {name!r}."),
    Template("Did you mean {possibility}?", "(Did you mean one of: {possibilities}?)"),
    Template("Got unexpected extra argument ({args})", "Got unexpected extra arguments ({args})"),
    Template("Option {name!r} does not take a value."),
    Template(
        "Option {name!r} requires an argument.", "Option {name!r} requires {nargs} arguments."
    ),
    Template("Invalid value for {param_hint}: {message}"),
    Template("{value!r} is not {choice}.", "{value!r} is not one of {choices}."),
    Template("{value!r} is not a valid {number_type}."),
    Template("{value} is not in the range {range}."),
)
# The usual reasons why a file cannot be opened.
OF_THE_SYSTEM = (
    Template("File name too long"),
    Template("Is a directory"),
    Template("No space left on device"),
    Template("No such file or directory"),
    Template("Not a directory"),
    Template("Permission denied"),
    Template("Read-only file system"),
)


def templates() -> dict[Template, str]:
    """Each template, and one place where it is used."""
    return {
        **dict.fromkeys(OF_CLICK, "click"),
        **dict.fromkeys(OF_THE_SYSTEM, "the operating system"),
        **dict.fromkeys(_of_help(), "the help"),
        **{call.template: call.place for call in calls() if call.template},
    }


def calls(folder: Path = PACKAGE) -> Iterator[Call]:
    for path in sorted(folder.rglob("*.py")):
        if path != PASSES_TEMPLATES_ON:
            yield from _in_python(path)


def _in_python(path: Path) -> Iterator[Call]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Call) and (taken := FORMS_TAKEN.get(getattr(node.func, "id", ""))):
            forms = [form.value for form in node.args[:taken] if isinstance(form, ast.Constant)]
            yield Call(f"{path}:{node.lineno}", Template(*forms) if len(forms) == taken else None)


def _of_help() -> list[Template]:
    found = []

    def collect(text: str) -> str:
        found.append(Template(text))
        return text

    reworded(main, collect)
    return [template for template in found if WORD.search(template.singular)]
