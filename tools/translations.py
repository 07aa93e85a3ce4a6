"""Bring the catalogue in line with the source, and list what is left to translate.

Babel reads, merges and writes the catalogue. This module finds the templates, because
`pybabel extract` does not see the help of a built command, and can skip a call without an error.
"""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po

import eixo
from eixo.cli.language import CLICK_ERRORS, reworded
from eixo.cli.main import main as command
from eixo.messages.catalogue import catalogue_path
from eixo.messages.languages import PORTUGUESE

Template = str | tuple[str, str]  # a text, or its singular and plural

PACKAGE = Path(eixo.__file__).parent
WORD = re.compile("[A-Za-z]{3}")  # "K" and "0|1" in the help need no translation
FORMS_TAKEN = {"_": 1, "note": 1, "ngettext": 2, "counted_note": 2}
# A note keeps its template, and passes it on when it is shown.
PASSES_TEMPLATES_ON = PACKAGE / "messages" / "notes.py"
# The usual reasons why a file cannot be opened.
OF_THE_SYSTEM = (
    "File name too long",
    "Is a directory",
    "No space left on device",
    "No such file or directory",
    "Not a directory",
    "Permission denied",
    "Read-only file system",
)


def templates() -> dict[Template, str]:
    """Map each template to one place where it is used."""
    of_help: list[str] = []
    reworded(command, lambda text: of_help.append(text) or text)
    return {
        **dict.fromkeys(CLICK_ERRORS, "click"),
        **dict.fromkeys(OF_THE_SYSTEM, "the operating system"),
        **dict.fromkeys(filter(WORD.search, of_help), "the help"),
        **{template: place for template, place in calls() if template},
    }


def calls(folder: Path = PACKAGE) -> Iterator[tuple[Template | None, str]]:
    """Yield the template and place of each call. The template is None if it is not a literal."""
    for path in sorted(set(folder.rglob("*.py")) - {PASSES_TEMPLATES_ON}):
        for node in ast.walk(ast.parse(path.read_bytes())):
            name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
            if taken := FORMS_TAKEN.get(name):
                forms = tuple(a.value for a in node.args[:taken] if isinstance(a, ast.Constant))
                template = forms[0] if len(forms) == 1 else forms
                yield template if len(forms) == taken else None, f"{path}:{node.lineno}"


def forms_of(text: str | Iterable[str]) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text)


def entries(path: Path) -> list[Message]:
    return [message for message in read_po(BytesIO(path.read_bytes())) if message.id]


def is_translated(message: Message) -> bool:
    return all(forms_of(message.string)) and not message.fuzzy


def refresh(path: Path, wanted: Iterable[Template]) -> None:
    """Add new templates and drop unused ones. One that is like an old one is marked fuzzy.

    The file is sorted and has no dates or line numbers, so it changes only when a text does.
    """
    catalogue, source = read_po(BytesIO(path.read_bytes())), Catalog()
    for template in sorted(wanted, key=forms_of):
        old = catalogue.get(template)  # Babel compares the singular only
        source.add(template, flags=["fuzzy"] if old and old.id != template else [])
    catalogue.update(source)
    for message in catalogue:
        message.flags &= {"fuzzy"}
    body = BytesIO()
    write_po(body, catalogue, 100, omit_header=True, ignore_obsolete=True)
    header = path.read_text(encoding="utf-8").partition("\n\n")[0]
    text = body.getvalue().decode().replace("\b", r"\b")  # click's mark for a fixed paragraph
    path.write_text(f"{header}\n\n{text.rstrip()}\n", encoding="utf-8", newline="\n")


def main() -> int:
    path, places = catalogue_path(PORTUGUESE), templates()
    refresh(path, places)
    left = [message for message in entries(path) if not is_translated(message)]
    for message in left:
        print(f"{places[message.id]}{' (fuzzy)' * message.fuzzy}\n    {forms_of(message.id)[0]}")
    print(f"{len(left)} of {len(places)} messages are left to translate in {path}.")
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
