"""Small tables on which other tools go wrong."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import eixo
from tests.oracles import by_svd
from tests.references import DATA, quiet_pca

PITFALLS = DATA / "pitfalls"


def path(name):
    return PITFALLS / name / "input.csv"


def notes(result):
    return " ".join(result.notes)


@pytest.mark.parametrize("name", sorted(folder.name for folder in PITFALLS.iterdir()))
def test_eigenvalues(name):
    expected = json.loads((PITFALLS / name / "expected.json").read_text(encoding="utf-8"))
    result = quiet_pca(path(name), scale=expected["mode"] == "cor")
    assert result.n_rows == expected["complete_rows"]
    # Those are of the decimals as typed, which near 1.7e9 a float holds only to 1e-7.
    tolerance = 1e-7 if name == "large-offset" else 1e-8
    assert_allclose(result.eigenvalues, [e for e in expected["eigenvalues"] if e], rtol=tolerance)


def test_a_constant_column_is_dropped_and_named():
    with pytest.warns(eixo.EixoWarning, match="'dose' is constant"):
        result = eixo.pca(path("constant-column"))
    assert list(result.loadings.index) == ["a", "b", "c"]


def test_projection_equals_the_fitted_scores():
    result = eixo.pca(path("dask-transform"), 2, scale=False)
    assert_allclose(
        result.project(path("dask-transform")).abs().iloc[0], [0.648609, 2.603831], 1e-6
    )


def test_repeated_labels_and_the_label_na_are_kept():
    labels = list(eixo.pca(path("duplicate-labels")).scores.index)
    lines = path("duplicate-labels").read_text(encoding="utf-8").splitlines()[1:]
    assert labels == [line.split(",")[0] for line in lines]
    assert "NA" in labels


def test_scores_have_the_eigenvalues_as_variances():
    scores = eixo.pca(path("eigenvalue-and-score-scale")).scores
    assert scores["PC1"].std() == pytest.approx(1.38715, abs=5e-6)


def test_large_offsets_are_removed_before_projecting():
    result = eixo.pca(path("large-offset"), scale=False)
    assert_allclose(result.project(path("large-offset")).var(), result.eigenvalues, rtol=1e-8)


def test_mixed_units_whiten_to_unit_variance():
    result = eixo.pca(path("mixed-units"), scale=False)
    assert_allclose(result.coordinates(2).rows.std(), 1, rtol=1e-8)
    assert "'gdp' dominates" in notes(result)


@pytest.mark.parametrize(("ddof", "expected"), [(1, [1.08163, 2.20841]), (0, [1.11959, 2.28592])])
def test_one_component_projects_to_a_table(ddof, expected):
    table = pd.read_csv(path("one-component-predict"))
    scores = eixo.pca(table, 1, ddof=ddof).project(table.iloc[:2])
    assert_allclose(scores.abs(), np.c_[expected], atol=5e-6)


def test_noise_gets_its_true_axes():
    table = np.random.default_rng(6).normal(size=(600, 120))
    result = eixo.pca(table, 2, scale=False)
    assert_allclose(result.eigenvalues, [2.05015, 2.01702], atol=5e-6)
    assert_allclose(result.loadings, by_svd(table, scale=False)[1][:, :2], atol=1e-10)


def test_tied_loadings_keep_their_signs_in_any_row_order():
    table = pd.read_csv(path("sign-tie"))
    for seed in range(20):
        loadings = eixo.pca(table.sample(frac=1, random_state=seed)).loadings
        assert_allclose(loadings.loc["x"], np.sqrt(0.5))


@pytest.mark.parametrize("holder", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
def test_a_sparse_table_is_centred(holder):
    table = pd.read_csv(path("sparse-centering")).to_numpy()
    eigenvalues, _, scores = by_svd(table, scale=False)
    count = np.searchsorted(np.cumsum(eigenvalues) / eigenvalues.sum(), 0.9) + 1
    assert_allclose(eixo.pca(holder(table), 0.9, scale=False).scores, scores[:, :count], atol=1e-9)


def test_tied_eigenvalues_are_reported():
    assert "not determined" in notes(eixo.pca(path("tied-eigenvalues")))


def test_a_total_column_is_named():
    result = eixo.pca(path("whiten-total-column"), scale=False)
    assert "'a', 'b', 'c' and 'total' are linearly dependent" in notes(result)
    assert_allclose(result.coordinates(2).rows.std(), [1, 1, 1])


def test_a_supplementary_variable_does_not_shape_the_axes():
    result = eixo.pca(path("supplementary-variable"), supplementary="v4")
    assert_allclose(result.eigenvalues, [2.010234, 0.854893, 0.134874], atol=5e-7)
    correlations = result.supplementary.correlations.loc["v4"].abs()
    assert_allclose(correlations[:2], [0.969956, 0.072622], atol=5e-7)


def test_projecting_changes_no_outlier():
    table = pd.read_csv(path("outliers-after-transform"))
    result = eixo.pca(table, 2)
    result.project(pd.DataFrame([table.mean()] * 300))
    rows = result.outliers().rows
    assert len(rows) == 60
    assert_allclose(rows.iloc[0][["t2", "q"]].astype(float), [23.2177, 20.6970], atol=5e-5)


@pytest.mark.parametrize(
    ("normalize", "expected"), [(True, [0.72564, 0.51170]), (False, [0.75047, 0.47454])]
)
def test_varimax_reaches_the_optimum_and_says_which(normalize, expected):
    rotation = eixo.pca(path("varimax-variants"), 2).rotate("varimax", normalize=normalize)
    assert_allclose(sorted(rotation.loadings.loc["v2"].abs(), reverse=True), expected, atol=1e-5)
    assert ("with Kaiser" if normalize else "without Kaiser") in repr(rotation)
