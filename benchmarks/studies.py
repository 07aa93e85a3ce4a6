"""Imputation, and the other options of a real study."""

import warnings

import numpy as np
from statsmodels.multivariate.pca import PCA

import eixo
from benchmarks.harness import alternate, factor_table, report


def imputation():
    whole = factor_table(50_000, 30)
    gaps = np.random.default_rng(1).random(whole.shape) < 0.05
    table = np.where(gaps, np.nan, whole)
    ours, peer, choosing = alternate(
        lambda: eixo.pca(table, 3, missing="impute"),
        lambda: PCA(table, ncomp=3, missing="fill-em"),
        lambda: eixo.pca(table, missing="impute"),
        rounds=3,
    )
    fills = ours.answer.imputed["value"], peer.answer.project(3)[gaps]
    errors = [np.sqrt(np.mean((filled - whole[gaps]) ** 2)) for filled in fills]
    remark = "RMSE of the filled cells {:.3f} (peer {:.3f})".format(*errors)
    report("Imputation: 50,000 × 30, 3 components", ours.seconds, peer.seconds, 2, remark)
    report("The same, choosing the count", choosing.seconds)


def other_options():
    table = factor_table(200_000, 30)
    gappy = np.where(np.random.default_rng(1).random(table.shape) < 0.005, np.nan, table)
    result, positive = eixo.pca(table, 5), np.abs(table) + 1
    calls = {
        "plain fit": lambda: eixo.pca(table),
        "Hellinger transform": lambda: eixo.pca(positive, transform="hellinger"),
        "incomplete rows, with scores": lambda: eixo.pca(gappy).scores,
        "robust fit": lambda: eixo.pca(table, robust=True),
        "outliers": lambda: result.outliers().rows,
        "oblimin, with scores": lambda: result.rotate("oblimin").scores,
    }
    with warnings.catch_warnings(action="ignore", category=eixo.EixoWarning):
        for name, timing in zip(calls, alternate(*calls.values(), rounds=3), strict=True):
            report(f"200,000 × 30: {name}", timing.seconds)


WORKLOADS = [imputation, other_options]
