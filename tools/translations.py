"""Bring the catalogue in line with the source, and list what is left to translate.

A reworded template keeps its old translation, marked fuzzy. It is not used until the mark is gone.
"""

import sys
from collections.abc import Iterable
from difflib import get_close_matches

import polib

from eixo.messages.catalogue import catalogue_path
from eixo.messages.languages import PORTUGUESE
from tools.templates import Template, templates

LIKENESS = 0.8


def template_of(entry: polib.POEntry) -> Template:
    return Template(entry.msgid, entry.msgid_plural)


def refresh(catalogue: polib.POFile, wanted: Iterable[Template]) -> None:
    """Sorted and with no places in it, so that it changes only when a text does."""
    known = {template_of(entry): entry for entry in catalogue if not entry.obsolete}
    wanted = sorted(wanted)
    unused = [known[template] for template in known.keys() - wanted]
    catalogue[:] = [known.get(template) or _new_entry(template, unused) for template in wanted]


def _new_entry(template: Template, unused: list[polib.POEntry]) -> polib.POEntry:
    entry = polib.POEntry(msgid=template.singular, msgid_plural=template.plural)
    entry.msgstr_plural = {0: "", 1: ""} if template.plural else {}
    alike = {
        old.msgid: old
        for old in unused
        if old.translated() and bool(old.msgid_plural) == bool(template.plural)
    }
    for before in get_close_matches(template.singular, alike, n=1, cutoff=LIKENESS):
        entry.msgstr, entry.msgstr_plural = alike[before].msgstr, alike[before].msgstr_plural.copy()
        entry.previous_msgid, entry.flags = before, ["fuzzy"]
    return entry


def main() -> int:
    path, places = catalogue_path(PORTUGUESE), templates()
    catalogue = polib.pofile(str(path), wrapwidth=100)
    refresh(catalogue, places)
    catalogue.save(newline="\n")
    left = [entry for entry in catalogue if not entry.translated()]
    for entry in left:
        print(f"{places[template_of(entry)]}{' (fuzzy)' * entry.fuzzy}\n    {entry.msgid}")
    print(f"{len(left)} of {len(catalogue)} messages are left to translate in {path}.")
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
