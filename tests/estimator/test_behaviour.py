"""The estimator against scikit-learn's exact solver, an SVD and closed forms."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal
from sklearn.decomposition import PCA as Reference
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import eixo
from tests.oracles import by_svd, correlated, exact_eigenvalues, graded

ATTRIBUTES = [
    *("components_", "explained_variance_", "explained_variance_ratio_", "singular_values_"),
    *("mean_", "noise_variance_", "n_components_"),
]


def assert_same_fit(one, other, tolerance=1e-9):
    for name in ATTRIBUTES:
        assert_allclose(
            getattr(one, name), getattr(other, name), tolerance, tolerance, err_msg=name
        )


@pytest.mark.parametrize("shape", [(60, 8), (9, 30), (1500, 700)])
@pytest.mark.parametrize("n_components", [1, 3, 0.6])
@pytest.mark.parametrize("holder", [np.asarray, sp.csr_array])
def test_attributes_and_methods_are_scikit_learns(shape, n_components, holder):
    table, new = correlated(*shape), correlated(5, shape[1], seed=1)
    ours, theirs = eixo.PCA(n_components), Reference(n_components, svd_solver="full")
    assert_allclose(ours.fit_transform(holder(table)), theirs.fit_transform(table), atol=1e-6)
    assert_same_fit(ours, theirs, 1e-7)
    scores = theirs.transform(new)
    assert_allclose(ours.transform(holder(new)), scores, atol=1e-4)
    assert_allclose(ours.inverse_transform(scores), theirs.inverse_transform(scores), atol=1e-4)
    assert_allclose(ours.score_samples(holder(new)), theirs.score_samples(new), rtol=1e-6)
    assert_allclose(ours.get_covariance(), theirs.get_covariance(), atol=1e-5)
    assert_allclose(ours.get_precision(), theirs.get_precision(), atol=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_mle_is_scikit_learns(seed):
    table = correlated(25 + 5 * seed, 12, seed, factors=seed + 1)
    assert eixo.PCA("mle").fit(table).n_components_ == Reference("mle").fit(table).n_components_


def test_mle_with_tied_eigenvalues():
    design = np.array(np.meshgrid(*[[-1.0, 1.0]] * 6)).reshape(6, -1).T
    assert eixo.PCA("mle").fit(design * [5, 5, 1, 1, 1, 1]).n_components_ == 2
    assert eixo.PCA("mle").fit(design).n_components_ == 1


def test_a_solver_hint_never_makes_the_answer_approximate():
    table = np.random.default_rng(6).normal(size=(600, 120))
    model = eixo.PCA(2, svd_solver="randomized", iterated_power=0, tol=1.0, copy=False)
    before, (eigenvalues, _, scores) = table.copy(), by_svd(table, scale=False)
    assert_allclose(model.fit_transform(table), scores[:, :2], atol=1e-6)
    assert_allclose(model.explained_variance_, eigenvalues[:2], rtol=1e-8)
    assert_array_equal(table, before)


def test_past_the_rank_the_columns_are_zero():
    table = correlated(40, 3)
    model = eixo.PCA(4, whiten=True)
    scores = model.fit_transform(np.c_[table, table.sum(axis=1)])
    assert_allclose(scores.std(axis=0, ddof=1), [1, 1, 1, 0])
    assert not model.components_[3].any()
    assert model.explained_variance_[3] == 0
    assert not eixo.PCA(2).fit_transform(np.ones((5, 3))).any()


def test_mixed_units_and_large_means_are_whitened_right():
    table = correlated(50, 4) * [1e11, 1e5, 1e-2, 1e-3] + [0, 1e12, 0, 0]
    assert_allclose(eixo.PCA(whiten=True).fit_transform(table).std(axis=0, ddof=1), 1, rtol=1e-7)


def test_scaling_leaves_no_column_out():
    table = correlated(30, 3)
    frame = pd.DataFrame({"id": range(30), "dose": 0.1, **dict(zip("abc", table.T, strict=True))})
    model = eixo.PCA(4, scale=True).set_output(transform="pandas")
    scores = model.fit_transform(frame.set_axis(range(100, 130)))
    assert_allclose(scores, by_svd(frame.drop(columns="dose"))[2], atol=1e-9)
    assert list(scores.columns) == ["pca0", "pca1", "pca2", "pca3"]
    assert_allclose(model.inverse_transform(scores), frame, atol=1e-9)
    assert list(model.result_.loadings.index) == ["id", "a", "b", "c"]
    assert model.result_.scores.index[0] == 100


@pytest.mark.parametrize("options", [{"scale": True}, {"whiten": True}])
def test_the_likelihood_is_in_the_columns_own_units(options):
    table = correlated(40, 4) * [1, 10, 100, 1000]
    expected = multivariate_normal(table.mean(axis=0), np.cov(table.T)).logpdf(table)
    model = eixo.PCA(**options).fit(table)
    assert_allclose(model.score_samples(table), expected)
    assert_allclose(model.get_precision(), np.linalg.inv(np.cov(table.T)))


@pytest.mark.parametrize("scale", [False, True])
def test_a_weight_counts_its_row(scale):
    table, repeats = correlated(30, 5), np.arange(30) % 4
    weighted = eixo.PCA(3, scale=scale).fit(table, sample_weight=repeats)
    eigenvalues, _, scores = by_svd(table.repeat(repeats, axis=0), scale)
    assert_allclose(weighted.explained_variance_, eigenvalues[:3])
    assert_allclose(weighted.transform(table.repeat(repeats, axis=0)), scores[:, :3], atol=1e-9)
    with pytest.raises(ValueError, match="Multiply them"):
        eixo.PCA().fit(table, sample_weight=repeats / repeats.sum())


@pytest.mark.parametrize("cuts", [[1], [40], [1, 2, 3, 20], list(range(1, 41))])
@pytest.mark.parametrize("n_columns", [6, 60])
def test_batches_of_any_size(cuts, n_columns):
    table = np.sort((correlated(41, n_columns) * 2**10).round() / 2**10, axis=0)
    model = eixo.PCA(3)
    for batch in np.split(table + 2.0**40, cuts):
        model = pickle.loads(pickle.dumps(model.partial_fit(batch)))
    reference = Reference(3, svd_solver="full").fit(table)
    reference.mean_ += 2.0**40
    assert_same_fit(model, reference)
    assert model.n_samples_ == model.result_.n_rows == 41


def test_batches_of_an_ill_conditioned_table_stay_exact():
    table, model = graded(40, 6, 7), eixo.PCA()
    for batch in np.split(table, 8):
        model.partial_fit(batch)
    assert_allclose(model.explained_variance_, exact_eigenvalues(table, False), rtol=1e-8)


def test_weighted_and_sparse_batches_go_on_from_a_fit():
    table, repeats = correlated(30, 5), np.arange(30) % 4
    model = eixo.PCA(2, scale=True).fit(table[:9], sample_weight=repeats[:9])
    with pytest.raises(ValueError, match="no longer at hand"):
        pickle.loads(pickle.dumps(model)).partial_fit(table)
    model.partial_fit(sp.csr_array(table[9:]), sample_weight=repeats[9:])
    eigenvalues, _, scores = by_svd(table.repeat(repeats, axis=0))
    assert_allclose(model.explained_variance_, eigenvalues[:2])
    assert_allclose(model.transform(table.repeat(repeats, axis=0)), scores[:, :2], atol=1e-9)


@pytest.mark.parametrize("holder", [np.asarray, sp.csr_array])
def test_float32_stays_float32_in_a_large_transform(holder):
    table = correlated(3000, 100).astype(np.float32)
    model = eixo.PCA(3)
    scores = model.fit_transform(holder(table))
    assert scores.dtype == model.components_.dtype == model.mean_.dtype == np.float32
    assert_allclose(scores, by_svd(table, False)[2][:, :3], atol=2e-3)
    table[2999, 99] = np.nan
    for method in (model.transform, model.fit, model.score):
        with pytest.raises(ValueError, match="contains NaN"):
            method(holder(table))


def test_a_pickle_has_the_model_and_not_the_rows():
    table = correlated(60_000, 6)
    model = eixo.PCA(2).fit(table)
    assert_allclose(model.result_.scores, by_svd(table, False)[2][:, :2], atol=1e-8)
    pickled = pickle.dumps(model)
    assert len(pickled) < 10_000
    restored = pickle.loads(pickled)
    assert_allclose(restored.result_.project(table[:4]), restored.transform(table[:4]))
    with pytest.raises(eixo.EixoError, match="rows of the table are needed"):
        _ = restored.result_.scores


def test_a_changed_array_is_an_error_for_the_result_alone():
    table = correlated(60_000, 6)
    model = eixo.PCA(2).fit(table)
    table[0] += 1
    with pytest.raises(eixo.EixoError, match="changed since the fit"):
        _ = model.result_.scores
    assert model.transform(table).shape == (60_000, 2)


def test_a_sign_changed_by_hand_takes_effect():
    table = correlated(20, 4)
    model = eixo.PCA(2).fit(table)
    model.components_[0] *= -1
    scores = by_svd(table, False)[2][:, :2]
    assert_allclose(model.transform(table), scores * [-1, 1], atol=1e-9)
    assert_allclose(model.result_.scores, scores, atol=1e-9)


def test_a_grid_search_finds_what_scikit_learns_does():
    table = correlated(90, 6)
    target, grid = table[:, 0] > table[:, 0].mean(), {"pca__n_components": [1, 2, 5]}
    ours, theirs = (
        GridSearchCV(make_pipeline(step, LogisticRegression()), grid, cv=3).fit(table, target)
        for step in (eixo.PCA(), Reference())
    )
    assert_allclose(ours.cv_results_["mean_test_score"], theirs.cv_results_["mean_test_score"])


def test_scikit_learn_is_loaded_only_for_the_estimator():
    program = "import sys, eixo; assert 'sklearn' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("noise", [3e-2, 1e-3, 2e-4])
def test_float32_keeps_the_variance_that_is_left_out(noise):
    random = np.random.default_rng(0)
    table = random.normal(size=(1300, 5)) @ random.normal(size=(5, 435))
    table = (table + noise * random.normal(size=table.shape)).astype(np.float32)
    left_out = by_svd(table, False)[0][5:]
    assert_allclose(eixo.PCA(5).fit(table).noise_variance_, left_out.mean(), rtol=1e-3)


def test_a_float32_batch_does_not_coarsen_earlier_ones():
    table = np.random.default_rng(0).normal(size=(500, 2)) * [1, 0.1] + [1e7, 0]
    last = np.array([[1e7, 0]], np.float32)
    model = eixo.PCA(2).partial_fit(table).partial_fit(last)
    assert_allclose(model.explained_variance_, by_svd(np.vstack([table, last]), False)[0], 1e-8)


@pytest.mark.parametrize("shape", [(200, 30), (40, 20_000)])
def test_vanishing_columns_do_not_stop_an_unscaled_fit(shape):
    distances = np.linspace(0, 1, shape[0])[:, None] - np.linspace(0, 4, shape[1])
    table = np.exp(-100 * distances**2)
    assert_allclose(eixo.PCA(2).fit(table).explained_variance_, by_svd(table, False)[0][:2], 1e-8)


def test_a_gap_in_a_row_of_no_weight_is_refused_as_any_other():
    table = correlated(20, 3)
    table[0] = np.nan
    with pytest.raises(ValueError, match="Input X contains NaN"):
        eixo.PCA().fit(table, sample_weight=np.arange(20))
