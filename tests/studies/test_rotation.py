"""Rotations, against R's."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.oracles import correlated
from tests.references import DATA, as_frame, assert_close, case, cases_with, source

VARIANTS = [
    ("varimax", "stats::varimax", "kaiser_on"),
    ("varimax", "stats::varimax", "kaiser_off"),
    ("quartimax", "GPArotation::quartimax", "kaiser_on"),
    ("quartimax", "GPArotation::quartimax", "kaiser_off"),
    ("oblimin", "GPArotation::oblimin", "kaiser_on"),
    ("oblimin", "GPArotation::oblimin", "kaiser_off"),
    ("promax", "stats::promax", "from_tight_varimax"),
]


@pytest.mark.parametrize(
    "name", [n for n in cases_with("stats::varimax") if n != "indicadores_cov"]
)
@pytest.mark.parametrize(("method", "key", "variant"), VARIANTS)
def test_references(name, method, key, variant):
    expected = source(name, key)[variant]
    ours = (
        case(name).fit().rotate(method, source(name, key)["k"], normalize=variant != "kaiser_off")
    )
    assert_close(ours.loadings, as_frame(expected["loadings"]), 1e-5)
    assert_close(ours.variance["ss_loadings"], expected["ss_loadings"], 1e-5)
    if "phi" in expected:
        assert_close(ours.correlations, as_frame(expected["phi"]), 1e-5)
        assert_close(ours.structure, as_frame(expected["structure"]), 1e-5)


@pytest.mark.parametrize("method", ["varimax", "quartimax", "promax", "oblimin"])
@pytest.mark.parametrize("scale", [True, False])
def test_rotated_scores_say_what_the_components_said(method, scale):
    result = case("varechem").fit(n_components=3, scale=scale)
    ours = result.rotate(method)
    assert_close(ours.scores.cov(), ours.correlations)
    assert_close(ours.scores @ ours.loadings.T, result.scores @ result.loadings.T)
    assert_close(result.standardized.T @ ours.scores / 23, ours.structure)
    assert_close(ours.project(case("varechem").table), ours.scores)
    assert ours.variance["variance"].sum() == pytest.approx(result.eigenvalues.sum())
    assert (ours.loadings.sum() > 0).all()


def test_two_variables_escape_the_stationary_start():
    loadings = case("notas_cov").fit(scale=True).rotate("varimax", 2).loadings
    half = np.arcsin(case("notas_cov").table.corr().iloc[0, 1]) / 2
    assert_allclose(np.sort(loadings, axis=1), [[np.sin(half), np.cos(half)]] * 2, atol=1e-8)


@pytest.mark.parametrize("method", ["varimax", "oblimin"])
def test_thousands_of_variables_find_their_simple_structure(method):
    random, blocks = np.random.default_rng(0), np.arange(6000) % 3
    factors = np.linalg.qr(np.c_[np.ones(12), random.normal(size=(12, 3))])[0][:, 1:]
    loadings = eixo.pca(factors[:, blocks] * (1 + blocks), scale=False).rotate(method, 3).loadings
    assert_allclose(
        loadings * np.sqrt(11), np.eye(3)[2 - blocks] * (1 + blocks[:, None]), atol=1e-6
    )


def test_oblimin_reaches_a_minimum_where_the_criterion_is_nearly_flat():
    random = np.random.default_rng(3)
    pattern = random.standard_normal((6, 3100)) * 3 / np.arange(1, 7)[:, None]
    table = random.uniform(0, 100, 3100) + random.standard_normal((70, 3100))
    result = eixo.pca(table + random.standard_normal((70, 6)) @ pattern, 5)
    unrotated = np.asarray(result.variables.correlations)
    matrix = np.linalg.lstsq(unrotated, np.asarray(result.rotate("oblimin").loadings))[0]
    normalized = unrotated / np.linalg.norm(unrotated, axis=1, keepdims=True)

    def quartimin(axes):
        squares = (normalized @ np.linalg.inv(axes / np.linalg.norm(axes, axis=0)).T) ** 2
        return np.sum(squares.sum(axis=1) ** 2) - np.sum(squares**2)

    axes = np.linalg.inv(matrix).T
    nudges = 1e-5 * random.standard_normal((100, 5, 5))
    assert all(quartimin(axes + nudge) > quartimin(axes) for nudge in nudges)


def test_bad_requests():
    with pytest.raises(ValueError, match="varimax, quartimax, promax, oblimin"):
        case("bfi").fit().rotate("equamax")
    with pytest.raises(ValueError, match="two components or more"):
        case("bfi").fit(n_components=1).rotate()


def test_on_the_command_line(eixo_command, tmp_path):
    options = [
        DATA / "reference/usarrests/data.csv",
        "-k",
        "2",
        "--rotate",
        "oblimin",
        "--no-normalize",
    ]
    expected = np.abs(
        source("usarrests", "GPArotation::oblimin")["kaiser_off"]["loadings"]["values"]
    )
    facts = json.loads(eixo_command("analyze", *options, "--json").stdout)
    assert_close(np.abs(facts["rotation"]["loadings"]), expected, 1e-5)
    summary = eixo_command("analyze", *options, "--out", tmp_path, "--figures", "none").stdout
    assert "oblimin, without Kaiser normalisation" in summary
    assert_close(pd.read_csv(tmp_path / "rotated_loadings.csv", index_col=0).abs(), expected, 1e-5)


def test_promax_says_when_it_cannot_keep_components_apart():
    table = correlated(80, 5)
    with pytest.warns(eixo.EixoWarning, match="mean nothing"):
        eixo.pca(table * [10, 1, 1, 1, 1], scale=False).rotate("promax", 2)


@pytest.mark.parametrize("method", ["varimax", "oblimin"])
def test_an_oriented_rotation_is_flipped_everywhere(method):
    table = case("bfi").table
    before = eixo.pca(table, 3).rotate(method)
    strongest = before.structure["RC2"].idxmax()
    after, flip = before.orient(RC2=f"-{strongest}"), np.array([1, -1, 1])
    assert after.scores["RC2"].corr(table[strongest]) < -0.3
    for name in ("loadings", "structure", "scores", "score_coefficients"):
        assert_close(getattr(after, name), getattr(before, name) * flip)
    assert_close(after.project(table), before.scores * flip)
    assert_close(after.correlations, after.scores.corr())
    assert_close(after.table(0).loadings, before.table(0).loadings * flip)
    assert_close(after.reliability["alpha"], before.reliability["alpha"])
    assert_close(after.orient(RC2=strongest).loadings, before.loadings)


def test_a_column_that_was_not_analysed_can_orient():
    table = case("usarrests").table
    table = table.assign(safety=-table["Murder"], **{"-x": -table["Murder"]})
    table.iloc[::5, -2] = np.nan
    rotation = eixo.pca(table, 2, exclude=["safety", "-x"]).rotate()
    for name in ("safety", "-x"):
        assert rotation.orient(RC1=name).scores["RC1"].corr(table[name]) > 0.8


@pytest.mark.parametrize(
    ("wish", "message"),
    [
        ({"RC3": "Murder"}, "names 'RC3'.*RC1 and RC2"),
        ({"RC1": "-Murdr"}, "names 'Murdr'.*Did you mean 'Murder'"),
        ({"RC1": "flat"}, "'flat' is unrelated to RC1"),
        ({"RC2": "Murder"}, "'Murder' is unrelated to RC2.*such as 'UrbanPop'"),
        ({"RC1": "kind"}, "'kind' does not hold numbers"),
    ],
)
def test_a_wish_that_cannot_be_met_is_explained(wish, message):
    table = case("usarrests").table.assign(flat=1.0, kind="state")
    with pytest.raises(ValueError, match=message):
        eixo.pca(table, 2, exclude=["flat", "kind"]).rotate().orient(**wish)
