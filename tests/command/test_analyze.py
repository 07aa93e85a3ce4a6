"""`eixo analyze`."""

import csv
import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.oracles import by_svd, correlated
from tests.references import DATA, source

STUDENTS = eixo.example("students")


def test_the_summary(eixo_command):
    printed = eixo_command("analyze", "--example", "students")
    for expected in ("10 rows and 3 variables", "'Aluno' labels the rows; --labels", "93.79%"):
        assert expected in printed.stdout
    assert printed.stderr == ""


def test_400_variables_with_long_names_fit_80_columns(eixo_command, tmp_path):
    table = pd.DataFrame(correlated(60, 400)).add_prefix(
        "a name as long as a survey's question " * 2
    )
    table.to_csv(tmp_path / "wide.csv", index=False)
    lines = eixo_command("analyze", tmp_path / "wide.csv").stdout.splitlines()
    assert max(map(len, lines)) <= 80
    gasoline = eixo_command("analyze", DATA / "reference/gasoline/data.csv").stdout.splitlines()
    assert len(gasoline) < 120


def test_json(eixo_command):
    options = ["--no-scale", "--columns", "Frequencia,Estudo_horas", "--ddof", "0", "-k", "90%"]
    facts = json.loads(eixo_command("analyze", STUDENTS, "--json", *options).stdout)
    expected = source("notas_cov", "princomp")["eigenvalues"]
    assert (facts["n_rows"], facts["variables"]) == (10, ["Frequencia", "Estudo_horas"])
    assert_allclose(facts["eigenvalues"], expected[:1])
    assert_allclose(facts["variance"]["eigenvalue"], expected)
    assert_allclose(facts["loadings"], [[0.646175], [0.763189]], atol=5e-7)


def test_a_name_may_hold_a_comma(eixo_command, tmp_path):
    pd.DataFrame(correlated(9, 4), columns=["a, b", "c", "d", "e"]).to_csv(
        tmp_path / "t.csv", index=False
    )
    printed = eixo_command("analyze", tmp_path / "t.csv", "--json", "--exclude", "a, b,d")
    assert json.loads(printed.stdout)["variables"] == ["c", "e"]


def tables_into(eixo_command, path, folder, *options, status=0):
    return eixo_command(
        "analyze", path, "--out", folder, "--figures", "none", *options, status=status
    )


def test_out_writes_the_tables_in_full_precision(eixo_command, tmp_path):
    tables_into(eixo_command, STUDENTS, tmp_path / "new" / "folder")
    students = pd.read_csv(STUDENTS, index_col=0)
    eigenvalues, loadings, scores = by_svd(students)

    def written(name):
        return pd.read_csv(tmp_path / "new" / "folder" / f"{name}.csv", index_col=0)

    assert list(written("scores").index) == list(students.index)
    assert_allclose(written("scores"), scores, atol=1e-13)
    assert_allclose(written("loadings"), loadings, atol=1e-13)
    assert_allclose(written("variance")["eigenvalue"], eigenvalues, rtol=1e-13)
    assert_allclose(written("dispersion"), students.corr())


def test_estimated_scores_are_marked(eixo_command, tmp_path):
    tables_into(eixo_command, DATA / "pitfalls/missing-cells/input.csv", tmp_path)
    gaps = pd.read_csv(DATA / "pitfalls/missing-cells/input.csv").isna().any(axis=1)
    assert list(pd.read_csv(tmp_path / "scores.csv")["estimated"]) == list(gaps)


def test_labels_are_not_formulas_in_a_spreadsheet(tmp_path):
    labels = ["=1+1", "@x", "-5", "+A1", "plain"]
    eixo.pca(pd.DataFrame(correlated(5, 2), labels, ["=a", "b"])).export(tmp_path, figures="none")
    with (tmp_path / "scores.csv").open(encoding="utf-8") as file:
        assert [line[0] for line in csv.reader(file)][1:] == ["'=1+1", "'@x", "-5", "'+A1", "plain"]
    assert (tmp_path / "dispersion.csv").read_text(encoding="utf-8").startswith("variable,'=a,b")


def test_out_replaces_its_own_files_and_no_others(eixo_command, tmp_path):
    (tmp_path / "mine.txt").write_text("keep")
    tables_into(eixo_command, STUDENTS, tmp_path, "--rotate", "varimax")
    tables_into(eixo_command, STUDENTS, tmp_path, "-k", "1")
    assert list(pd.read_csv(tmp_path / "scores.csv")) == ["Aluno", "PC1"]
    assert not (tmp_path / "rotated_loadings.csv").exists()

    (tmp_path / "scores.csv").write_text("edited by hand")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "scores.csv" in tables_into(eixo_command, STUDENTS, tmp_path, status=1).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_out_never_overwrites_the_input(eixo_command, tmp_path):
    tables_into(eixo_command, STUDENTS, tmp_path)
    before = (tmp_path / "scores.csv").read_bytes()
    assert (
        "is the input"
        in tables_into(eixo_command, tmp_path / "scores.csv", tmp_path, status=1).stderr
    )
    assert (tmp_path / "scores.csv").read_bytes() == before


