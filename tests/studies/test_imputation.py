"""`missing="impute"`."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import eixo
from eixo.solvers import imputation
from tests.oracles import by_svd, correlated
from tests.references import DATA, assert_matches, case, signs, source


def with_gaps(table, share=0.1, seed=0):
    return np.where(np.random.default_rng(seed).random(table.shape) < share, np.nan, table)


def plain_iteration(table, k, weights):
    """The algorithm as published, with a full SVD in each of very many passes."""
    (n, p), gaps, shares = table.shape, np.isnan(table), weights / weights.sum()
    filled = np.where(gaps, np.nanmean(table, axis=0), table)
    for _ in range(1500):
        mean = shares @ filled
        std = np.sqrt(shares @ (filled - mean) ** 2)
        standard = (filled - mean) / std
        _, singular, axes = np.linalg.svd(standard * np.sqrt(shares)[:, None], full_matrices=False)
        values = singular**2
        noise = min(values[k], n * p / min(p, n - 1) * values[k:].sum() / ((n - 1 - k) * (p - k)))
        fitted = standard @ axes[:k].T * (1 - noise / values[:k]) @ axes[:k]
        filled = np.where(gaps, fitted * std + mean, table)
    return filled


@pytest.mark.parametrize(("key", "scale"), [("scaled", True), ("unscaled", False)])
def test_missmda(key, scale):
    expected = source("airquality", "missMDA::imputePCA")[key]
    result = case("airquality").fit(missing="impute", n_components=2, scale=scale)
    ours = result.imputed.set_index("variable", append=True)["value"]
    theirs = {(cell["row"], cell["column"]): cell["value"] for cell in expected["imputed"]}
    assert len(ours) == len(theirs)
    assert_allclose(ours[list(theirs)], list(theirs.values()), rtol=1e-6)
    assert_allclose(result.variance["eigenvalue"], expected["prcomp"]["eigenvalues"], rtol=1e-6)
    assert (result.n_rows, result.rows.estimated.sum()) == (153, 42)
    whole = {**expected["prcomp"]["scores"], "columns": ["PC1", "PC2"]}
    whole["values"] = [line[:2] for line in whole["values"]]
    assert_matches(result.scores, whole, signs(result.scores, whole), 1e-6)


@pytest.mark.parametrize("shape", [(40, 6), (12, 30)])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("k", [2, 4])
def test_acceleration_ends_where_the_plain_iteration_does(shape, weighted, k):
    table = with_gaps(correlated(*shape, seed=k), 0.15)
    weights = np.random.default_rng(1).uniform(1, 1 + 3 * weighted, len(table))
    result = eixo.pca(table, k, missing="impute", weights=weights if weighted else None)
    expected = plain_iteration(table, k, weights)[np.isnan(table)]
    assert_allclose(result.imputed["value"], expected, rtol=1e-5)


@pytest.mark.parametrize("rank", [0, 1, 3, 5])
def test_the_count_chosen_is_the_true_rank(rank):
    table = with_gaps(correlated(400, 20, factors=rank))
    result = eixo.pca(table, missing="impute")
    said = f"uses {rank} component" if rank else "better than the means"
    assert said in " ".join(result.notes)
    assert result.n_components == 20


def test_cells_are_listed_in_their_own_units():
    table = np.exp(with_gaps(correlated(50, 5)) / 9)
    logged = eixo.pca(np.log(table), 2, missing="impute").imputed["value"]
    assert_allclose(
        eixo.pca(table, 2, missing="impute", transform="log").imputed["value"], np.exp(logged)
    )


def test_a_whole_table_is_left_alone():
    table = correlated(20, 4)
    result = eixo.pca(table, missing="impute")
    assert result.imputed.empty
    assert_allclose(result.scores, by_svd(table)[2])


def test_empty_rows_and_constant_columns_are_not_filled_into_the_fit():
    table = pd.DataFrame(with_gaps(np.c_[correlated(40, 5), np.full(40, 0.1)])).add_prefix("x")
    table.loc[0] = np.nan
    with pytest.warns(eixo.EixoWarning, match="'x5' is constant.*no usable value"):
        result = eixo.pca(table, 2, missing="impute")
    expected = by_svd(plain_iteration(table.to_numpy()[1:, :5], 2, np.ones(39)))[0]
    assert_allclose(result.eigenvalues, expected[:2], rtol=1e-6)


def test_it_says_when_it_has_not_converged(monkeypatch):
    monkeypatch.setattr(imputation.impute, "__defaults__", (1e-9, 3))
    with pytest.warns(eixo.EixoWarning, match="did not converge in 3 passes"):
        case("airquality").table.pipe(eixo.pca, 2, missing="impute")


def test_on_the_command_line(eixo_command, tmp_path):
    columns = ",".join(case("airquality").setup["active"])
    options = [
        "--columns",
        columns,
        "--missing",
        "impute",
        "-k",
        "2",
        "--json",
        "--figures",
        "none",
    ]
    printed = eixo_command(
        "analyze", DATA / "reference/airquality/data.csv", *options, "--out", tmp_path
    )
    expected = source("airquality", "missMDA::imputePCA")["scaled"]["imputed"]
    assert json.loads(printed.stdout)["imputation"] == {
        "cells": 44,
        "n_components": 2,
        "converged": True,
    }
    listed = pd.read_csv(tmp_path / "imputed.csv")["value"]
    assert_allclose(sorted(listed), sorted(cell["value"] for cell in expected), rtol=1e-6)
