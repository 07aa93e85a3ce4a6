"""A few components of tables large enough for the Krylov solver to do real work."""

from functools import cache, partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

import eixo
from eixo.arrays import Dense
from eixo.solvers import passes, routes
from eixo.solvers.covariance import by_covariance
from eixo.solvers.iterative import by_krylov
from eixo.solvers.krylov import SlowConvergenceError
from eixo.solvers.leading import RoughError
from eixo.solvers.problem import Problem
from eixo.solvers.routes import fastest_route
from eixo.solvers.solve import Route, choose_route, solve
from eixo.sparse import Sparse
from tests.oracles import by_svd, correlated

KRYLOV = Route(by_krylov, "tested")
TALL, WIDE = (700, 160), (160, 700)
shapes = pytest.mark.parametrize("shape", [TALL, WIDE], ids=["tall", "wide"])
stores = pytest.mark.parametrize(
    "store", [Dense, lambda table: Sparse.of(csr_array(table))], ids=["dense", "sparse"]
)


def with_spectrum(shape, eigenvalues):
    random = np.random.default_rng(0)
    noise = random.normal(size=(shape[0], len(eigenvalues)))
    left = np.linalg.qr(noise - noise.mean(axis=0))[0]
    right = np.linalg.qr(random.normal(size=(shape[1], len(eigenvalues))))[0]
    return left * np.sqrt(np.asarray(eigenvalues) * (shape[0] - 1)) @ right.T


@cache
def table_of(kind, shape):
    """The table, and the same less whatever would cost an SVD its digits."""
    table = (correlated(*shape, factors=8) * 2**10).round() / 2**10
    noise = np.random.default_rng(1).normal(size=shape)
    if kind == "large means":
        return table + 2.0**40, table
    if kind == "sorted":
        table = table[np.argsort(table[:, 0])]
        return table + 2.0**30, table
    table = {
        "factors": table,
        "flat": noise,
        "one huge unit": table * np.r_[1e5, np.ones(shape[1] - 1)],
        "a row far out": np.vstack([table[:1] * 300, table[1:]]),
        "opposite columns": np.c_[noise[:, :1] * 9, noise[:, 2:], noise[:, :1] * -9],
        "tiny": table * 1e-120,
    }[kind]
    return table, table


def problem_of(table, wanted, scale=False, store=Dense, **options):
    precision = float(np.finfo(table.dtype).eps)
    return Problem(store(table), len(table) - 1, scale, wanted, precision=precision, **options)


@shapes
@stores
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(
    "kind", ["factors", "flat", "large means", "sorted", "one huge unit", "a row far out", "tiny"]
)
def test_eigenvalues_signs_and_loadings_are_those_of_an_svd(kind, scale, store, shape, monkeypatch):
    monkeypatch.setattr(passes, "BLOCK_CELLS", 2**12)
    table, plain = table_of(kind, shape)
    eigenvalues, loadings, _ = by_svd(plain, scale)
    solution = solve(problem_of(table, 6, scale, store), KRYLOV)
    assert not solution.complete
    assert_allclose(solution.eigenvalues, eigenvalues[: len(solution.eigenvalues)], rtol=1e-8)
    assert_allclose(solution.loadings, loadings[:, :6], atol=1e-6)


@shapes
def test_a_tie_of_opposite_loadings_goes_to_the_first_variable(shape):
    solution = solve(problem_of(table_of("opposite columns", shape)[0], 2), KRYLOV)
    assert solution.loadings[0, 0] > 0.5


@shapes
@pytest.mark.parametrize("count", [3, 24, 30])
def test_an_eigenvalue_repeated_more_often_than_the_block_is_wide(shape, count):
    spectrum = np.r_[9, 7, np.full(22, 5.0), np.linspace(2, 1, 100)]
    problem = problem_of(with_spectrum(shape, spectrum), count)
    solution = solve(problem, KRYLOV)
    assert_allclose(solution.eigenvalues, spectrum[: len(solution.eigenvalues)], rtol=1e-8)
    if count >= 24:
        assert_allclose(solution.loadings, solve(problem).loadings, atol=1e-6)


@shapes
@stores
def test_weights_and_a_share_of_the_variance(shape, store):
    table = table_of("factors", shape)[0]
    repeats = np.arange(shape[0]) % 3 + 1
    problem = Problem(store(table), repeats.sum() - 1.0, True, 0.9, repeats.astype(float))
    eigenvalues, loadings, _ = by_svd(np.repeat(table, repeats, axis=0))
    count = np.argmax(np.cumsum(eigenvalues) >= 0.9 * shape[1]) + 1
    solution = solve(problem, KRYLOV)
    assert_allclose(solution.eigenvalues[:count], eigenvalues[:count], rtol=1e-8)
    assert_allclose(solution.loadings, loadings[:, :count], atol=1e-6)


@shapes
@stores
def test_a_rank_below_the_count(shape, store):
    solution = by_krylov(problem_of(with_spectrum(shape, [3, 2, 1]) + 0.5, 5, store=store))
    assert solution.complete
    assert_allclose(solution.eigenvalues, [3, 2, 1], rtol=1e-8)