def test_a_full_disk_leaves_earlier_outputs_whole(eixo_command, tmp_path, monkeypatch):
    tables_into(eixo_command, STUDENTS, tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def no_space(*_arguments, **_options):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np.lib.format, "write_array", no_space)
    assert (
        "No space left" in tables_into(eixo_command, STUDENTS, tmp_path, "-k", "1", status=1).stderr
    )
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, [], "table.csv"),
        ("", [], "empty"),
        ("a,b\n1.5,2\n", [], "only one row"),
        ("a,b\nx,y\nz,w\n", [], "num"),
        ("a,b\n1.5,2\n2.5,inf\n4,1\n", [], "'b' is infinite in row '2'"),
        ("a,a\n1.5,2\n2.5,7\n4,1\n", [], "'a'"),
        ("a,b\n1.5,2\n2.5,7\n4,1\n", ["--exclude", "c"], "--exclude names 'c'"),
        ("a,b\n1.5,2\n2.5,7\n4,1\n", ["-k", "3"], "--n-components 3"),
        ("a,b\n1.5,2\n2.5,7\n4,1\n", ["--n-rows", "30"], "--n-rows is for a covariance"),
    ],
)
def test_bad_input_gets_one_message(eixo_command, tmp_path, content, options, message):
    if content is not None:
        (tmp_path / "table.csv").write_text(content)
    printed = eixo_command("analyze", tmp_path / "table.csv", *options, status=1)
    assert printed.stdout == ""
    assert message in printed.stderr
    assert len(printed.stderr.splitlines()) == 1


def test_help_has_examples(eixo_command):
    assert "  eixo analyze --example students\n" in eixo_command("analyze", "--help").stdout


def test_a_console_that_cannot_show_a_name(tmp_path):
    pd.DataFrame(correlated(9, 2), columns=["São", "北京"]).to_csv(tmp_path / "t.csv", index=False)
    command = [sys.executable, "-m", "eixo", "analyze", tmp_path / "t.csv"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert (
        b"S\\xe3o"
        in subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    )


def test_a_model_saved_with_a_target_uses_the_count_that_predicts_it(eixo_command, tmp_path):
    spectra, model = DATA / "reference" / "gasoline" / "data.csv", tmp_path / "model.eixo"
    arguments = ["--no-scale", "--target", "octane", "--save", model, "--json"]
    facts = json.loads(eixo_command("analyze", spectra, *arguments).stdout)
    count = facts["cross_validation"]["one_standard_error"]
    assert count > facts["retention"]["recommended"]
    assert f"the first {count} components" in eixo_command("project", model, spectra).stderr


def test_one_new_row_with_a_gap_is_scored(eixo_command, tmp_path):
    table = pd.DataFrame(correlated(40, 4), columns=list("abcd"))
    result, new = eixo.pca(table, 2), table.head(1).assign(c=np.nan)
    new.to_csv(tmp_path / "new.csv", index=False)
    printed = eixo_command("project", result.save(tmp_path / "m.eixo"), tmp_path / "new.csv")
    [row] = csv.DictReader(printed.stdout.splitlines())
    known, standard = [0, 1, 3], ((table - table.mean()) / table.std()).to_numpy(copy=True)[0]
    r = table.corr().to_numpy()
    standard[2] = r[2, known] @ np.linalg.solve(r[np.ix_(known, known)], standard[known])
    assert float(row["PC1"]) == pytest.approx(standard @ result.loadings["PC1"])
    assert row["estimated"] == "true"


@pytest.mark.parametrize(("option", "name"), [("--scores", "s.xlsx"), ("--report", "r.PDF")])
def test_no_file_is_written_under_the_name_of_another_format(eixo_command, tmp_path, option, name):
    printed = eixo_command("analyze", STUDENTS, option, tmp_path / name, status=1)
    assert "cannot be written in that format" in printed.stderr
    assert not list(tmp_path.iterdir())


def test_a_rotation_takes_two_components_where_one_predicts_the_target(eixo_command, tmp_path):
    table = pd.DataFrame(correlated(80, 6)).add_prefix("x")
    table["y"] = eixo.pca(table).scores["PC1"] + 3 * np.random.default_rng(1).normal(size=80)
    table.to_csv(tmp_path / "table.csv", index=False)
    printed = eixo_command(
        "analyze", tmp_path / "table.csv", "--target", "y", "--rotate", "varimax"
    )
    assert "1 component is used" in printed.stdout
    assert "RC2" in printed.stdout
