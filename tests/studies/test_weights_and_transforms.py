"""R's values for these are in the tests of the references; here are their laws and limits."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.oracles import by_svd, correlated
from tests.references import case, quiet_pca, shared

TABLE = pd.DataFrame(np.exp(correlated(20, 4) / 9), list("abcdefghijklmnopqrst"), list("wxyz"))
WEIGHTS = np.arange(1.0, 21)

TRANSFORMS = {
    "log": np.log,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "hellinger": lambda x: np.sqrt(x / x.sum(axis=1, keepdims=True)),
    "clr": lambda x: np.log(x) - np.log(x).mean(axis=1, keepdims=True),
    "snv": lambda x: (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, ddof=1, keepdims=True),
}


@pytest.mark.parametrize("factor", [1e-9, 7, 1e12])
def test_only_the_ratios_of_weights_matter(factor):
    weighted = case("decathlon_weighted")
    one, other = weighted.fit(), weighted.fit(weights=weighted.table["weight"] * factor)
    assert_allclose(other.scores, one.scores, atol=1e-11)
    assert_allclose(other.supplementary.v_tests, one.supplementary.v_tests, atol=1e-11)
    assert other.outliers().t2_limit == pytest.approx(one.outliers().t2_limit)


@pytest.mark.parametrize("ddof", [0, 1])
def test_weighted_covariance(ddof):
    result = eixo.pca(TABLE, scale=False, weights=WEIGHTS, ddof=ddof)
    assert_allclose(result.dispersion, np.cov(TABLE.T, aweights=WEIGHTS, ddof=ddof))


def test_a_row_of_weight_zero_is_scored_but_not_fitted():
    result = eixo.pca(TABLE, weights=np.r_[0, np.ones(19)])
    assert (result.n_rows, len(result.scores)) == (19, 20)
    assert_allclose(result.scores.iloc[1:], by_svd(TABLE.iloc[1:])[2])


def test_a_series_of_weights_follows_its_labels():
    backwards = pd.Series(WEIGHTS, TABLE.index)[::-1]
    assert_allclose(eixo.pca(TABLE, weights=backwards).center, np.average(TABLE, 0, WEIGHTS))


def test_weighting_municipalities_by_births():
    path = shared("files", "dados_indicadores.rds")
    plain, weighted = (
        eixo.pca(path, exclude="nascidos_vivos"),
        eixo.pca(path, weights="nascidos_vivos"),
    )
    correlations = [
        fit.variables.correlations.loc["porc_premat", "PC1"] for fit in (plain, weighted)
    ]
    assert_allclose(np.abs(correlations), [0.70, 0.11], atol=0.005)


@pytest.mark.parametrize("name", TRANSFORMS)
@pytest.mark.parametrize("shape", [(20, 5), (60_000, 5), (8, 40_000)])
def test_a_transform_is_applied_to_fitted_and_new_rows(name, shape):
    table = np.exp(correlated(*shape) / 9)
    eigenvalues, _, scores = by_svd(TRANSFORMS[name](table), scale=False)
    result = eixo.pca(table, 3, scale=False, transform=name)
    assert_allclose(result.eigenvalues, eigenvalues[:3], rtol=1e-8)
    assert_allclose(result.scores, scores[:, :3], atol=1e-8)
    assert_allclose(result.project(table[:4]), scores[:4, :3], atol=1e-8)


@pytest.mark.parametrize("name", ["log", "log1p", "sqrt"])
def test_reconstruction_undoes_a_transform(name):
    assert_allclose(eixo.pca(TABLE, transform=name).reconstruct(), TABLE)


def test_a_species_absent_from_the_fit_still_counts_in_a_new_rows_total():
    result = quiet_pca(TABLE.assign(rare=0.0), transform="hellinger")
    new = TABLE.iloc[:2].assign(rare=50.0)
    standard = (
        TRANSFORMS["hellinger"](new.to_numpy())[:, :4] - result.center.values
    ) / result.scale.values
    assert_allclose(result.project(new), standard @ result.loadings.to_numpy())


def changed(row, column, value):
    table = TABLE.copy()
    table.loc[row, column] = value
    return table


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (changed("c", "x", -2), {"weights": "x"}, "weight of row 'c' is -2.*x"),
        (changed("c", "x", np.nan), {"weights": "x"}, "weight of row 'c' is missing"),
        (TABLE, {"weights": WEIGHTS[:3]}, "weights= has 3 values"),
        (TABLE, {"weights": WEIGHTS * 0}, "Every weight is zero"),
        (TABLE, {"weights": np.r_[1e30, np.ones(19)]}, "nearly all the weight"),
        (TABLE, {"column_weights": {"x": -1}}, "column 'x' is -1"),
        (TABLE, {"column_weights": {"q": 1}}, "column_weights= names 'q'"),
        (TABLE, {"column_weights": {"x": 2}, "exclude": "x"}, "'x', which is not analysed"),
        (
            changed("d", "y", 0),
            {"transform": "log"},
            "value 0 of the column 'y', in row 'd'.*log1p",
        ),
        (changed("d", "y", 0), {"transform": "clr"}, "column 'y', in row 'd'"),
        (changed("d", "y", -1), {"transform": "sqrt"}, "column 'y', in row 'd'"),
        (
            changed("e", TABLE.columns, 0),
            {"transform": "snv"},
            "row 'e': all its values are 0",
        ),
        (changed("e", TABLE.columns, 0.1), {"transform": "snv"}, "row 'e'"),
        (TABLE, {"transform": "exp"}, "log, log1p, sqrt, hellinger, clr, snv"),
    ],
)
def test_bad_input(table, options, message):
    with pytest.raises(eixo.EixoError, match=message):
        eixo.pca(table, **options)
