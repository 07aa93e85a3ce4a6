from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

import eixo
from benchmarks.bootstrap_coverage import coverage
from eixo.analyses.bootstrap import intervals, resampling
from eixo.analyses.common.observed import problem_with_gaps
from tests.inference.tables import factors, noise, weights_for
from tests.references import assert_close, case, cases_with, quiet_pca, source


class Fixed:
    """Stands in for a generator, and always draws the same rows."""

    def __init__(self, rows):
        self.rows = rows

    def multinomial(self, n, _shares, _draws):
        return np.array([[n]])

    def integers(self, _high, size):
        return self.rows


@pytest.mark.parametrize("name", cases_with("bootstrap"))
def test_eigenvalue_intervals_match_r(name):
    expected = source(name, "bootstrap")
    found = case(name).fit().bootstrap(n_components=len(expected["sd"])).eigenvalues
    for end in ("lower", "upper"):
        assert (np.abs(found[end] - expected[end]) < expected["sd"]).all()


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_draw_is_the_pca_of_its_rows(scale, ddof, weighted):
    table = factors(40, 5, 2) * [1, 2, 3, 4, 5] + 1e6
    weights = weights_for(table) if weighted else np.ones(40)
    rows = np.random.default_rng(0).integers(40, size=40)
    matrix = np.cov(table.iloc[rows].T, aweights=weights[rows], ddof=ddof)
    factor = np.sqrt([3, 1, 1, 1, 1] / (matrix.diagonal() if scale else np.ones(5)))
    expected = np.linalg.eigvalsh(matrix * np.outer(factor, factor))[::-1]

    given = {"weights": weights if weighted else None, "column_weights": {"x0": 3}}
    fit = eixo.pca(table, scale=scale, ddof=ddof, **given)._fit
    problem = replace(problem_with_gaps(fit, ""), wanted=5)
    together = resampling.by_products(fit, problem, 1, Fixed(rows), lambda done: None)
    assert_close(together.eigenvalues[0], expected, 1e-8)
    assert_close(resampling.by_solving(fit, problem, Fixed(rows)).eigenvalues[0], expected, 1e-8)


def test_with_gaps_in_one_variable_a_draw_has_the_closed_form():
    """Anderson (1957): regress on the complete rows, and take the predictor from all."""
    table, rows = factors(60, 2, 1), np.random.default_rng(0).integers(60, size=60)
    table.loc[table.x0 > 0.5, "x1"] = np.nan
    fit = quiet_pca(table, 1, scale=False, ddof=0, missing="impute")._fit
    drawn = resampling.WithGaps(fit, problem_with_gaps(fit, "")).draw(Fixed(rows), None)
    (xx, xy), (_xy, yy) = table.iloc[rows].dropna().cov(ddof=0).to_numpy()
    slope, variance = xy / xx, table.x0.iloc[rows].var(ddof=0)
    expected = np.outer([1, slope], [1, slope]) * variance + np.diag([0, yy - slope * xy])
    assert_close(drawn.eigenvalues[0], np.linalg.eigvalsh(expected)[::-1], 5e-3)


@pytest.mark.parametrize(
    "design",
    [
        (300, 10, "gaps", True, 0.4),
        (50, 100, "normal", True, 0.2),
        (50, 100, "normal", True, 0.0),
        (200, 6, "AR(1), 0.8", True, 0.4),
    ],
    ids=str,
)
def test_intervals_hold_the_truth(design):
    rates = coverage(*design, 8 if design[1] > 6 else 30, np.random.default_rng(0))
    assert rates[["eigenvalues", "proportions", "correlations"]].min() >= 0.85


def test_a_trend_has_no_intervals():
    table = noise(30, 4) / 10 + np.arange(30)[:, None]
    with pytest.raises(eixo.EixoError, match=r"change so slowly.*ordered=False"):
        eixo.pca(table.set_axis(range(1990, 2020))).bootstrap()


def test_normal_theory_gives_the_same_widths():
    """Anderson (1963), for the covariance matrix of many normal rows."""
    n, truth = 20_000, np.array([9.0, 4.0, 1.0])
    found = eixo.pca(noise(n, 3) * np.sqrt(truth), scale=False).bootstrap(2000)
    widths = found.eigenvalues["upper"] - found.eigenvalues["lower"]
    np.testing.assert_allclose(widths, 3.92 * truth * np.sqrt(2 / n), rtol=0.08)
    turn = 3.92 * np.sqrt(9 * 4 / n) / (9 - 4)
    for table, scale in [(found.loadings, 1), (found.correlations, 3 / 2)]:
        width = (table["upper"] - table["lower"]).loc["x1", "PC1"]
        assert width == pytest.approx(turn * scale, rel=0.08)


def test_signs_are_matched():
    table = factors(500, 2, 1) * [1, -1]  # each loading is as likely as the other to be the largest
    loadings = eixo.pca(table).bootstrap().loadings
    assert_close(loadings["lower"], loadings["estimate"], 1e-6)
    assert_close(loadings["upper"], loadings["estimate"], 1e-6)


def test_contested_axes_go_to_the_closest():
    likeness = np.array([[[0.7, 0.6, 0.1], [0.9, 0.2, 0.1]], [[0.1, 0.2, 0.9], [0.8, 0.1, 0.1]]])
    assert intervals.match_axes(likeness).tolist() == [[1, 0], [2, 0]]


def test_tied_axes_are_not_stable():
    found = eixo.pca(noise(1000, 4) * [5, 2, 2, 0.5], scale=False).bootstrap()
    assert found.stability["stable"].tolist() == [True, False, False, True]
    assert "PC2 and PC3 are not stable on their own" in found.notes[0]


def test_the_municipalities_first_two_axes_go_together():
    stable = case("indicadores_cor").fit().bootstrap().stability["stable"]
    assert stable[:3].tolist() == [False, False, True]


@pytest.mark.parametrize("shape", [(700, 5), (20, 70)])
def test_the_seed_alone_decides(shape):
    result = eixo.pca(factors(*shape, 2), 2)
    draws = 1000 if shape[1] < 64 else 40
    with threadpool_limits(1):
        alone = result.bootstrap(draws).loadings
    pd.testing.assert_frame_equal(result.bootstrap(draws).loadings, alone, atol=1e-6)
    assert not result.bootstrap(draws, seed=1).loadings.equals(alone)


def test_a_variable_that_some_draws_make_constant():
    table = noise(12, 3).assign(rare=np.arange(12) == 0).astype(float)
    found = eixo.pca(table).bootstrap()
    assert np.isfinite(found.correlations).all(axis=None)
    assert found.eigenvalues["lower"].iloc[-1] == pytest.approx(0, abs=1e-12)


def test_of_many_components_the_first_are_given():
    found = eixo.pca(noise(100, 40)).bootstrap(20)
    assert len(found.eigenvalues) == 10
    assert "first 10 of 40" in found.notes[-1]


def test_mistakes_are_named():
    table = factors(50, 4, 1)
    with pytest.raises(eixo.EixoError, match="rows of the table are needed for the bootstrap"):
        eixo.from_matrix(table.corr(), 50).bootstrap()
    with pytest.raises(eixo.EixoError, match="at least 5 rows"):
        eixo.pca(table[:3]).bootstrap()
    for wrong in [{"draws": 0}, {"level": 95}, {"n_components": 9}, {"seed": "a"}]:
        with pytest.raises(eixo.EixoError, match=next(iter(wrong))):
            eixo.pca(table).bootstrap(**wrong)
