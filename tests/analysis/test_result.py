"""Projection, reconstruction, summaries, and a result that never changes."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import eixo
from tests.oracles import by_svd, correlated, exact_eigenvalues
from tests.references import quiet_pca


@pytest.fixture
def table():
    return pd.DataFrame(correlated(30, 4), columns=list("wxyz"))


@pytest.mark.parametrize(
    ("wanted", "count"), [(None, 3), (2, 2), (0.5, 1), (0.8, 2), (0.81, 3), (1.0, 3)]
)
def test_components_kept(wanted, count):
    result = eixo.from_matrix(np.diag([5.0, 3, 2]), n_components=wanted)
    assert list(result.eigenvalues.index) == [f"PC{k + 1}" for k in range(count)]
    assert_allclose(result.variance["cumulative"], [0.5, 0.8, 1])


def test_projection_matches_columns_by_name(table):
    result, expected = eixo.pca(table, 2), by_svd(table)[2][:5, :2]
    new = table.iloc[:5, ::-1].assign(extra=1.5, name=list("abcde")).rename(columns={"x": "X"})
    assert_allclose(result.project(new), expected)
    assert list(result.project(pl.from_pandas(new)).index) == list("abcde")
    assert_allclose(result.project(table.to_numpy()[:5]), expected)
    assert result.project(table.iloc[:0]).shape == (0, 2)


def test_an_array_projects_as_it_was_fitted(table):
    array = np.insert(table.to_numpy(), [1, 3], [7.0, 0], axis=1)
    array[:, 4] = np.arange(30) ** 2
    assert_allclose(quiet_pca(array, exclude=[4]).project(array), by_svd(table)[2])


def test_one_row_projects_as_a_series_or_a_vector(table):
    result = eixo.pca(table)
    for row in (table.iloc[3], table.iloc[3].to_dict(), table.to_numpy()[3]):
        assert_allclose(result.project(row), by_svd(table)[2][[3]])


def test_reconstruction_is_the_best_of_its_rank(table):
    centred = table - table.mean()
    left, singular, right = np.linalg.svd(centred, full_matrices=False)
    result = eixo.pca(table, scale=False)
    best = left[:, :2] * singular[:2] @ right[:2]
    assert_allclose(result.reconstruct(result.scores.to_numpy()[:, :2]) - table.mean(), best)
    third = np.outer(left[:, 2] * singular[2], right[2])
    assert_allclose(result.reconstruct(result.scores[["PC3"]]) - table.mean(), third, atol=1e-10)


def test_a_matrix_gives_what_its_table_gives(table):
    eigenvalues, loadings, _ = by_svd(table, scale=False)
    result = eixo.from_matrix(table.cov().iloc[::-1], n_rows=30)
    assert not result.scaled
    assert_allclose(result.eigenvalues, eigenvalues)
    assert_allclose(result.loadings, loadings)
    assert_allclose(eixo.from_matrix(table.cov(), scale=True).eigenvalues, by_svd(table)[0])


def test_a_matrix_in_mixed_units_stays_exact(table):
    table = table * [1e12, 1e-3, 1, 1e6]
    expected = exact_eigenvalues(table, scale=False)
    assert_allclose(eixo.from_matrix(table.cov()).eigenvalues, expected, rtol=1e-8)


def test_a_rounded_matrix_loses_its_negative_eigenvalue():
    matrix = np.array([[1, 0, 0.71], [0, 1, 0.71], [0.71, 0.71, 1]])
    result = eixo.from_matrix(matrix)
    assert_allclose(result.eigenvalues, [1 + 0.71 * np.sqrt(2), 1])
    assert "negative eigenvalues" in " ".join(result.notes)


@pytest.mark.parametrize("shape", [(20, 5), (5, 20), (100_000, 5), (6, 100_000)])
def test_the_callers_data_is_never_written_to(shape):
    array = correlated(*shape)
    array[1, 1] = np.nan
    array.flags.writeable = False
    assert np.isfinite(quiet_pca(array, 2).scores).all(axis=None)


def swap_rows(array):
    array[[1, 2]] = array[[2, 1]]


def nudge_last_cell(array):
    array[-1, -1] = np.nextafter(array[-1, -1], 0)


def negate_column(array):
    array[:, 0] *= -1


@pytest.mark.parametrize("change", [swap_rows, nudge_last_cell, negate_column])
@pytest.mark.parametrize("shape", [(100_000, 5), (6, 100_000)])
@pytest.mark.parametrize("gap", [False, True])
def test_scores_of_a_changed_array_are_an_error(change, shape, gap):
    array = correlated(*shape)
    array[0, 1] = np.nan if gap else 0
    result = quiet_pca(array, 2)
    change(array)
    with pytest.raises(eixo.EixoError, match="has changed since the fit"):
        _ = result.scores


def test_a_small_array_and_any_frame_may_change_afterwards():
    array, frame = correlated(30, 4), pd.DataFrame(correlated(100_000, 4))
    expected = [by_svd(data)[2] for data in (array, frame)]
    results = [eixo.pca(data) for data in (array, frame)]
    array[:] = 0
    frame.iloc[:, :] = 0.0
    for result, scores in zip(results, expected, strict=True):
        assert_allclose(result.scores, scores, atol=1e-8)


TABLES = [
    "eigenvalues",
    "loadings",
    "scores",
    "variance",
    "center",
    "scale",
    "dispersion",
    "standardized",
    "variables.correlations",
    "rows.distances",
    "rows.cos2",
    "coordinates(1).rows",
    "coordinates(1).variables",
    "outliers().rows",
    "rotate().loadings",
]


@pytest.mark.parametrize("name", TABLES)
def test_editing_a_table_does_not_change_the_result(table, name):
    read = partial(eval, f"result.{name}", {"result": eixo.pca(table)})
    edited = read()
    before = edited.to_numpy().copy()
    edited.iloc[0] = edited.iloc[1]
    edited.index.name = "edited"
    assert_array_equal(read(), before)
    assert read().index.name is None


def test_a_result_can_be_pickled():
    array = correlated(100_000, 4)
    assert_allclose(pickle.loads(pickle.dumps(eixo.pca(array))).scores, by_svd(array)[2], atol=1e-8)


def test_the_summary_keeps_names_as_text(table):
    table.columns = ["[red]x", "<b>y</b>", "$a$", "bell\a\x1b[2J"]
    result = eixo.pca(table)
    text, page = repr(result), result._repr_html_()
    assert f"{by_svd(table)[0][0]:.6f}" in text
    assert "[red]x" in text
    assert "\x1b" not in text
    assert "&lt;b&gt;y" in page
    assert "$a$" not in page
