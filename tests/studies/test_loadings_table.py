"""The table for a paper, and the matrices that go with it."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from python_calamine import CalamineWorkbook

import eixo
from tests.references import DATA, as_frame, assert_close, case, quiet_pca, source
from tests.studies.methods import method_case


def cronbach(covariances):
    k = len(covariances := np.asarray(covariances))
    return k / (k - 1) * (1 - covariances.trace() / covariances.sum())


def keyed(table, line):
    return table[line["variables"]] * [
        -1 if v in line["reversed"] else 1 for v in line["variables"]
    ]


def cells_of(path, name):
    book = CalamineWorkbook.from_path(path)
    return book.get_sheet_by_name(name, load_merged_cells=False).to_python()


@pytest.mark.parametrize("method", ["varimax", "oblimin"])
@pytest.mark.parametrize("scale", [True, False])
def test_alpha_is_psychs_whichever_way_an_item_is_keyed(method, scale):
    table, expected = method_case("bfi")
    for items, flipped in [(table, []), (table.assign(N2=7 - table["N2"]), ["N2"])]:
        ours = eixo.pca(items, 2, scale=scale).rotate(method).reliability
        assert sorted(ours.loc["RC1", "variables"]) == expected["alpha_items"]
        assert ours.loc["RC1", "alpha"] == pytest.approx(expected["alpha"], rel=1e-10)
        assert list(ours["reversed"]) == [flipped, ["A1"]]
        second = keyed(items, ours.loc["RC2"])
        assert ours.loc["RC2", "standardized_alpha"] == pytest.approx(cronbach(second.corr()))


def test_alpha_from_a_matrix_and_a_saved_model(tmp_path):
    table, expected = method_case("bfi")
    saved = eixo.load(eixo.pca(table, 2).save(tmp_path / "model.eixo"))
    for result in (saved, eixo.from_matrix(table.cov(), n_components=2)):
        assert result.rotate().reliability["alpha"].iloc[0] == pytest.approx(expected["alpha"])
        assert "Cronbach's alpha" in result.table().to_text()


@pytest.mark.parametrize("shape", [(60, 8), (12, 400)])
def test_alpha_with_weights(shape):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=shape) + random.normal(size=(shape[0], 1)))
    table, weights = table.add_prefix("x"), random.lognormal(size=shape[0])
    line = eixo.pca(table, 1, weights=weights, column_weights={"x0": 2}).table().reliability.iloc[0]
    assert line["alpha"] == pytest.approx(cronbach(np.cov(keyed(table, line).T, aweights=weights)))


def test_imputed_cells_do_not_raise_alpha(tmp_path):
    table = method_case("bfi")[0]
    table = table.mask(np.random.default_rng(0).random(table.shape) < 0.2)
    result = eixo.pca(table, 2, missing="impute")
    for _name, line in result.rotate().reliability.iterrows():
        assert line["alpha"] == pytest.approx(cronbach(keyed(table, line).cov()))
        assert line["standardized_alpha"] == pytest.approx(cronbach(keyed(table, line).corr()))
    saved = eixo.load(result.save(tmp_path / "model.eixo")).table()
    assert saved.reliability["alpha"].isna().all()
    assert "Alpha is not given" in " ".join(saved.to_text().split())


def test_the_table_is_rs_sorted_and_with_blanks():
    theirs = as_frame(source("bfi", "stats::varimax")["kaiser_on"]["loadings"])
    rotation = case("bfi").fit().rotate("varimax", theirs.shape[1])
    ours, sizes = rotation.table(cutoff=0.35), theirs.abs()
    order = sorted(theirs.index, key=lambda v: (sizes.loc[v].argmax(), -sizes.loc[v].max()))
    assert list(ours.loadings.index) == order
    assert_close(ours.loadings, theirs.where(sizes >= 0.35).loc[order], 1e-5)
    crossed = (sizes >= 0.35) & sizes.lt(sizes.max(axis=1), axis=0)
    assert_allclose(ours.cross_loadings, crossed.loc[order])
    assert_close(rotation.communalities, (theirs**2).sum(axis=1), 1e-5)
    for line, name in zip(ours.to_text().splitlines()[3:], order, strict=False):
        marks = [f"RC{at + 1}" for at in np.flatnonzero(crossed.loc[name])]
        numbers = [*theirs.loc[name][sizes.loc[name] >= 0.35], (theirs.loc[name] ** 2).sum()]
        assert line.replace(",", "").split() == [name, *(f"{v:.2f}" for v in numbers), *marks]


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("method", [None, "varimax", "promax"])
def test_score_coefficients_and_residuals_are_those_of_a_regression(method, scale):
    table = method_case("bfi")[0]
    result, standard = eixo.pca(table, 3, scale=scale), (table - table.mean()) / table.std()
    components = result if method is None else result.rotate(method)
    ours, scores = components.table(0), components.scores / components.scores.std()
    assert_close(standard @ ours.score_coefficients, scores)
    slopes = np.linalg.lstsq(scores, standard)[0]
    assert_close(ours.loadings.loc[table.columns], slopes.T)
    left = standard - scores.to_numpy() @ slopes
    assert_close(ours.residuals, left.cov())
    assert_close(ours.communalities, 1 - left.var())


def test_the_anti_image_is_what_the_other_variables_leave():
    table = case("usarrests").table
    standard = (table - table.mean()) / table.std()
    left = standard.apply(
        lambda y: y - (x := standard.drop(columns=y.name)) @ np.linalg.lstsq(x, y)[0]
    )
    ours, expected = eixo.pca(table).adequacy(), left.corr().to_numpy(copy=True)
    assert_close(ours.anti_image_covariances, left.cov())
    np.fill_diagonal(expected, ours.kmo_by_variable)
    assert_close(ours.anti_image, expected)


def test_many_components_are_all_shown_beside_a_constant():
    table = case("bfi").table.assign(flat=1.0)
    text = quiet_pca(table, n_components=14, columns=list(table), scale=False).table().to_text()
    assert "PC14" in text
    assert "…" not in text


@pytest.mark.parametrize("cutoff", [-0.1, 1, "big", None, np.nan])
def test_a_wrong_cutoff_is_named(cutoff):
    with pytest.raises(ValueError, match="cutoff= cannot be"):
        case("usarrests").fit().table(cutoff)


def test_saved_tables_keep_names_as_text(tmp_path):
    table = case("usarrests").table.set_axis(["=1+1", "<b>x</b>", "<r>", "http://a.b"], axis=1)
    ours = eixo.pca(table, 2).rotate().table()
    assert "<b>x" not in ours.save(tmp_path / "t.html").read_text(encoding="utf-8")
    assert "<b>x</b>" in ours.save(tmp_path / "t.txt").read_text(encoding="utf-8")
    cells = cells_of(ours.save(tmp_path / "t.xlsx"), "loadings_table")
    assert {line[0] for line in cells[2:6]} == set(table)
    with zipfile.ZipFile(tmp_path / "t.xlsx") as parts:
        assert b"<f>" not in parts.read("xl/worksheets/sheet1.xml")
        assert b"0.0%" in parts.read("xl/styles.xml")
    with pytest.raises(ValueError, match=r"\.xlsx, \.html, \.txt"):
        ours.save(tmp_path / "t.pdf")


def test_on_the_command_line(eixo_command, tmp_path):
    options, alpha = [DATA / "methods/bfi/data.csv", "-k", 2], method_case("bfi")[1]["alpha"]
    assert "Loadings, sorted by component" in eixo_command("analyze", *options, "--table").stdout
    options += ["--rotate", "varimax"]
    assert "below 0.45" in eixo_command("analyze", *options, "--cutoff", "0,45").stdout
    options += ["--adequacy", "--json", "--out", tmp_path, "--figures", "none"]
    facts = json.loads(eixo_command("analyze", *options).stdout)
    assert facts["table"]["reliability"]["alpha"][0] == pytest.approx(alpha)
    assert np.shape(facts["adequacy"]["anti_image"]) == (10, 10)
    sheet = pd.read_csv(tmp_path / "rotated_loadings_table.csv", index_col=0)
    assert sheet.loc["alpha", "RC1"] == pytest.approx(alpha)
    cells = cells_of(tmp_path / "tables.xlsx", "rotated_loadings_table")
    assert cells[15][:2] == ["Cronbach's alpha", pytest.approx(alpha)]
    for name in ("rotated_score_coefficients", "residual_correlations", "anti_image"):
        assert len(pd.read_csv(tmp_path / f"{name}.csv")) == 10
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("sorted by component", "alpha was computed", "Anti-image"))
