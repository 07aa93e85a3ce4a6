"""Supplementary variables, categories and rows."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.references import as_frame, assert_matches, case, signs, source
from tests.studies.methods import DUNE, dune, method_case

WITH_CATEGORIES = ["decathlon_sup", "decathlon_weighted", "iris", "pottery_clr", "indicadores_cor"]


def factominer(name):
    expected, result = source(name, "FactoMineR::PCA"), case(name).fit(ddof=0)
    return expected, result.supplementary, signs(result.scores, expected["ind"]["coord"])


@pytest.mark.parametrize("name", ["decathlon_sup", "decathlon_weighted"])
def test_variables(name):
    expected, ours, flip = factominer(name)
    assert_matches(ours.correlations, expected["quanti.sup"]["cor"], flip)
    assert_matches(ours.coordinates, expected["quanti.sup"]["coord"], flip)
    assert_matches(ours.cos2, expected["quanti.sup"]["cos2"])


@pytest.mark.parametrize("name", WITH_CATEGORIES)
def test_categories(name):
    expected, ours, flip = factominer(name)
    assert_matches(ours.categories, expected["quali.sup"]["coord"], flip)
    assert_matches(ours.category_cos2, expected["quali.sup"]["cos2"])
    assert_matches(ours.eta2, expected["quali.sup"]["eta2"])
    if name != "decathlon_weighted":
        assert_matches(ours.v_tests, expected["quali.sup"]["v.test"], flip)
        assert_matches(
            case(name).fit().supplementary.v_tests, expected["quali.sup"]["v.test"], flip
        )


def test_rows():
    expected, ours, flip = factominer("decathlon_sup")
    assert_matches(ours.scores, expected["ind.sup"]["coord"], flip)
    assert_matches(ours.row_cos2, expected["ind.sup"]["cos2"])
    assert list(ours.scores.index) == list(as_frame(expected["ind.sup"]["coord"]).index)
    assert len(case("decathlon_sup").fit().scores) == 38


def test_weighted_v_tests_are_standard_normal_for_random_groups():
    random = np.random.default_rng(0)
    groups = {f"g{draw}": random.choice(["a", "b", "c"], 400) for draw in range(300)}
    table = pd.DataFrame(random.normal(size=(400, 4))).add_prefix("x").join(pd.DataFrame(groups))
    result = eixo.pca(table, supplementary=list(groups), weights=random.lognormal(0, 0.8, 400))
    assert result.supplementary.v_tests.to_numpy().std() == pytest.approx(1, abs=0.06)
    assert "g0=a" in result.supplementary.v_tests.index


def test_gaps_and_constants_in_supplementary_columns():
    table = case("iris").table.assign(flat=2.5, one="only", nothing=np.nan)
    table.iloc[::3, 0] = np.nan
    table.iloc[::4, 4] = None
    extra = ["Sepal.Length", "flat", "nothing", "Species", "one"]
    result = eixo.pca(table, supplementary=extra, scale=False)
    ours, scores = result.supplementary, result.scores
    assert_allclose(ours.correlations.iloc[0], scores.corrwith(table["Sepal.Length"]))
    assert_allclose(ours.coordinates.iloc[0], ours.correlations.iloc[0] * table.iloc[:, 0].std())
    assert_allclose(ours.categories.iloc[:3], scores.groupby(table["Species"]).mean())
    assert_allclose(ours.correlations.iloc[1:], 0)
    assert_allclose(ours.v_tests.loc["only"], 0)


def test_without_any_the_tables_are_empty():
    ours = case("usarrests").fit().supplementary
    for name in ("correlations", "categories", "category_cos2", "v_tests", "eta2", "scores"):
        assert getattr(ours, name).shape == (0, 4)


def test_an_unknown_row_is_named():
    with pytest.raises(ValueError, match="supplementary_rows= names 'Nobody'"):
        case("usarrests").fit(supplementary_rows=["Nobody"])


def test_on_the_command_line(eixo_command, tmp_path):
    options = ["--supplementary", "Rank,Points,Competition", "--ddof", "0"]
    options += ["--supplementary-rows", "Korkizoglou,Uldal,Casarsa", "--example", "decathlon"]
    expected = source("decathlon_sup", "FactoMineR::PCA")
    summary = eixo_command("analyze", *options, "--out", tmp_path, "--figures", "none").stdout
    assert all(name in summary for name in ("Points", "OlympicG", "Casarsa"))
    assert_matches(
        pd.read_csv(tmp_path / "supplementary_eta2.csv", index_col=0), expected["quali.sup"]["eta2"]
    )
    facts = json.loads(eixo_command("analyze", *options, "--json").stdout)["supplementary"]
    assert_allclose(np.abs(facts["scores"])[:, :5], np.abs(expected["ind.sup"]["coord"]["values"]))


def test_the_plane_is_envfits():
    ours = dune().supplementary.plane(1, 2)
    assert ours["r2"].to_dict() == pytest.approx(method_case("dune")[1]["plane_r2"], rel=1e-9)
    # For a numeric column, the permutation test is near the F test of its regression.
    r2 = ours.loc["A1", "r2"]
    assert ours.loc["A1", "p_value"] == pytest.approx((1 - r2) ** (17 / 2), abs=0.015)
    assert ours.loc["Management", "p_value"] < 0.02


def test_a_plane_with_weights_and_gaps_and_components_that_were_not_kept():
    from statsmodels.api import WLS, add_constant

    table = case("iris").table.assign(flat=1.0, name=list(map(str, range(150))))
    table.iloc[::3, 0] = np.nan
    weights = pd.Series(np.random.default_rng(0).lognormal(size=150), table.index)
    options = {"supplementary": ["Sepal.Length", "flat", "name"], "weights": weights}
    ours = eixo.pca(table, 1, **options).supplementary.plane("PC3", 1)
    scores = add_constant(eixo.pca(table, **options).scores[["PC1", "PC3"]])
    theirs = WLS(table["Sepal.Length"], scores, weights, missing="drop").fit()
    assert ours.loc["Sepal.Length", "r2"] == pytest.approx(theirs.rsquared)
    assert ours.loc[["flat", "name"]].isna().all(axis=None)


@pytest.mark.parametrize("in_time", [False, True])
def test_the_plane_holds_its_level(in_time):
    random = np.random.default_rng(0)
    values = random.standard_normal((80, 204))
    for row in range(1, 80 * in_time):
        values[row] += 0.7 * values[row - 1]
    table = pd.DataFrame(values).add_prefix("x")
    options = {"ordered": True} if in_time else {"weights": random.lognormal(size=80)}
    result = eixo.pca(table, supplementary=list(table)[4:], **options)
    assert np.mean(result.supplementary.plane(draws=99)["p_value"] <= 0.05) < 0.09


@pytest.mark.parametrize(
    ("axes", "message"), [((1, 1), "not a plane"), ((0, 2), "not a plane"), ((1, 25), "no PC25")]
)
def test_a_wrong_plane_is_named(axes, message):
    with pytest.raises(ValueError, match=message):
        dune().supplementary.plane(*axes)


def test_the_plane_on_the_command_line(eixo_command, tmp_path):
    options = [DUNE, "--transform", "hellinger", "--no-scale", "--plane", "1,2"]
    assert "needs --supplementary" in eixo_command("analyze", *options, status=1).stderr
    options += ["--supplementary", "A1,Management", "--out", tmp_path, "--figures", "none"]
    facts = json.loads(eixo_command("analyze", *options, "--json").stdout)["supplementary"]
    expected = pytest.approx(method_case("dune")[1]["plane_r2"])
    assert facts["plane"]["r2"] == expected
    assert pd.read_csv(tmp_path / "supplementary_plane.csv", index_col=0).r2.to_dict() == expected
    assert "plane of PC1 and PC2" in (tmp_path / "report.html").read_text(encoding="utf-8")
