"""The accuracy promise, on every route."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from unittest.mock import patch

import array_api_strict as xp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csc_array, csr_array

import eixo
from eixo.arrays import Dense
from eixo.solvers import costs, moments, passes
from eixo.solvers.covariance import by_covariance
from eixo.solvers.gram import by_gram
from eixo.solvers.iterative import by_krylov
from eixo.solvers.leading import RoughError
from eixo.solvers.problem import Problem
from eixo.solvers.solve import Route, choose_route, solve
from eixo.solvers.stable import by_svd as stable_svd
from eixo.sparse import Sparse
from eixo.tables.sources import as_table
from tests.oracles import by_svd, correlated, exact_eigenvalues, graded


def krylov(problem):
    """As in a fit, a direct route takes over where the iteration will not vouch for itself."""
    with suppress(RoughError):
        return by_krylov(problem)
    return choose_route(problem.values.shape).run(problem)


def leading_only(route):
    def run(problem):
        wanted = min(problem.values.shape[0] - 1, problem.values.shape[1])
        with patch.object(costs, "matrix_pass", lambda problem: 1e-12):
            return route(replace(problem, wanted=wanted, partial=True))

    return run


def stored_as(store, route):
    def run(problem):
        with patch.object(moments, "is_quicker_sparse", lambda values: True):
            return route(replace(problem, values=store(problem.values.read())))

    return run


def on_device(table):
    array = xp.asarray(table, device=xp.Device("device1"))
    return as_table(array).numbers(np.arange(table.shape[1]))


STORES = {
    "csr": lambda table: Sparse.of(csr_array(table)),
    "csc": lambda table: Sparse.of(csc_array(table)),
    "device": on_device,
}
MAIN_ROUTES = {"covariance": by_covariance, "gram": by_gram, "krylov": krylov}
ROUTES = {
    **MAIN_ROUTES,
    "svd": stable_svd,
    "leading of covariance": leading_only(by_covariance),
    "leading of gram": leading_only(by_gram),
    **{
        f"{name} {kind}": stored_as(store, route)
        for name, route in MAIN_ROUTES.items()
        for kind, store in STORES.items()
    },
}
every_route = pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)
both_matrices = pytest.mark.parametrize("scale", [True, False])


def with_total(table, first, last):
    return np.column_stack([table, table[:, first:last].sum(axis=1)])


UNITS = 10.0 ** np.array([12, -3, 0, 7, -14, 2])
WHOLE = np.random.default_rng(0).integers(0, 10**13, (40, 2)).astype(float)
# Each with its rank.
HARD = {
    "ordinary": (correlated(30, 6), 6),
    "wide": (correlated(7, 20), 6),
    "square": (correlated(6, 6), 5),
    "two rows": (correlated(2, 4), 1),
    "just safe to square": (graded(40, 6, 2.9), 6),
    "ill-conditioned": (graded(40, 6, 5), 6),
    "nearly singular": (graded(40, 6, 7.3), 6),
    "wide and nearly singular": (graded(8, 25, 7.3), 7),
    "cut short by the rank": (graded(40, 8, 8.6) + 1, 7),
    "wide and cut short by the rank": (graded(9, 25, 8.6), 7),
    "mixed units, cut short by the rank": (graded(40, 6, 9) * np.logspace(-3, 3, 6), 5),
    "mixed units": (correlated(30, 6) * UNITS, 6),
    "mixed units, ill-conditioned": (graded(40, 6, 6) * UNITS, 6),
    "wide, one huge variable": (correlated(8, 20) * np.r_[1e14, np.ones(19)], 7),
    "large means": (correlated(30, 5) + 1e11, 5),
    "sorted with large means": (np.sort(correlated(30, 5), axis=0) + 1e9, 5),
    "first row far out": (np.vstack([np.full(4, 1e5), correlated(30, 4)]), 4),
    "a total": (with_total(correlated(30, 4), 0, 3), 4),
    "a total of large means": (with_total(correlated(30, 3).round(2) + 1.7e9, 0, 2), 3),
    "a huge total beside rates": (with_total(np.c_[correlated(40, 2) * 1e-4, WHOLE], 2, 4), 4),
    "repeated rows, wide": (np.tile(correlated(4, 15), (2, 1)), 3),
    "tiny": (correlated(30, 4) * 1e-120, 4),
    "huge": (correlated(30, 4) * 1e120, 4),
}


@cache
def truth(name, scale):
    return exact_eigenvalues(HARD[name][0], scale)


def run(route, table, scale, **options):
    return solve(Problem(Dense(table), len(table) - 1, scale, **options), Route(route, "tested"))


@every_route
@both_matrices
@pytest.mark.parametrize("name", HARD)
def test_every_eigenvalue_is_within_1e_8(route, scale, name):
    table, rank = HARD[name]
    solution = run(route, table, scale)
    assert_allclose(solution.eigenvalues, truth(name, scale)[:rank], rtol=1e-8)
    assert_allclose(solution.loadings.T @ solution.loadings, np.eye(rank), atol=1e-8)
    scores = (table - solution.columns.mean) * solution.columns.factor @ solution.loadings
    assert_allclose(scores.var(axis=0, ddof=1), solution.eigenvalues, rtol=1e-7)


@every_route
def test_a_thin_direction_of_large_variables_hides_no_small_one(route):
    random = np.random.default_rng(0)
    start = random.integers(1.6e12, 1.63e12, 60)  # milliseconds, and an end a moment later
    table = np.c_[start, start + random.integers(0, 300, 60), random.normal(size=(60, 2))]
    assert_allclose(run(route, table, False).eigenvalues, exact_eigenvalues(table, False), 1e-7)


@pytest.mark.parametrize("error", [1e-4, 1e-3, 1e-2])
def test_the_rounding_of_a_large_total_displaces_no_small_variable(error):
    random = np.random.default_rng(0)
    parts, small = random.normal(size=(60, 2)) * 1e9, random.normal(size=(60, 2)) * 1e-3
    table = np.c_[parts, parts.sum(axis=1) + error * random.normal(size=60), small]
    loadings = eixo.pca(table, scale=False).loadings.to_numpy()
    assert (np.sum(loadings[3:] ** 2, axis=1) > 0.95).all()


@every_route
@both_matrices
@pytest.mark.parametrize("shape", [(300, 7), (9, 300), (2500, 3), (5, 2500)])
def test_routes_agree_with_an_svd_in_blocks_and_threads(route, scale, shape, monkeypatch):
    if max(shape) > 1000 and route not in (choose_route(shape).run, krylov):
        shape = (40, 40)
    monkeypatch.setattr(passes, "BLOCK_CELLS", 64)
    table = correlated(*shape)
    eigenvalues, loadings, _ = by_svd(table, scale)
    solution = run(route, table, scale)
    assert_allclose(solution.eigenvalues, eigenvalues, rtol=1e-8)
    assert_allclose(solution.loadings, loadings, atol=1e-8)


@every_route
@both_matrices
def test_whole_weights_equal_repeated_rows(route, scale):
    table, repeats = correlated(12, 5), np.arange(1, 13)
    problem = Problem(Dense(table), repeats.sum() - 1, scale, weights=repeats.astype(float))
    solution = solve(problem, Route(route, "tested"))
    eigenvalues, loadings, _ = by_svd(np.repeat(table, repeats, axis=0), scale)
    assert_allclose(solution.eigenvalues, eigenvalues, rtol=1e-10)
    assert_allclose(solution.loadings, loadings, atol=1e-10)


@every_route
def test_a_constant_column_adds_nothing(route):
    table = correlated(20, 3)
    solution = run(route, np.insert(table, 1, 0.1, axis=1), scale=False)
    assert_allclose(solution.eigenvalues, by_svd(table, False)[0], rtol=1e-10)
    assert (solution.loadings[1] == 0).all()


@every_route
def test_equal_eigenvalues_get_the_same_axes_on_every_route(route):
    design = np.array(np.meshgrid(*[[-1.0, 1.0]] * 3)).reshape(3, -1).T * [0.3, 7, 11] + 0.1
    assert_allclose(run(route, design, scale=True).loadings, np.eye(3), atol=1e-12)


@pytest.mark.parametrize("shape", [(150_000, 8), (30, 40_000)])
@pytest.mark.parametrize("layout", ["C", "F", "strided", "float32", "int16"])
def test_large_tables_in_any_layout(shape, layout):
    table = correlated(*shape)
    table = {
        "C": table,
        "F": np.asfortranarray(table),
        "strided": np.repeat(table, 2, axis=1)[::-1, ::2],
        "float32": table.astype(np.float32),
        "int16": (table * 300).astype(np.int16),
    }[layout]
    eigenvalues, _, scores = by_svd(table)
    result = eixo.pca(table, 3)
    tolerance = 1e-4 if layout == "float32" else 1e-9
    assert_allclose(result.eigenvalues, eigenvalues[:3], rtol=tolerance)
    assert_allclose(result.scores, scores[:, :3], atol=tolerance * np.abs(scores).max())


def test_a_long_ill_conditioned_table_stays_exact():
    table = graded(200_000, 6, 6.5)
    expected = np.logspace(0, -13, 6) / (len(table) - 1)
    assert_allclose(eixo.pca(table, scale=False).eigenvalues, expected, rtol=1e-8)


def test_a_long_sorted_table_with_large_means_stays_exact():
    spread = np.sort(correlated(1_500_000, 3) * 2**10, axis=0).round() + correlated(1_500_000, 3, 1)
    shifted = spread + 2.0**42
    expected = by_svd(shifted - 2.0**42, scale=False)[0]
    assert_allclose(eixo.pca(shifted, scale=False).eigenvalues, expected, rtol=1e-8)


def test_single_precision_rounding_is_not_a_component():
    table = with_total(correlated(200, 3), 0, 3).astype(np.float32)
    assert eixo.pca(table).n_components == 3


def test_a_wide_table_reports_only_eigenvalues_that_it_can_vouch_for():
    table = graded(12, 200_000, 6)
    result = eixo.pca(table, 2, scale=False)
    reported = result.variance["eigenvalue"]
    assert_allclose(reported, np.logspace(0, -12, 11)[: len(reported)] / 11, rtol=1e-8)
    assert_allclose(result.variance["proportion"].iloc[0], 1 / np.logspace(0, -12, 11).sum())
