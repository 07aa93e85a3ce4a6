"""Threads, BLAS settings and memory."""

import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from threadpoolctl import threadpool_info, threadpool_limits

import eixo
from eixo.solvers.threads import in_parallel
from tests.oracles import by_svd, correlated


def blas_threads():
    return [
        library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"
    ]


def test_concurrent_fits_are_right_and_leave_blas_as_found():
    tables = [
        correlated(*shape, seed) for seed in range(4) for shape in [(40_000, 30), (30, 40_000)]
    ]
    before = blas_threads()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda table: eixo.pca(table, 2).scores, tables))
    assert blas_threads() == before
    for table, scores in zip(tables, results, strict=True):
        assert_allclose(scores, by_svd(table)[2][:, :2], atol=1e-7)


@pytest.mark.parametrize("limit", [1, 3])
def test_the_callers_thread_limit_stays_and_changes_no_result(limit):
    table = correlated(150_000, 12)
    with threadpool_limits(limit, user_api="blas"):
        before = blas_threads()
        result = eixo.pca(table)
        assert blas_threads() == before
    assert_allclose(result.loadings, by_svd(table)[1], atol=1e-9)


def test_blas_is_restored_after_a_failure():
    def fail(tasks):
        raise KeyError(next(tasks))

    before = blas_threads()
    with pytest.raises(KeyError):
        in_parallel(fail, range(16))
    assert blas_threads() == before


@pytest.mark.parametrize("holder", ["array", "wide", "pandas", "polars"])
def test_a_fit_makes_no_copy_of_the_table(holder):
    table = np.random.default_rng(0).random((100, 200_000) if holder == "wide" else (10**6, 20))
    columns = {f"x{column}": table[:, column] for column in range(20)}
    data = {
        "pandas": lambda: pd.DataFrame({"name": pd.Categorical(["a"]).repeat(10**6), **columns}),
        "polars": lambda: pl.DataFrame(columns),
    }.get(holder, lambda: table)()
    with threadpool_limits(1):
        tracemalloc.start()
        eixo.pca(data, 1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < (0.2 if holder == "wide" else 0.1) * table.nbytes


def test_a_job_too_large_for_memory_is_refused_with_the_way_on():
    table = np.broadcast_to(np.arange(400_000.0), (500_000, 400_000))
    with pytest.raises(eixo.EixoError, match=r"GB of memory.*columns="):
        eixo.pca(table)


def test_a_matrix_too_large_for_memory_is_refused():
    result = eixo.pca(np.random.default_rng(0).random((3, 400_000)))
    with pytest.raises(eixo.EixoError, match="GB of memory"):
        _ = result.dispersion


def test_the_summary_loads_no_heavy_library():
    program = (
        "import sys; from eixo.cli.main import main;"
        "main(['analyze', '--example', 'decathlon'], standalone_mode=False);"
        "print('loaded:', *{'pandas', 'scipy', 'matplotlib', 'sklearn'} & {*sys.modules})"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert printed.stdout.splitlines()[-1] == b"loaded:"
