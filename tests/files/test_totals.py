"""Margins of cross-tabulations, and the exports that have them."""

import numpy as np
import pytest

from tests.files.helpers import columns, said

STATES = {"state": ["AC", "RO", "PA", "AM"], "a": [12, 30, 7, 51], "b": [5, 14, 22, 9]}
ROWS = "AC,12,5\nRO,30,14\nPA,7,22\nAM,51,9\n"

TABNET = """ Internações por UF e mês
Período:Jan-Mar/2020
"UF";"Jan";"Fev";"Mar";"Total"
"11 Rondônia";1,5;-;3;4,5
"12 Acre";-;2,25;1;3,25
"13 Amazonas";4;1;...;5
"Total";5,5;3,25;4;12,75
 Fonte: Ministério da Saúde - Sistema de Informações Hospitalares do SUS (SIH/SUS)
 Notas:
 Dados preliminares; sujeitos a "revisão".
"""
SIDRA = """\ufeff"Tabela 99 - Área plantada"
"Variável - Área (Hectares)"
"Cód.","Município","Ano x Produto"
"Cód.","Município","2020"
"Cód.","Município","Total","Arroz","Milho"
"4300001","Alfa (RS)","X","X","X"
"4300002","Beta (RS)","90","-","13"
"4300003","Gama (RS)","70","..","35"
"4300004","Delta (RS)","55","8","..."
"Fonte: IBGE - Produção Agrícola Municipal"

"Legenda"
"Símbolo","Significado"
"-","Zero absoluto.
Ex: não há."
"0","Zero de arredondamento."
"""


def test_tabnet(read_text):
    reading = read_text(TABNET.encode("cp1252"))
    assert columns(reading) == {
        "UF": ["11 Rondônia", "12 Acre", "13 Amazonas"],
        "Jan": [1.5, 0, 4],
        "Fev": [0, 2.25, 1],
        "Mar": [3, 1, None],
    }
    assert "TabNet" in said(reading)
    assert sum(note.warns for note in reading.notes) == 2


def test_tabnet_without_its_titles(read_text):
    assert columns(read_text("\n".join(TABNET.splitlines()[2:7])))["Jan"] == [1.5, 0, 4]


def test_overrides(read_text):
    table = columns(read_text(TABNET, totals="keep", dash="missing"))
    assert (table["Jan"], table["Total"]) == ([1.5, None, 4, 5.5], [4.5, 3.25, 5, 12.75])


def test_sidra(read_text):
    assert columns(read_text(SIDRA)) == {
        "Cód.": [4300001, 4300002, 4300003, 4300004],
        "Município": ["Alfa (RS)", "Beta (RS)", "Gama (RS)", "Delta (RS)"],
        "Arroz": [None, 0, None, 8],
        "Milho": [None, 13, 35, None],
    }


@pytest.mark.parametrize(
    "rows",
    [
        ROWS + "Total,100,50\n",
        ROWS + "TOTAL GERAL,25,12\n",
        ROWS + "\nGrand Total,100,50\n",
        ROWS + ",100,50\n",
        "Brasil,100,50\n" + ROWS,
        ROWS + "Total,100,50\nMean,25,12.5\nMax,51,22\n",
        "AC,12,5\nRO,30,14\nSubtotal,42,19\nPA,7,22\nAM,51,9\nTotal East,58,31\nTotal,100,50\n",
    ],
)
def test_rows_that_sum_up(read_text, rows):
    reading = read_text("state,a,b\n" + rows)
    assert columns(reading) == STATES
    assert 'totals="keep"' in said(reading)


@pytest.mark.parametrize(
    "rows",
    [ROWS + "SD,40,3\n", ROWS + "Max,4,3\n", "Total Energies,3,2\n" + ROWS, ROWS + "TO,100,3\n"],
)
def test_rows_that_only_seem_to(read_text, rows):
    assert read_text("state,a,b\n" + rows).frame.height == 5


def test_a_total_under_years_leaves_them_years(read_text):
    reading = read_text("year,a,b\n2019,1,5\n2020,7,2\n2021,2,2\nTotal,10,9\n")
    assert (columns(reading)["year"], reading.labels) == ([2019, 2020, 2021], "year")


def test_regions_among_states_in_an_export(read_text):
    states = np.random.default_rng(0).integers(1000, 9000, (5, 3))
    rows = {"Brasil": states.sum(0), "Norte": states[:2].sum(0), "Sul": states[2:].sum(0)}
    rows |= dict(zip("ABCDE", states, strict=True))
    lines = [f"{name};{a};{b};{c}" for name, (a, b, c) in rows.items()]
    reading = read_text("\n".join(["UF;a;b;c", *lines, "Fonte: IBGE - Censo"]))
    assert columns(reading)["UF"] == list("ABCDE")


def test_a_variable_that_is_a_sum_stays(read_text):
    content = "a,b,total\n1.5,2,3.5\n4,1.25,5.25\n2,2,4\n7,1,8\n"
    assert 'totals="drop"' in said(read_text(content))
    assert read_text(content).frame.columns == ["a", "b", "total"]
    assert read_text(content, totals="drop").frame.columns == ["a", "b"]


def test_the_margin_of_labelled_counts_goes(read_text):
    assert (
        columns(read_text("state,Total,a,b\nAC,17,12,5\nRO,44,30,14\nPA,29,7,22\nAM,60,51,9\n"))
        == STATES
    )


def test_a_total_of_something_else_stays(read_text):
    reading = read_text("state,a,b,total\nAC,12,5,90\nRO,30,14,70\nPA,7,22,85\n")
    assert (reading.frame.width, reading.notes) == (4, ())


def test_a_sum_with_no_label_needs_many_digits(read_text):
    rows = np.random.default_rng(0).integers(1000, 9000, (5, 3))
    content = "a,b,c\n" + "".join(f"{a},{b},{c}\n" for a, b, c in [*rows, rows.sum(axis=0)])
    assert read_text(content).frame.height == 5
    assert read_text("a,b\n1,2\n3,5\n6,1\n2,2\n12,10\n").frame.height == 5
