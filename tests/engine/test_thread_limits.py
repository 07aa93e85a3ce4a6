"""The limit on BLAS's threads, in a new process, where no earlier test has loaded or set it."""

import subprocess
import sys

START = """
import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits
import eixo
from eixo.solvers.threads import SINGLE_THREADED_BLAS

def counts():
    return {one["num_threads"] for one in threadpool_info() if one["user_api"] == "blas"}

def fit():
    eixo.pca(np.random.default_rng(0).random((200, 40)))
"""


def run(program):
    subprocess.run([sys.executable, "-c", START + program], check=True)


def test_another_thread_can_set_a_limit_after_a_fit():
    run("""
from concurrent.futures import ThreadPoolExecutor

def limited(count):
    with threadpool_limits(count):
        return counts()

fit()
with ThreadPoolExecutor(1) as pool:
    assert all(found <= {count} for count, found in zip([1, 2], pool.map(limited, [1, 2])))
""")


def test_a_library_loaded_after_the_first_fit_is_held_too():
    run("""
fit()
import scipy.linalg
before = counts()
with SINGLE_THREADED_BLAS.held():
    assert counts() <= {1}
assert counts() == before
""")


def test_a_library_loaded_under_the_limit_is_held_by_the_next_one():
    run("""
before = counts()
with SINGLE_THREADED_BLAS.held():
    import scipy.linalg
    with SINGLE_THREADED_BLAS.held():
        assert counts() <= {1}
assert counts() == before
""")
