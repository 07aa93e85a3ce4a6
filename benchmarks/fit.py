"""Fitting tables in memory, and the start-up of the command."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import eixo
from benchmarks.harness import (
    added_memory,
    alternate,
    factor_table,
    python,
    relative_error,
    report,
    true_eigenvalues,
)

PEER_SCRIPT = """
import sys, pandas
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
table = pandas.read_csv(sys.argv[1]).select_dtypes("number")
fit = PCA().fit(StandardScaler().fit_transform(table))
print(fit.explained_variance_ratio_, fit.components_)
"""


def compare(workload, table, target, *, scale=True, count=None, scores=False, truth=None, **how):
    solver = how.pop("solver", "auto")

    def ours():
        result = eixo.pca(table, count, scale=scale)
        return result.eigenvalues, result.loadings, result.scores if scores else None

    def peer():
        model = PCA(count, svd_solver=solver)
        fit = model.fit_transform if scores else model.fit
        fit(StandardScaler().fit_transform(table) if scale else table)
        # StandardScaler divides by n and PCA by n - 1. That is a convention, not an error.
        return model.explained_variance_ * (1 - scale / len(table))

    mine, theirs = alternate(ours, peer, **how)
    truth = true_eigenvalues(table, scale) if truth is None else truth
    errors = relative_error(mine.answer[0], truth), relative_error(theirs.answer, truth)
    remark = "error {:.0e} (peer {:.0e})".format(*errors)
    if (size := np.asarray(table[:1]).nbytes * len(table)) > 2**24:
        output = sum(part.to_numpy().nbytes for part in mine.answer if part is not None)
        remark += f"  work space {(added_memory(ours) - output) / size:.1%} of the input"
    report(workload, mine.seconds, theirs.seconds, target, remark)
    return truth


def tall():
    table = factor_table(2_000_000, 50)
    truth = compare("Tall: 2,000,000 × 50", table, 6)
    compare("Tall, with 10 scores", table, 3, count=10, scores=True, truth=truth)
    weights = np.random.default_rng(1).uniform(0.5, 2, len(table))
    plain, weighted = alternate(lambda: eixo.pca(table), lambda: eixo.pca(table, weights=weights))
    cost = weighted.seconds / plain.seconds
    report("Tall, weighted", weighted.seconds, remark=f"{cost:.2f} times the plain fit; limit 1.5")


def narrow():
    compare("Narrow: 5,000,000 × 12", factor_table(5_000_000, 12), 10)


def broad():
    compare("Broad: 200,000 × 500", factor_table(200_000, 500, factors=100, decay=0.7), 2.4)


def wide():
    table = factor_table(500, 100_000)
    options = {"scale": False, "count": 10, "solver": "arpack"}
    truth = compare("Wide: 500 × 100,000, 10 components", table, 2.5, **options)
    compare("Wide, all components", table, 5, scale=False, truth=truth, rounds=3)


def small():
    frame = pd.DataFrame(factor_table(5570, 11)).add_prefix("x")
    compare("Small: 5,570 × 11 frame, with scores", frame, 2, scores=True, calls=100)


def start_up():
    path = eixo.example("decathlon")
    ours, peer = alternate(
        lambda: python("-m", "eixo", "analyze", path),
        lambda: python("-c", PEER_SCRIPT, path),
        rounds=9,
    )
    report("Summary of a small CSV, whole process", ours.seconds, peer.seconds, 3)


def other_tables():
    """Shapes and layouts without a target, to show that the tuning is not for the table above."""
    table = factor_table(1_300_000, 37, seed=2)
    truth = compare("1,300,000 × 37, Fortran order", np.asfortranarray(table), None, rounds=3)
    frame = pd.concat({f"x{j}": pd.Series(table[:, j]) for j in range(37)}, axis=1)
    compare("The same, a frame of separate columns", frame, None, truth=truth, rounds=3)
    compare("The same, whole numbers", (table * 100).astype(np.int32), None, rounds=3)
    noise = factor_table(300_000, 130, factors=0)
    compare("300,000 × 130, flat spectrum", noise, None, rounds=3)
    compare("180 × 70,000, correlation", factor_table(180, 70_000), None, rounds=3)


WORKLOADS = [tall, narrow, broad, wide, small, start_up, other_tables]
