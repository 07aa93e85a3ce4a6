"""What a Brazilian user sees, from end to end."""

import json
import os
import re
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import click
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import eixo

STUDENTS = ("analyze", "--example", "students")
IRIS = Path(__file__).parents[1] / "data" / "reference" / "iris" / "data.csv"


def flowing(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    "arguments",
    [
        ("--lang", "pt-BR", *STUDENTS),
        (*STUDENTS, "--lang=pt"),
        ("--lang", "en", *STUDENTS, "--lang", "PT_br"),
    ],
)
def test_the_summary(eixo_command, arguments):
    summary = flowing(eixo_command(*arguments).stdout)
    assert summary.startswith("Análise de componentes principais de students.csv 10 linhas e 3 var")
    assert "Autovalor Desvio padrão Variância Acumulada" in summary
    assert "93,79% 93,79%" in summary
    assert "A coluna 'Aluno' dá nome às linhas; --labels escolhe outra." in summary
    assert "Cargas (autovetores)" in summary


def test_lang_overrides_the_locale(eixo_command):
    brazil = {"LANGUAGE": "pt_BR"}
    assert "Variância explicada" in eixo_command(*STUDENTS, env=brazil).stdout
    assert "Variance explained" in eixo_command(*STUDENTS, "--lang", "en", env=brazil).stdout


def test_the_longest_summary_fits_80_columns_with_nothing_cut(eixo_command):
    summary = eixo_command(
        *("analyze", IRIS, "--lang", "pt-BR", "-k", 2, "--retention", "--describe", "--adequacy"),
        *("--bootstrap", 50, "--permutations", 19, "--target", "Species", "--folds", 3),
        *("--outliers", "--level", "0,95", "--rotate", "promax"),
    ).stdout
    assert max(map(len, summary.splitlines())) <= 80
    assert "…" not in summary
    assert "Seus limites de 95,0% são" in flowing(summary)


def test_json_and_csv_do_not_change(eixo_command, tmp_path):
    found = {}
    for lang in ("en", "pt-BR"):
        out = ("--out", tmp_path / lang, "--figures", "none")
        found[lang] = json.loads(eixo_command(*STUDENTS, "--json", *out, "--lang", lang).stdout)
    assert found["pt-BR"].keys() == found["en"].keys()
    assert found["pt-BR"]["eigenvalues"] == found["en"]["eigenvalues"]
    assert "A coluna 'Aluno' dá nome às linhas; --labels escolhe outra." in found["pt-BR"]["notes"]
    for name in ("scores.csv", "loadings.csv", "variance.csv"):
        assert (tmp_path / "pt-BR" / name).read_bytes() == (tmp_path / "en" / name).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("--lang", "pt-BR", "--help"), "Comandos: analyze Analisa uma tabela e mostra um resumo."),
        (("-h", "--lang", "pt-BR"), "Uso: eixo [OPÇÕES] COMANDO [ARGUMENTOS]..."),
        (("analyze", "--lang", "pt", "-h"), "--exclude NOMES Deixa estas colunas de fora."),
        (("--lang", "pt", "project", "-h"), "Uso: eixo project [OPÇÕES] MODELO ARQUIVO"),
        (("project", "-h", "--lang", "pt"), "-h, --help Mostra esta mensagem e sai."),
    ],
)
def test_the_help(eixo_command, arguments, expected):
    assert expected in flowing(eixo_command(*arguments).stdout)


@pytest.mark.parametrize(
    ("arguments", "status", "expected"),
    [
        (("analyze", "nada.csv"), 1, "O arquivo 'nada.csv' não existe. Verifique o nome."),
        (("analise",), 2, "Não existe o comando 'analise'. Você quis dizer 'analyze'?"),
        (("analyze", "--qq. zz"), 2, "Não existe a opção '--qq. zz'."),
        (
            ("analyze", "--dash", "it's {x}"),
            2,
            "Valor inválido para '--dash': \"it's {x}\" não está entre as opções "
            "'zero', 'missing'.",
        ),
        (
            ("analyze", "--folds", "1"),
            2,
            "Valor inválido para '--folds': 1 está fora do intervalo x>=2.",
        ),
        (("project",), 2, "Falta o argumento 'MODELO'."),
        (("analyze", "--out"), 2, "A opção '--out' exige um argumento."),
        (
            ("analyze", "--folds", "x"),
            2,
            "Valor inválido para '--folds': 'x' não é um número inteiro válido.",
        ),
    ],
)
def test_an_error_of_the_command(eixo_command, arguments, status, expected):
    outcome = eixo_command("--lang", "pt-BR", *arguments, status=status)
    assert outcome.stderr.endswith(f"Erro: {expected}\n")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows words this reason differently")
