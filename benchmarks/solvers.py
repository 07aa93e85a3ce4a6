"""A few components of large, sparse and float32 tables; the choice of route; `transform`."""

from dataclasses import replace
from functools import partial

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import LinearOperator, eigsh
from sklearn.decomposition import PCA

import eixo
from benchmarks.harness import added_memory, alternate, factor_table, relative_error, report
from eixo.arrays import Dense
from eixo.estimator.fitting import PATIENCE
from eixo.solvers.iterative import by_krylov
from eixo.solvers.problem import Problem
from eixo.solvers.routes import fastest_route
from eixo.solvers.solve import Route, choose_route, solve


def sparse_table(n_rows, n_columns, density, factors=100, decay=0.7):
    """Counts whose rates follow factors of falling strength, as those of genes or words do."""
    random = np.random.default_rng(0)
    strengths = 0.5 * np.arange(1, factors + 1) ** -decay
    pattern = (random.standard_normal((factors, n_columns)) * strengths[:, None]).astype(np.float32)
    typical = random.standard_normal(n_columns, dtype=np.float32) / 2
    parts = []
    for rows in np.array_split(np.arange(n_rows), max(n_rows * n_columns // 2**22, 1)):
        levels = random.standard_normal((len(rows), factors), dtype=np.float32) @ pattern + typical
        levels += random.random(levels.shape, dtype=np.float32)
        levels -= np.quantile(levels[:40], 1 - density)
        parts.append(sp.csr_array(np.ceil(4 * levels.clip(0))))
    return sp.vstack(parts, format="csr").astype(np.float64)


def leading_eigenvalues(table, count):
    """In float64, by LAPACK on the centred cross-product, or by ARPACK if that is too large."""
    mean = np.asarray(table.mean(axis=0, dtype=np.float64))
    if sp.issparse(table) or min(table.shape) > 2500:

        def product(vector):
            scores = table @ vector - mean @ vector
            return table.T @ scores - mean * scores.sum()

        operator = LinearOperator((table.shape[1],) * 2, product, dtype=np.float64)
        values = eigsh(operator, count, return_eigenvectors=False, rng=0)
    elif table.shape[0] < table.shape[1]:
        values = np.linalg.eigvalsh((centred := table - mean) @ centred.T)
    else:
        parts = (part - mean for part in np.array_split(table, max(table.size // 2**24, 1)))
        values = np.linalg.eigvalsh(sum(part.T @ part for part in parts))
    return np.sort(values)[::-1][:count] / (table.shape[0] - 1)


def compare(workload, table, count, solver, target, rounds=3):
    def analysis():
        return eixo.pca(table, count, scale=False).eigenvalues

    def estimator():
        return eixo.PCA(count).fit(table).explained_variance_

    def peer():
        return PCA(count, svd_solver=solver, random_state=0).fit(table).explained_variance_

    *ours, theirs = alternate(analysis, estimator, peer, rounds=rounds)
    truth = leading_eigenvalues(table, count)
    size = table.data.nbytes + table.indices.nbytes if sp.issparse(table) else table.nbytes
    memory = f"  work space {added_memory(analysis) / size:.1%} of the input"
    for name, mine, extra in zip(("pca", "PCA"), ours, (memory, ""), strict=True):
        errors = relative_error(mine.answer, truth), relative_error(theirs.answer, truth)
        remark = "error {:.0e} (peer {:.0e})".format(*errors) + extra
        report(f"{workload}, eixo.{name}", mine.seconds, theirs.seconds, target, remark)


def embeddings():
    table = factor_table(300_000, 768, dtype=np.float32)
    compare("Embeddings: 300,000 × 768 float32, 10", table, 10, "auto", 1.5)


def pixels():
    """Mostly zeros, whose equal values must be stirred before a product in float32."""
    table = factor_table(60_000, 784, factors=100, decay=0.7, dtype=np.float32)
    table = (table - table.mean(axis=0) - 3).clip(0) / 10
    for count in (10, 50, 784):
        compare(f"Pixels: 60,000 × 784 float32, {count}", table, count, "auto", 1)


def wide():
    compare("Wide: 500 × 100,000, 10", factor_table(500, 100_000), 10, "arpack", 2.5, rounds=5)


def large():
    table = factor_table(20_000, 5_000, factors=100, decay=0.7)
    compare("Large: 20,000 × 5,000, 20", table, 20, "arpack", 4, rounds=2)


def sparse():
    table = sparse_table(100_000, 10_000, 0.047)
    compare(f"Sparse: {table.nnz / 1e6:.0f} M values, 50", table, 50, "arpack", 4, rounds=1)


def transform():
    table = factor_table(100_000, 768, dtype=np.float32)
    counts = sparse_table(20_000, 3_000, 0.05)
    cases = [
        ("one row of 768", table, table[:1], 10, 1000),
        ("one row of 768, 256 components", table, table[:1], 256, 1000),
        ("100 rows of 768", table, table[:100], 10, 300),
        ("100,000 × 768 float32", table, table, 10, 1),
        ("100,000 × 768 float32, 256 components", table, table, 256, 1),
        ("2,000,000 × 50", *[factor_table(2_000_000, 50)] * 2, 10, 1),
        ("sparse, one row", counts, counts[:1], 20, 300),
        ("sparse, 20,000 × 3,000", counts, counts, 20, 1),
    ]
    for name, fitted, rows, count, calls in cases:
        models = [kind(count).fit(fitted[:2000]) for kind in (eixo.PCA, PCA)]
        sides = [partial(model.transform, rows) for model in models]
        ours, peer = alternate(*sides, rounds=3, calls=calls)
        report(f"transform: {name}", ours.seconds, peer.seconds, 1)


SHAPES = [(100, 10), (2_000, 100), (100_000, 100), (3_000, 600), (30_000, 600), (3_000, 1_500)]
SHAPES += [(100, 2_000), (600, 10_000)]


def grid():
    """Each shape with factors and, at one count, with none: a flat spectrum."""
    for shape in SHAPES:
        for factors, counts in ((100, (2, 40)), (0, (5,))):
            table = factor_table(*shape, factors=factors, decay=0.7)
            for count in counts:
                if count < min(shape):
                    kind = "" if factors else ", flat"
                    calls = int(np.clip(4e6 // table.size, 2, 200))
                    yield f"{shape[0]:,} × {shape[1]:,}{kind}, {count}", table, count, calls


def routes():
    """The route chosen, beside the best of them all."""
    for name, table, count, calls in grid():
        problem = Problem(Dense(table), len(table) - 1, False, count)
        direct = choose_route(table.shape)
        sides = {
            "chosen": lambda problem=problem: solve(problem, fastest_route(problem, PATIENCE)),
            "whole spectrum": partial(solve, problem, direct),
            "leading pairs": partial(solve, replace(problem, partial=True), direct),
            "Krylov": partial(solve, problem, Route(by_krylov, "forced")),
        }
        timings = alternate(*sides.values(), rounds=4, calls=calls)
        seconds = dict(zip(sides, (timing.seconds for timing in timings), strict=True))
        chosen, best = seconds.pop("chosen"), min(seconds, key=seconds.get)
        excess = chosen / seconds[best]
        remark = f"{excess:.2f} times the best ({best}); limit 1.3{' MISSED' * (excess > 1.3)}"
        report(f"Route: {name}", chosen, remark=remark)


def scikit_learn():
    """The estimator, beside the fastest of scikit-learn's solvers that is within 1e-8."""
    for name, table, count, calls in grid():
        n_rows, n_columns = table.shape
        solvers = ["arpack"]  # "randomized" misses 1e-8 at every count but the smallest
        solvers += ["randomized"] * (count <= 2)
        solvers += ["covariance_eigh"] * (n_columns <= min(n_rows, 2_000))
        solvers += ["full"] * (table.size <= 2e5)  # beyond that it is never the fastest
        models = [eixo.PCA(count), *(PCA(count, svd_solver=s, random_state=0) for s in solvers)]
        ours, *peers = alternate(*(partial(m.fit, table) for m in models), rounds=4, calls=calls)
        truth = leading_eigenvalues(table, count)
        errors = [relative_error(model.explained_variance_, truth) for model in models]
        rivals = zip((peer.seconds for peer in peers), solvers, errors[1:], strict=True)
        seconds, solver, error = min(rival for rival in rivals if rival[2] <= 1e-8)
        remark = f"error {errors[0]:.0e} ({solver} {error:.0e})"
        report(f"Estimator: {name}", ours.seconds, seconds, 1, remark)


WORKLOADS = [embeddings, pixels, wide, large, sparse, transform, routes, scikit_learn]
