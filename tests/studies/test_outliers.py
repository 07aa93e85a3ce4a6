"""T² and Q, and the robust fit."""

import json

import dask.array
import numpy as np
import pytest
from numpy.testing import assert_allclose

import eixo
from benchmarks.outlier_rates import rates
from tests.oracles import by_svd, correlated
from tests.references import DATA, as_frame, assert_close, case, cases_with, source


@pytest.mark.parametrize("name", cases_with("t2_q"))
@pytest.mark.parametrize("level", ["0.95", "0.99"])
def test_distances_and_limits(name, level):
    expected = source(name, "t2_q")
    found, limits = case(name).fit().outliers(2, float(level)), expected["limits"][level]
    distances = as_frame(expected["distances"])
    assert_close(found.rows.loc[distances.index, "t2"], distances["T2"])
    assert_close(found.rows.loc[distances.index, "q"], distances["Q"])
    if name == "indicadores_cor":  # skewed, so the textbook's limits would flag 7% of the rows
        assert found.q_limit > limits["Q_jackson_mudholkar"]
        return
    assert found.t2_limit == pytest.approx(limits["T2_beta"], rel=1e-9)
    assert found.t2_limit_new == pytest.approx(limits["T2_F_new"], rel=1e-9)
    assert found.q_limit == pytest.approx(limits["Q_jackson_mudholkar"], rel=1e-9)


@pytest.mark.parametrize("ddof", [0, 1])
def test_small_samples_pass_the_t2_limits_at_the_stated_rate(ddof):
    fitted, new = [], []
    for seed in range(150):
        table = np.random.default_rng(seed).normal(size=(60, 3))
        result = eixo.pca(table[:15], 3, ddof=ddof)
        fitted.append(result.outliers(level=0.9).rows["flagged"].mean())
        new.append(result.outliers(level=0.9, new=table[15:]).rows["flagged"].mean())
    assert_allclose([np.mean(fitted), np.mean(new)], 0.1, atol=0.015)


@pytest.mark.parametrize("rest", [np.ones(8), 0.7 ** np.arange(8), np.r_[4, np.full(60, 0.1)]])
@pytest.mark.parametrize("level", [0.95, 0.99])
def test_clean_rows_are_flagged_at_the_stated_rate(rest, level):
    spreads = np.sqrt(np.r_[30, 20, rest])
    table = np.random.default_rng(0).normal(size=(60_000, len(spreads))) * spreads
    found = eixo.pca(table, 2, scale=False).outliers(level=level)
    assert (found.rows["t2"] > found.t2_limit).mean() == pytest.approx(1 - level, rel=0.12)
    assert (found.rows["q"] > found.q_limit).mean() == pytest.approx(1 - level, rel=0.25)
    assert found.rows["flagged"].mean() == pytest.approx(1 - level**2, rel=0.15)


@pytest.mark.parametrize("design", [(100, 60, 0, 1), (100, 12, 1, 0), (2000, 12, 1, 0)], ids=str)
def test_skewed_or_unevenly_weighted_rows_are_seldom_flagged(design):
    fitted, _new, with_an_error = rates(*design, 20, np.random.default_rng(0))
    assert fitted < 0.05
    assert with_an_error > 0.9


@pytest.mark.parametrize("count", [1, 2, 5])
def test_limits_from_the_bulk_are_saved_and_hold_in_a_stream(count, tmp_path):
    table = np.exp(correlated(3000, 8) / 3)
    results = [eixo.pca(table), eixo.pca(dask.array.from_array(table, chunks=(700, 8)))]
    results.append(eixo.load(results[0].save(tmp_path / "model.eixo")))
    limits = [result.outliers(count, new=table[:5]) for result in results]
    assert "come from the bulk" in " ".join(repr(limits[0]).split()).replace("comes", "come")
    assert_allclose([one.q_limit for one in limits], limits[0].q_limit, rtol=1e-10)
    assert_allclose([one.t2_limit for one in limits], limits[0].t2_limit, rtol=1e-10)


def test_the_variable_responsible_is_named():
    table = case("bfi").table.iloc[:, :25].astype(float)
    table.iloc[7, 11] += 25
    found = eixo.pca(table, 5).outliers()
    assert found.contributions.index[0] == table.index[7]
    assert found.contributions.iloc[0].idxmax() == table.columns[11]
    assert_allclose(found.contributions.sum(axis=1), 100)
    assert_allclose(found.t2_contributions.sum(axis=1), found.rows["t2"])
    assert_allclose(found.q_contributions.sum(axis=1), found.rows["q"])
    assert table.columns[11] in repr(found)


def test_with_every_component_t2_is_the_mahalanobis_distance():
    table = correlated(30, 4)
    centred = table - table.mean(axis=0)
    rows = eixo.pca(table).outliers(4).rows
    assert_allclose(rows["t2"], np.sum(centred @ np.linalg.inv(np.cov(table.T)) * centred, axis=1))
    assert (rows["q"] == 0).all()