def test_the_systems_reason():
    with (
        eixo.language("pt-BR"),
        pytest.raises(eixo.EixoError, match="parte do caminho não é uma pasta"),
    ):
        eixo.read(IRIS / "dados.csv")


def test_another_language_is_refused(eixo_command):
    outcome = eixo_command(*STUDENTS, "--lang", "fr", status=2)
    assert "There is no language 'fr'. The choices are 'en' and 'pt-BR'." in outcome.stderr


def test_click_is_left_as_it_was_for_other_commands(eixo_command):
    eixo_command("--lang", "pt-BR", "--help")
    other = click.Command("other")
    with eixo.language("pt-BR"):
        assert other.get_help(click.Context(other, info_name="other")).startswith("Usage: other")


def test_nothing_is_translated_at_import():
    """Or a Brazilian machine would show it in Portuguese whatever --lang says."""
    program = (
        "import gettext, sys, eixo.cli.main, eixo.api.plotting;"
        "print('babel' in sys.modules, gettext.textdomain())"
    )
    brazil = os.environ | {"LANGUAGE": "pt_BR"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=brazil, text=True)
    assert printed.split() == ["False", "messages"]


def test_a_time_zone_that_names_a_folder_does_no_harm():
    program = (
        "import os, eixo; eixo.set_language('pt');"
        "print(eixo.messages._('Eigenvalue'), os.environ['TZ'])"
    )
    zone = os.environ | {"TZ": "Brazil"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=zone, text=True)
    assert printed.split() == ["Autovalor", "Brazil"]


def test_an_error_in_python():
    expected = r"^n_components=9 pede mais do que existe: a tabela tem apenas 3 componentes\."
    with eixo.language("pt-BR"), pytest.raises(eixo.EixoError, match=expected):
        eixo.pca(eixo.example("students"), 9)


def test_one_result_gives_its_notes_in_either_language():
    table = pd.DataFrame({"a": [1.0, 2, 4, 8], "b": [3.0, 1, 4, 1], "c": 5.0})
    constant = "A coluna 'c' é constante e não pode ser padronizada, por isso fica de fora"
    with eixo.language("pt-BR"):
        with pytest.warns(eixo.EixoWarning, match=constant):
            result = eixo.pca(table)
        assert str(result.notes[0]) == f"{constant}; scale=False a mantém."
    assert str(result.notes[0]).startswith("The column 'c' is constant")


def texts_when_saved(ax):
    ax.figure.savefig(BytesIO())
    pyplot.close(ax.figure)
    return {text.get_text() for text in ax.figure.findobj(pyplot.Text)}


def test_a_figure_keeps_the_language_it_was_made_in():
    result = eixo.pca(eixo.example("students"))
    with eixo.language("pt-BR"):
        scree, circle = result.plot.scree(), result.plot.circle()
    english = result.plot.circle()
    assert {"Autovalor", "Análise paralela", "1\n93,8%"} <= texts_when_saved(scree)
    assert {"PC1 (93,8%)", "−0,5", "1,0"} <= texts_when_saved(circle)
    with eixo.language("pt-BR"):
        assert {"PC1 (93.8%)", "−0.5", "1.0"} <= texts_when_saved(english)


def test_so_does_the_count_of_names_that_find_no_room():
    names = [f"um nome bastante comprido {number}" for number in range(60)]
    result = eixo.pca(np.random.default_rng(0).normal(size=(60, 3)), labels=names)
    with eixo.language("pt-BR"):
        ax = result.plot.scores(labels=True, ax=pyplot.figure(figsize=(3, 2)).add_subplot())
    assert any(re.fullmatch(r"Sem espaço para \d+ nomes", text) for text in texts_when_saved(ax))
