"""The catalogue against the source. `make translations` lists and prepares what fails here."""

import ast
import errno
import os
import re
import sys
from pathlib import Path
from string import Formatter

import click
import polib
import pytest

from eixo.messages.catalogue import catalogue_path
from tools.templates import OF_CLICK, OF_THE_SYSTEM, Template, calls, templates
from tools.translations import refresh, template_of

CATALOGUE = polib.pofile(str(catalogue_path("pt-BR")))


def placeholders(text):
    """Each as its name, format spec and conversion."""
    return {tuple(field) for _text, *field in Formatter().parse(text) if field[0] is not None}


def pairs():
    for entry in CATALOGUE.translated_entries():
        portuguese = entry.msgstr_plural.values() or [entry.msgstr]
        yield from zip(filter(None, template_of(entry)), portuguese, strict=True)


def test_every_template_is_translated_and_no_translation_is_left_over():
    wanted = templates()
    translated = set(map(template_of, CATALOGUE.translated_entries()))
    assert {template: wanted[template] for template in wanted.keys() - translated} == {}
    assert sorted(map(template_of, CATALOGUE)) == sorted(wanted)


def test_no_entry_is_fuzzy_obsolete_or_tied_to_a_line():
    odd = [entry.msgid for entry in CATALOGUE if entry.fuzzy or entry.obsolete or entry.occurrences]
    assert odd == []


def test_every_template_is_a_literal():
    assert [call.place for call in calls() if call.template is None] == []


def test_both_languages_have_the_same_placeholders():
    assert [pair for pair in pairs() if placeholders(pair[0]) != placeholders(pair[1])] == []


def test_both_languages_name_the_same_flags():
    flags = re.compile(r"--[a-z][a-z-]*").findall
    assert [pair for pair in pairs() if flags(pair[0]) != flags(pair[1])] == []


def test_the_messages_listed_for_click_are_those_it_has():
    sources = (ast.parse(path.read_bytes()) for path in Path(click.__file__).parent.glob("*.py"))
    texts = {n.value for tree in sources for n in ast.walk(tree) if isinstance(n, ast.Constant)}
    assert {form for template in OF_CLICK for form in template if form} - texts == set()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows words some reasons differently")
def test_the_reasons_listed_for_the_system_are_those_it_gives():
    reasons = set(map(os.strerror, errno.errorcode))
    assert {template.singular for template in OF_THE_SYSTEM} - reasons == set()


def test_a_template_that_is_not_a_literal_is_found(tmp_path):
    (tmp_path / "module.py").write_text(
        '_("a" "b")\nnote(f"{a}")\n_(text)\nngettext("one", "many", 2)\ncounted_note("one", b, 2)\n'
    )
    found = [call.template for call in calls(tmp_path)]
    assert found == [Template("ab"), None, None, Template("one", "many"), None]


def test_a_refresh_adds_drops_and_marks_what_was_reworded():
    catalogue = polib.POFile()
    for english, portuguese in [("Row", "Linha"), ("Gone", "Foi-se"), ("Keep it all.", "Retenha.")]:
        catalogue.append(polib.POEntry(msgid=english, msgstr=portuguese))
    refresh(catalogue, [Template("Row"), Template("Keep it all!"), Template("A cell", "Cells")])
    assert [
        (entry.msgid, entry.msgstr, entry.msgstr_plural, entry.fuzzy) for entry in catalogue
    ] == [
        ("A cell", "", {0: "", 1: ""}, False),
        ("Keep it all!", "Retenha.", {}, True),
        ("Row", "Linha", {}, False),
    ]
