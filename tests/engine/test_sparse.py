"""Sparse matrices and frames, and what can be done with a partial spectrum."""

import tracemalloc
from functools import cache

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal

import eixo
from eixo.model import build
from eixo.model import residual_spectrum as left_out
from eixo.solvers import costs, moments
from eixo.sparse import Sparse
from tests.oracles import by_svd, correlated


@pytest.fixture(autouse=True)
def _as_if_large(monkeypatch):
    """No copy of a small table, and no whole spectrum for being cheap."""
    monkeypatch.setattr(build, "COPIED_CELLS", 0)
    monkeypatch.setattr(left_out, "LONGEST_EXACT_SECONDS", 0)
    monkeypatch.setattr(costs, "eigh", lambda side: 1e3 * (side == 150))
    monkeypatch.setattr(costs, "cross_product", lambda problem: 1e3)


@cache
def counts(shape=(500, 150)):
    table = correlated(*shape, factors=5)
    return (
        (table - table.mean(axis=0) - 1.5).clip(0).round() + np.eye(*shape) + np.eye(*shape[::-1]).T
    )


def with_cells_stored_twice(table):
    half = sp.csr_array(table / 2)
    return sp.csr_array((half.data.repeat(2), half.indices.repeat(2), 2 * half.indptr), table.shape)


HOLDERS = {
    "csr": sp.csr_array,
    "csc matrix": sp.csc_matrix,
    "coo": sp.coo_array,
    "whole numbers": lambda table: sp.csr_array(table.astype(np.int8)),
    "stored twice": with_cells_stored_twice,
    "frame": lambda table: pd.DataFrame(table).astype(pd.SparseDtype(float, 0)),
    "mixed frame": lambda table: pd.DataFrame(table).astype({9: pd.SparseDtype(int, 0)}),
}


@pytest.fixture
def _never_dense(monkeypatch):
    monkeypatch.setattr(Sparse, "read", lambda *block: pytest.fail("a block was made dense"))


@pytest.mark.usefixtures("_never_dense")
@pytest.mark.parametrize("shape", [(500, 150), (150, 500)])
@pytest.mark.parametrize("holder", HOLDERS)
def test_fit_scores_and_distances_without_a_dense_block(holder, shape):
    table = counts(shape)
    table = table[:, table.std(axis=0) > 0]
    data = HOLDERS[holder](table)
    eigenvalues, loadings, scores = by_svd(table)
    result = eixo.pca(data, 4)
    assert_allclose(result.eigenvalues, eigenvalues[:4], rtol=1e-8)
    assert_allclose(result.variance["proportion"][:4], eigenvalues[:4] / table.shape[1], rtol=1e-8)
    assert_allclose(result.loadings, loadings[:, :4], atol=1e-6)
    assert_allclose(result.scores, scores[:, :4], atol=1e-5)
    assert_allclose(result.project(data), scores[:, :4], atol=1e-5)
    assert_allclose(result.outliers().rows["q"], np.sum(scores[:, 4:] ** 2, axis=1), rtol=1e-5)


@pytest.mark.usefixtures("_never_dense")
@pytest.mark.parametrize(
    ("name", "function"),
    [("log1p", np.log1p), ("hellinger", lambda x: np.sqrt(x / x.sum(axis=1, keepdims=True)))],
)
def test_transforms_that_keep_zeros(name, function):
    table = counts() + np.eye(150)[np.arange(500) % 150]
    result = eixo.pca(sp.csr_array(table), 3, transform=name, scale=False)
    assert_allclose(result.eigenvalues, by_svd(function(table), False)[0][:3], rtol=1e-8)


def test_a_refused_cell_is_named():
    table = counts().copy()
    table[3, 2] = -1
    with pytest.raises(eixo.EixoError, match="column '2', in row '3'"):
        eixo.pca(sp.csr_array(table), 2, transform="sqrt")


def test_a_timestamp_an_empty_column_and_a_gap_among_sparse_columns():
    table = counts().copy()
    table[:, 0] = np.arange(500) % 17
    expected = by_svd(np.delete(table, 8, axis=0)[:, :-1])
    table[:, 0] += 2.0**42
    table[:, -1], table[8, 4] = 0, np.nan
    with pytest.warns(eixo.EixoWarning):
        result = eixo.pca(sp.csr_array(table), 3)
    assert_allclose(result.eigenvalues, expected[0][:3], rtol=1e-8)
    assert_allclose(result.scores.drop(8), expected[2][:, :3], atol=1e-4)
    assert np.isfinite(result.rows.distances).all()


def test_the_matrix_is_left_as_it_was_and_a_change_is_an_error():
    matrix = with_cells_stored_twice(counts())
    before = matrix.data.copy(), matrix.indices.copy()
    eixo.pca(matrix, 2)
    assert_array_equal(matrix.data, before[0])
    assert_array_equal(matrix.indices, before[1])

    for data in (sp.csr_array(counts()), counts().copy()):
        result = eixo.pca(data, 2)
        data[0, 0] += 1
        with pytest.raises(eixo.EixoError, match="changed since the fit"):
            _ = result.scores


