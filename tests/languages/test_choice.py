"""Which language is used, and how it writes numbers."""

import ctypes
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from types import SimpleNamespace

import pytest

import eixo
from eixo.messages import Option, _, command_line, current_language, ngettext, number
from eixo.messages.languages import LOCALE_VARIABLES
from eixo.solvers.threads import in_parallel


@pytest.fixture
def no_locale(monkeypatch):
    for name in LOCALE_VARIABLES:
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({"LANG": "pt_BR.UTF-8"}, "pt-BR"),
        ({"LANG": "pt_PT@euro"}, "pt-BR"),
        ({"LANG": "C.UTF-8"}, "en"),
        ({"LANG": "es_AR.UTF-8"}, "en"),
        ({"LANG": "pt_BR", "LC_MESSAGES": "en_US"}, "en"),
        ({"LC_MESSAGES": "en_US", "LC_ALL": "pt_BR"}, "pt-BR"),
        ({"LC_ALL": "pt_BR", "LANGUAGE": "de"}, "en"),
        ({"LANGUAGE": "", "LANG": "pt_BR"}, "pt-BR"),
        ({"LANGUAGE": "fr:pt:en"}, "pt-BR"),
        ({"LANGUAGE": "en_GB:pt_BR"}, "en"),
    ],
)
@pytest.mark.usefixtures("no_locale")
def test_the_locale_decides_by_default(monkeypatch, environment, expected):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert current_language() == expected


@pytest.mark.parametrize(("identifier", "expected"), [(0x416, "pt-BR"), (0x409, "en"), (1, "en")])
@pytest.mark.usefixtures("no_locale")
def test_windows_is_asked_for_the_users_language(monkeypatch, identifier, expected):
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: identifier)
    with monkeypatch.context() as windows:
        windows.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
        windows.setattr(sys, "platform", "win32")
        found = current_language()
    assert found == expected


@pytest.mark.parametrize("spelling", ["pt", "pt-BR", "pt_BR", "PT-br"])
def test_a_block_chooses_and_gives_the_language_back(spelling):
    with eixo.language(spelling):
        with eixo.language(None):
            assert current_language() == "pt-BR"
        with eixo.language("EN"):
            assert current_language() == "en"
        assert current_language() == "pt-BR"
    assert current_language() == "en"


def test_another_language_is_refused():
    expected = r"There is no language 'fr'\. The choices are 'en' and 'pt-BR'\."
    with pytest.raises(eixo.EixoError, match=expected), eixo.language("fr"):
        pass
    with pytest.raises(ValueError, match=expected):
        eixo.set_language("fr")


def test_the_programs_language_reaches_every_thread_and_yields_to_a_block():
    eixo.set_language("pt")
    try:
        with ThreadPoolExecutor(1) as pool, eixo.language("en"):
            assert (pool.submit(current_language).result(), current_language()) == ("pt-BR", "en")
    finally:
        eixo.set_language(None)
    assert current_language() == "en"


def test_two_threads_write_in_two_languages_at_once():
    both_inside = Barrier(2, timeout=30)

    def write(lang):
        with eixo.language(lang):
            both_inside.wait()
            text = _("Eigenvalue")
            both_inside.wait()
        return text

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(write, ["en", "pt-BR"])) == ["Eigenvalue", "Autovalor"]


def test_workers_write_as_their_caller_does():
    def work(_tasks):
        return _("Analyse fewer variables, with {option}.", option=Option("columns"))

    with eixo.language("pt-BR"), command_line():
        assert set(in_parallel(work, range(64))) == {"Analise menos variáveis, com --columns."}


@pytest.mark.parametrize(
    ("value", "spec", "expected"),
    [
        (1234567.891, ",.2f", "1.234.567,89"),
        (-0.5, "", "-0,5"),
        (0.938, ".1%", "93,8%"),
        (1.5e-7, ".2e", "1,50e-07"),
        (2027, "", "2027"),
        (39.2, "#.2g", "39"),
    ],
)
def test_numbers_take_a_decimal_comma(value, spec, expected):
    with eixo.language("pt-BR"):
        assert number(value, spec) == expected


@pytest.mark.parametrize(
    ("values", "english", "portuguese"),
    [
        ([1, 2.5, 3], "1, 2.5 and 3", "1; 2,5 e 3"),
        ([1, 2, 3], "1, 2 and 3", "1, 2 e 3"),
        (["a.1", "b", "c"], "a.1, b and c", "a.1, b e c"),
        (
            range(1010),
            "0, 1, 2, 3, 4, 5, 6, 7 and 1,002 more",
            "0, 1, 2, 3, 4, 5, 6, 7 e mais 1.002",
        ),
    ],
)
def test_lists_show_where_each_number_ends(values, english, portuguese):
    assert _("{values}", values=values) == english
    with eixo.language("pt-BR"):
        assert _("{values}", values=values) == portuguese


def test_zero_takes_the_plural():
    with eixo.language("pt-BR"):
        counts = [ngettext("{count:,} variable", "{count:,} variables", n) for n in (0, 1, 1000)]
    assert counts == ["0 variáveis", "1 variável", "1.000 variáveis"]


def test_an_option_keeps_the_point_that_must_be_typed():
    with eixo.language("pt-BR"):
        assert _("{option}", option=Option("level", 0.95)) == "level=0.95"
