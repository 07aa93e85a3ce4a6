"""The catalogue against the source. `make translations` lists and prepares what fails here."""

import ast
import errno
import os
import re
import sys
from pathlib import Path
from string import Formatter

import click
import pytest

from eixo.cli.language import CLICK_ERRORS
from eixo.messages.catalogue import catalogue_path
from tools.translations import (
    OF_THE_SYSTEM,
    calls,
    entries,
    forms_of,
    is_translated,
    refresh,
    templates,
)

PATH = catalogue_path("pt-BR")
CATALOGUE = entries(PATH)


def placeholders(text):
    """Each as its name, format spec and conversion."""
    return {tuple(field) for _text, *field in Formatter().parse(text) if field[0] is not None}


def pairs():
    for entry in filter(is_translated, CATALOGUE):
        yield from zip(forms_of(entry.id), forms_of(entry.string), strict=True)


def test_every_template_is_translated_and_no_translation_is_left_over():
    wanted = templates()
    translated = {entry.id for entry in CATALOGUE if is_translated(entry)}
    assert {template: wanted[template] for template in wanted.keys() - translated} == {}
    assert [entry.id for entry in CATALOGUE] == sorted(wanted, key=forms_of)


def test_no_entry_is_fuzzy_obsolete_or_tied_to_a_line():
    assert re.findall(r"^#(?:[~:]|,.*fuzzy).*", PATH.read_text(encoding="utf-8"), re.M) == []


def test_no_template_has_two_entries():
    """Babel would keep one of them in silence."""
    assert PATH.read_text(encoding="utf-8").count("\nmsgid ") == 1 + len(CATALOGUE)


def test_every_template_is_a_literal():
    assert [place for template, place in calls() if template is None] == []


def test_both_languages_have_the_same_placeholders():
    assert [pair for pair in pairs() if placeholders(pair[0]) != placeholders(pair[1])] == []


def test_both_languages_name_the_same_flags():
    flags = re.compile(r"--[a-z][a-z-]*").findall
    assert [pair for pair in pairs() if flags(pair[0]) != flags(pair[1])] == []


def test_the_messages_listed_for_click_are_those_it_has():
    sources = (ast.parse(path.read_bytes()) for path in Path(click.__file__).parent.glob("*.py"))
    texts = {n.value for tree in sources for n in ast.walk(tree) if isinstance(n, ast.Constant)}
    assert {form for template in CLICK_ERRORS for form in forms_of(template)} - texts == set()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows words some reasons differently")
def test_the_reasons_listed_for_the_system_are_those_it_gives():
    reasons = set(map(os.strerror, errno.errorcode))
    assert set(OF_THE_SYSTEM) - reasons == set()


def test_a_template_that_is_not_a_literal_is_found(tmp_path):
    (tmp_path / "module.py").write_text(
        '_("a" "b")\nnote(f"{a}")\n_(text)\nngettext("one", "many", 2)\ncounted_note("one", b, 2)\n'
    )
    found = [template for template, _place in calls(tmp_path)]
    assert found == ["ab", None, None, ("one", "many"), None]


def test_a_refresh_adds_drops_and_marks_what_was_reworded(tmp_path):
    path = tmp_path / "pt_BR.po"
    path.write_text(
        PATH.read_text(encoding="utf-8").partition("\n\n")[0]
        + '\n\nmsgid "Row"\nmsgstr "Linha"\n\nmsgid "Gone"\nmsgstr "Foi-se"\n\n'
        'msgid "Keep it all."\nmsgstr "Retenha."\n\n'
        'msgid "one"\nmsgid_plural "two"\nmsgstr[0] "um"\nmsgstr[1] "dois"\n'
    )
    for _again in range(2):
        refresh(path, ["Row", "Keep it all!", ("A cell", "Cells"), ("one", "many")])
        assert [(entry.id, entry.string, entry.fuzzy) for entry in entries(path)] == [
            (("A cell", "Cells"), ("", ""), False),
            ("Keep it all!", "Retenha.", True),
            ("Row", "Linha", False),
            (("one", "many"), ("um", "dois"), True),
        ]
