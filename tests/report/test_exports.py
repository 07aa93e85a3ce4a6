"""The workbook and the CSV files, read back by other libraries."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from python_calamine import CalamineWorkbook

import eixo
from eixo.document.sheet import Sheet
from eixo.report import workbook
from tests.report.tables import AWKWARD, awkward, by_numpy, towns


def sheets_of(folder):
    book = CalamineWorkbook.from_path(folder / "tables.xlsx")
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def test_the_workbook_has_every_table_with_labels_as_text(tmp_path):
    eixo.pca(awkward()).export(tmp_path, "none")
    sheets = sheets_of(tmp_path)
    assert set(sheets) == {"contents", *(path.stem for path in tmp_path.glob("*.csv"))}
    _header, *scores = sheets["scores"]
    assert [line[0] for line in scores] == list(awkward().index)
    assert_allclose([line[1:] for line in scores], by_numpy(awkward())[2], atol=1e-12)
    assert sheets["dispersion"][0][1:] == AWKWARD
    assert {type(line[-1]) for line in sheets["outliers"][1:]} == {bool}
    with zipfile.ZipFile(tmp_path / "tables.xlsx") as parts:
        assert not any(b"<f>" in parts.read(name) for name in parts.namelist())
    assert (tmp_path / "report.html").exists()


def test_labels_stay_text_in_the_terminal(tmp_path, eixo_command):
    awkward().rename_axis("name").to_csv(tmp_path / "t.csv")
    printed = eixo_command("analyze", tmp_path / "t.csv").stdout
    assert all(f"\n{name} " in printed for name in AWKWARD)


def test_csv_for_a_brazilian_excel(tmp_path, eixo_command):
    table = towns().rename(index={"town 2": "a;b", "town 3": "=1+1"})
    table.rename_axis("town").to_csv(tmp_path / "t.csv")
    options = "--out", tmp_path / "out", "--figures", "none", "--csv", "excel-br"
    eixo_command("analyze", tmp_path / "t.csv", *options)
    written = tmp_path / "out" / "scores.csv"
    assert written.read_bytes().startswith("\ufefftown;PC1;PC2;PC3;PC4;PC5\r\nVitória;".encode())
    scores = pd.read_csv(written, sep=";", decimal=",", index_col=0)
    assert list(scores.index[2:4]) == ["a;b", "'=1+1"]
    assert_allclose(scores, by_numpy(table)[2], atol=1e-12)


@pytest.mark.parametrize(
    "large",
    [
        Sheet("large", ["row"], [np.zeros(1_048_576)]),
        Sheet("large", range(16_385), np.zeros((16_385, 1))),
        Sheet("large", ["row"], [["x" * 32_768]]),
    ],
)
def test_a_table_past_excels_limits_is_named_and_never_cut(large, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "CELL_BUDGET", 10**9)
    book = workbook.Workbook()
    book.add(large)
    book.add(Sheet("small", ["row", "x"], [["a", "b", "c"], np.array([np.nan, np.inf, -1.5])]))
    (tmp_path / "large.csv").touch()
    book.write(tmp_path / "tables.xlsx")
    sheets = sheets_of(tmp_path)
    assert list(sheets) == ["contents", "small"]
    assert sheets["contents"][-1] == ["large", "Too large for the workbook: see large.csv."]
    assert sheets["small"][1:] == [["a", ""], ["b", "inf"], ["c", -1.5]]


def test_an_edited_workbook_is_not_replaced(tmp_path):
    result = eixo.pca(towns(12))
    result.export(tmp_path, "none", lang="pt-BR")
    assert '<html lang="pt-BR"' in (tmp_path / "report.html").read_text(encoding="utf-8")
    (tmp_path / "tables.xlsx").write_bytes(b"edited")
    with pytest.raises(eixo.EixoError, match="edited since"):
        result.export(tmp_path, "none")
    assert (tmp_path / "tables.xlsx").read_bytes() == b"edited"


@pytest.mark.parametrize("option", ["--color=Aluno", "--csv=excel-br", "--figures=svg"])
def test_an_option_for_files_needs_somewhere_to_write(option, eixo_command):
    assert "--out" in eixo_command("analyze", "--example", "students", option, status=2).stderr
