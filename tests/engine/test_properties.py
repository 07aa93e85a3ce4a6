"""What must not change a result: shifts, units, the order of rows, and chunking."""

from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import eixo
from eixo.arrays import Dense, Patched, subset
from eixo.solvers.moments import Moments, moments
from tests.oracles import correlated

seeds = st.integers(0, 2**32 - 1)
tables = st.builds(correlated, st.integers(3, 40), st.integers(1, 25), seeds)


def assert_same(one, other, tolerance=1e-8):
    assert_allclose(one.eigenvalues, other.eigenvalues, rtol=tolerance)
    assert_allclose(one.loadings, other.loadings, atol=100 * tolerance)


@given(tables, st.booleans(), st.integers(0, 30), seeds)
def test_shifts(table, scale, power, seed):
    table = (table * 2**16).round() / 2**16  # so that the shift rounds nothing
    shifts = np.random.default_rng(seed).integers(-3, 4, table.shape[1]) * 2.0**power
    assert_same(eixo.pca(table + shifts, scale=scale), eixo.pca(table, scale=scale))


@given(tables, seeds)
def test_units_in_a_correlation_pca(table, seed):
    units = 10.0 ** np.random.default_rng(seed).integers(-100, 100, table.shape[1])
    assert_same(eixo.pca(table * units), eixo.pca(table))


@given(tables, seeds)
def test_units_do_not_change_the_rank_of_a_covariance_pca(table, seed):
    table = np.column_stack([table, table.sum(axis=1)])
    units = 10.0 ** np.random.default_rng(seed).integers(-12, 12, table.shape[1])
    rank = min(len(table) - 1, table.shape[1] - 1)
    assert eixo.pca(table * units, scale=False).n_components == rank


@given(tables, st.booleans(), seeds)
def test_row_order(table, scale, seed):
    order = np.random.default_rng(seed).permutation(len(table))
    shuffled, original = eixo.pca(table[order], scale=scale), eixo.pca(table, scale=scale)
    assert_same(shuffled, original)
    assert_allclose(shuffled.scores, original.scores.iloc[order], atol=1e-6)


@given(tables, st.lists(st.integers(0, 40), max_size=6), st.sampled_from([0, 2.0**30]), seeds)
def test_chunking(table, cuts, offset, seed):
    table = np.sort((table * 2**16).round() / 2**16, axis=0)
    weights = np.random.default_rng(seed).uniform(0.1, 9, len(table))
    parts = zip(
        np.split(table + offset, sorted(cuts)), np.split(weights, sorted(cuts)), strict=True
    )
    merged = reduce(Moments.__add__, (moments(Dense(rows), their) for rows, their in parts))
    expected = np.atleast_2d(np.cov(table.T, aweights=weights, ddof=0))
    assert_allclose(merged.scatter / merged.weight, expected, rtol=1e-10, atol=1e-12)
    assert_allclose(merged.mean, np.average(table, axis=0, weights=weights) + offset, rtol=1e-13)


@pytest.mark.parametrize("n_columns", [2, 3, 8, 9, 12, 17, 50, 96])
@pytest.mark.parametrize("order", ["C", "F"])
def test_products_by_strips_on_any_processor(n_columns, order, monkeypatch):
    monkeypatch.setattr("eixo.solvers.products.has_small_kernels", lambda: True)
    table = np.asarray(correlated(600_000 // n_columns, n_columns), order=order)
    assert_allclose(moments(Dense(table)).scatter / (len(table) - 1), np.cov(table.T), atol=1e-11)


@given(tables, st.booleans(), st.sampled_from([0, 1]))
def test_identities(table, scale, ddof):
    result = eixo.pca(table, scale=scale, ddof=ddof)
    total = table.shape[1] if scale else table.var(axis=0, ddof=ddof).sum()
    assert_allclose(result.eigenvalues.sum(), total)
    assert_allclose(result.scores.var(ddof=ddof), result.eigenvalues, rtol=1e-8)
    assert_allclose(result.reconstruct(result.project(table)), table, atol=1e-8)
    assert_allclose(result.variables.communalities, 1)
    assert_allclose(result.rows.cos2.sum(axis=1), 1)
    assert_allclose(result.rows.contributions.sum(), 100)


selections = st.slices(9).filter(lambda part: (part.step or 1) > 0) | st.sets(
    st.integers(0, 8), min_size=1
).map(lambda chosen: np.array(sorted(chosen)))


@given(selections, selections, st.slices(9).filter(lambda part: (part.step or 1) > 0))
def test_views_of_blocks_read_as_indexing_would(rows, columns, part):
    table = np.arange(81.0).reshape(9, 9)
    patched = Patched(Dense(table.copy()), np.array([2, 5]), -table[[2, 5]])
    table[[2, 5]] *= -1
    assert_allclose(subset(patched, rows, columns).read(part), table[rows][:, columns][part])