@shapes
def test_the_iteration_refuses_what_it_cannot_vouch_for(shape):
    with pytest.raises(RoughError):
        by_krylov(problem_of(with_spectrum(shape, [3, 2, 1e-14]), 5))
    with pytest.raises(SlowConvergenceError):
        by_krylov(problem_of(table_of("flat", shape)[0], 5), most_passes=3)


@shapes
def test_then_a_direct_route_takes_over(shape, monkeypatch):
    monkeypatch.setattr(routes.costs, "likely_passes", lambda *given: 0)
    flat = table_of("flat", shape)[0]
    steep = [3, 2, 1e-13]
    for table, expected in [(flat, by_svd(flat, False)[0]), (with_spectrum(shape, steep), steep)]:
        route = fastest_route(problem_of(table, 5), patience=0)
        assert "passes" in route.why
        found = solve(problem_of(table, 5), route).eigenvalues
        assert len(found) >= min(5, len(expected))
        assert_allclose(found, expected[: len(found)], rtol=1e-8)


SINGLE_TABLES = {
    "factors": lambda shape: correlated(*shape, factors=8),
    "flat": lambda shape: table_of("flat", shape)[0] + 100,
    "large means": lambda shape: correlated(*shape) + 1e4,
    "steep": partial(with_spectrum, eigenvalues=np.logspace(0, -9, 30)),
    "one huge unit": lambda shape: table_of("one huge unit", shape)[0],
    "yes or no": lambda shape: 1.0 * (table_of("flat", shape)[0] > 1),
    "squares that vanish": lambda shape: correlated(*shape) * np.r_[1e-30, np.ones(shape[1] - 1)],
    "squares that overflow": lambda shape: correlated(*shape) * 1e30,
}


@shapes
@pytest.mark.parametrize("passes_expected", [0, 1e9], ids=["krylov", "direct"])
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("kind", SINGLE_TABLES)
def test_float32_keeps_its_promise(kind, scale, passes_expected, shape, monkeypatch):
    monkeypatch.setattr(routes.costs, "likely_passes", lambda *given: passes_expected)
    monkeypatch.setattr(routes.costs, "krylov_pass", lambda problem: 1e-9)
    table = SINGLE_TABLES[kind](shape).astype(np.float32)
    problem = problem_of(table, 12, scale)
    solution = solve(problem, fastest_route(problem, patience=0))
    expected = by_svd(table, scale)[0][: len(solution.eigenvalues)]
    assert solution.columns.varies.all()
    assert np.all(
        np.abs(solution.eigenvalues - expected) <= 1e-4 * np.maximum(expected, 1e-3 * expected[0])
    )
    assert_allclose(solution.loadings.T @ solution.loadings, np.eye(12), atol=1e-3)


def route_for(shape, wanted):
    table = np.broadcast_to(0.0, shape)
    return fastest_route(problem_of(table, wanted))


def test_the_route_follows_the_cost():
    assert route_for((600, 400), 2) == choose_route((600, 400))
    assert "passes" in route_for((20_000, 5_000), 20).why
    assert "passes" in route_for((20_000, 200_000), 20).why
    assert "passes" not in route_for((20_000, 5_000), None).why
    assert "passes" not in route_for((2_000_000, 50), 2).why


def test_a_gap_in_a_large_table_is_still_found(monkeypatch):
    monkeypatch.setattr(routes.costs, "eigh", lambda side: (side == 400) * 1e3)
    table = correlated(900, 400)
    table[5, 7] = np.nan
    with pytest.warns(eixo.EixoWarning, match="1 row"):
        result = eixo.pca(table, 2)
    assert len(result.variance) < 400
    assert_allclose(result.eigenvalues, by_svd(np.delete(table, 5, axis=0))[0][:2], rtol=1e-8)


@pytest.mark.parametrize("blocks", [10, 20, 50])
def test_float32_keeps_its_promise_among_many_equal_values(blocks):
    block = np.random.default_rng(0).random((1000 // blocks, 300 // blocks))
    table = np.kron(np.eye(blocks), block).astype(np.float32)
    truth = by_svd(table, False)[0]
    problem = Problem(Dense(table), len(table) - 1, False, single=True)
    error = by_covariance(problem).eigenvalues - truth
    assert np.max(np.abs(error) / np.maximum(truth, 1e-3 * truth[0])) < 1e-4


def test_float32_finds_the_commonest_of_many_levels():
    levels = np.r_[np.repeat(np.arange(20_000), 3), [7] * 20, [11] * 20]
    table = csr_array((np.ones(len(levels), np.float32), (np.arange(len(levels)), levels)))
    # Two indicators, each of a share s of the rows, correlate -s / (1 - s).
    assert_allclose(eixo.pca(table, 1).eigenvalues, 1 / (1 - 23 / len(levels)), rtol=1e-5)


@stores
def test_float32_iteration_keeps_its_promise_on_sorted_categories(store, monkeypatch):
    levels = np.sort(np.random.default_rng(0).zipf(1.3, 60_000) % 40)
    table = (0.3 * (levels[:, None] == np.arange(40)) + 0.1).astype(np.float32)
    monkeypatch.setattr(routes.costs, "cross_product", lambda problem: 1e3)
    problem = Problem(store(table), len(table) - 1, True, 10, precision=routes.SINGLE_EPSILON)
    found = solve(problem, fastest_route(problem)).eigenvalues
    assert_allclose(found, by_svd(table)[0][: len(found)], rtol=1e-4)