def test_bad_requests():
    result = eixo.pca(correlated(4, 6))
    with pytest.raises(ValueError, match="at least 5 rows"):
        result.outliers(3)
    with pytest.raises(ValueError, match="level= must lie between 0 and 1"):
        result.outliers(1, 95)
    with pytest.raises(ValueError, match="only 3 components"):
        result.outliers(9)


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("count", [2, None])
def test_the_robust_fit_unmasks_the_outliers_of_hbk(scale, count):
    result = case("hbk").fit(robust=True, n_components=count, scale=scale)
    rows, expected = result.outliers(2).rows, source("hbk", "rrcov::PcaHubert")
    assert list(rows.index[rows["flagged"]]) == list(map(str, expected["flagged"]))
    assert_allclose(result.center, list(expected["center"].values()))


def contaminated(n_rows, n_columns, seed):
    """A fifth of the rows form a cluster of their own, half of them far along the true plane."""
    random = np.random.default_rng(seed)
    plane = np.linalg.qr(random.normal(size=(n_columns, 2)))[0].T
    scores, noise = (
        random.normal(size=(n_rows, 2)) * [3, 2],
        random.normal(size=(n_rows, n_columns)),
    )
    bad = n_rows // 5
    scores[: bad // 2] += [25, 20]
    noise[bad // 2 : bad] += 4 * np.sign(random.normal(size=n_columns))
    return scores @ plane * np.sqrt(n_columns) + noise, bad


@pytest.mark.parametrize("shape", [(100, 10), (50, 2000), (20_000, 8)])
@pytest.mark.parametrize("seed", range(3))
def test_the_robust_fit_is_that_of_the_clean_rows(shape, seed):
    table, bad = contaminated(*shape, seed)
    result = eixo.pca(table, 2, scale=False, robust=True)
    assert result.outliers().rows["flagged"][:bad].all()
    assert 0.95 * (len(table) - bad) <= result.n_rows <= len(table) - bad
    assert_allclose(result.eigenvalues, by_svd(table[bad:], scale=False)[0][:2], rtol=0.1)


@pytest.mark.parametrize("shape", [(20, 4), (200, 12), (40, 1000), (1500, 6)])
def test_the_robust_fit_keeps_clean_rows(shape):
    kept = [eixo.pca(correlated(*shape, seed), robust=True).n_rows for seed in range(10)]
    assert np.mean(kept) >= 0.975 * shape[0]


def test_the_robust_fit_repeats_in_any_row_order():
    table, _ = contaminated(60, 5, 0)
    order = np.random.default_rng(0).permutation(60)
    one, other = eixo.pca(table, robust=True), eixo.pca(table[order], robust=True)
    assert_allclose(other.scores, one.scores.iloc[order], atol=1e-9)


def test_on_the_command_line(eixo_command):
    options = [DATA / "reference/hbk/data.csv", "--columns", "X1,X2,X3", "--no-scale", "-k", "2"]
    facts = json.loads(eixo_command("analyze", *options, "--robust", "--json").stdout)
    assert sorted(map(int, facts["outliers"]["flagged"])) == list(range(1, 15))
    limit = source("hbk", "t2_q")["limits"]["0.95"]["T2_beta"]
    assert f"{limit:.4g}" in eixo_command("analyze", *options, "--level", "0.95").stdout


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize(("n", "k"), [(30, 4), (50, 8)])
def test_new_rows_of_a_small_wide_study_pass_the_q_limit_near_the_stated_rate(n, k, scale):
    """As spectra do: many variables, and eigenvalues that fall steadily."""
    random = np.random.default_rng(0)
    mixing = random.normal(size=(40, 120)) * 0.8 ** np.arange(40)[:, None]
    rates = []
    for _study in range(60):
        rows = random.normal(size=(n + 100, 40)) @ mixing
        found = eixo.pca(rows[:n], scale=scale).outliers(k, 0.95, new=rows[n:])
        assert found.q_limit == found.q_limit_new
        rates.append(np.mean(found.rows["q"] > found.q_limit))
    assert 0.025 < np.mean(rates) < 0.09


def test_a_minority_group_is_not_outlying():
    random = np.random.default_rng(0)
    table = np.column_stack([correlated(200, 5), random.random(200) < 0.15])
    result = eixo.pca(table, robust=True)
    assert result.n_rows >= 195
    assert len(result.loadings) == 6
    table[50, 5] = 9999
    for scale in (False, True):
        assert eixo.pca(table, robust=True, scale=scale).scale[5] < 0.5


def test_new_rows_pass_the_q_limit_of_an_imputed_model_at_the_stated_rate(tmp_path):
    random = np.random.default_rng(0)
    rows = random.normal(size=(5000, 2)) @ random.normal(size=(2, 10)) + random.normal(
        size=(5000, 10)
    )
    gappy = np.where(random.random((1000, 10)) < 0.25, np.nan, rows[:1000])
    result = eixo.pca(gappy, 2, missing="impute")
    for model in (result, eixo.load(result.save(tmp_path / "model.eixo"))):
        found = model.outliers(level=0.95, new=rows[1000:])
        assert 0.03 < np.mean(found.rows["q"] > found.q_limit) < 0.09