@pytest.mark.parametrize("holder", [sp.csr_array, np.asarray])
@pytest.mark.parametrize("shape", [(500, 150), (150, 500)])
@pytest.mark.parametrize("count", [2, 6])
def test_the_limit_of_q_needs_no_whole_spectrum(holder, shape, count, tmp_path):
    table = counts(shape)
    weights = np.arange(shape[0]) % 4 + 1
    result = eixo.pca(holder(table), count, scale=False, weights=weights)
    assert len(result.variance) < 100
    exact = eixo.pca(table, scale=False, weights=weights).outliers(count)
    assert result.outliers().q_limit == pytest.approx(exact.q_limit, rel=0.01)
    saved = eixo.load(result.save(tmp_path / "model.eixo"))
    assert saved.outliers(new=table[:3]).q_limit == pytest.approx(exact.q_limit_new, rel=0.01)


def test_a_matrix_whose_dense_form_would_take_terabytes(tmp_path):
    size, strengths = 300_000, np.array([40.0, 30, 20])
    cells = np.r_[strengths, np.full(size // 100 - 3, 0.01)]
    places = np.arange(len(cells)) * 100
    # Each column that varies is x in one row and -x in another, so its variance is its eigenvalue.
    matrix = sp.csr_array(
        (np.r_[cells, -cells], (np.r_[places, places + 1], np.r_[places, places])), (size, size - 1)
    )
    tracemalloc.start()
    result = eixo.pca(matrix, 3, scale=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e9
    assert_allclose(result.eigenvalues, 2 * strengths**2 / (size - 1), rtol=1e-8)
    assert "PC3" in repr(result)


def test_rounding_does_not_build_up_along_a_long_column(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(moments, "is_quicker_sparse", lambda values: True)
    random = np.random.default_rng(0)
    dose = 1.1 * (random.random(400_000) < 0.75)
    table = np.c_[dose, dose + 0.0105 * (random.random(400_000) < 0.01)]
    result = eixo.pca(sp.csr_array(table), scale=False)
    assert_allclose(result.eigenvalues, by_svd(table, False)[0], rtol=1e-8)


def topics(n_rows=900, n_columns=120):
    """A few words to a row, mostly from the columns of one of three topics."""
    random = np.random.default_rng(4)
    rows = np.repeat(np.arange(n_rows), 4)
    columns = (random.zipf(1.3, len(rows)) + rows % 3 * 40) % n_columns
    return sp.csr_array((random.uniform(1, 3, len(rows)), (rows, columns)), (n_rows, n_columns))


@pytest.mark.parametrize("apart", [True, False])
@pytest.mark.parametrize("scale", [True, False])
def test_cross_validation_of_a_sparse_matrix(monkeypatch, apart, scale):
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from eixo.analyses.common import folds

    monkeypatch.setattr(folds, "_is_quicker_apart", lambda *_: apart)
    monkeypatch.setattr(folds, "PATIENCE", 0)
    matrix = topics()
    table = matrix.toarray()
    target = table @ np.random.default_rng(0).normal(size=table.shape[1])
    model = make_pipeline(
        StandardScaler(with_std=scale), PCA(4, svd_solver="full"), LinearRegression()
    )
    errors = []
    for rows in folds.deal(len(table), 5, seed=0):
        model.fit(np.delete(table, rows, axis=0), np.delete(target, rows))
        errors += list(model.predict(table[rows]) - target[rows])
    found = eixo.pca(matrix, 4, scale=scale).cross_validate(target, folds=5).scores["rmse"]
    assert_allclose(found[4], np.sqrt(np.mean(np.square(errors))), rtol=1e-8)


@pytest.mark.parametrize("options", [{}, {"scale": False}, {"weights": np.arange(900) % 5 + 1}])
def test_shuffling_a_sparse_matrix_is_shuffling_its_dense_table(monkeypatch, options):
    monkeypatch.setattr("eixo.analyses.permutation.formulas.is_quicker_sparse", lambda values: True)
    matrix = topics()
    monkeypatch.setattr("eixo.analyses.permutation.formulas.MOST_CELLS_MADE_DENSE", 0)
    dense = eixo.pca(matrix.toarray(), **options).permutation_test(199)
    monkeypatch.setattr("eixo.analyses.permutation.formulas._of_dense", None)
    found = eixo.pca(matrix, **options).permutation_test(199)
    assert_allclose(found.axes.iloc[:, 0], dense.axes.iloc[:, 0], rtol=1e-8)
    assert_allclose(found.axes.iloc[:50, 1], dense.axes.iloc[:50, 1], rtol=0.02)
    assert found.p_value == pytest.approx(dense.p_value, abs=0.1)


def test_shuffled_columns_keep_their_values():
    matrix = topics()
    shuffled = Sparse.of(matrix).with_columns_shuffled(np.random.default_rng(0)).read()
    assert np.array_equal(np.sort(shuffled, axis=0), np.sort(matrix.toarray(), axis=0))
    assert not np.array_equal(shuffled, matrix.toarray())


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("mean", [0, 1e7])
def test_the_likelihood_of_sparse_rows_is_the_normal_density(scale, mean):
    from scipy.stats import multivariate_normal

    table = topics().toarray()
    table[:, 0] += mean
    model = eixo.PCA(3, scale=scale).fit(sp.csr_array(table))
    expected = multivariate_normal(model.mean_, model.get_covariance()).logpdf(table)
    assert_allclose(model.score_samples(sp.csr_array(table)), expected, rtol=1e-8)
    table[3, 5] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        model.score_samples(sp.csr_array(table))
