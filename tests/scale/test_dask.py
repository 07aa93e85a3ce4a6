"""Dask collections and files, on a real cluster of two worker processes on loopback."""

import json
import os
import socket

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pytest
from distributed import Client
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

import eixo
from eixo.cli import cluster as cluster_options
from eixo.model.streaming import solving
from tests.oracles import by_svd, correlated, graded
from tests.scale.tables import VARIABLES, assert_same, assert_same_table, survey

pytestmark = [
    pytest.mark.filterwarnings("ignore::eixo.EixoWarning"),
    pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning"),
    pytest.mark.xdist_group("cluster"),
]


@pytest.fixture(scope="module")
def cluster():
    with cluster_options.local_cluster(2) as started:
        yield started


@pytest.fixture
def client(cluster):
    with Client(cluster) as connected:
        yield connected


@pytest.mark.usefixtures("client")
@pytest.mark.parametrize("chunks", [(100, -1), ((0, 1, 250, 0, 48, 1), (2, 3)), (7, -1)])
def test_an_array_in_any_chunks(chunks):
    spread = np.sort((correlated(300, 5) * 2**10).round(), axis=0) / 2**10
    array = da.from_array(spread + 2.0**20, chunks=chunks)
    eigenvalues, loadings, scores = by_svd(spread)
    result = eixo.pca(array)
    assert_allclose(result.eigenvalues, eigenvalues, rtol=1e-10)
    assert_allclose(result.loadings, loadings, atol=1e-10)
    for lazy in (result.scores, result.project(array)):
        assert isinstance(lazy, da.Array)
        assert_allclose(lazy.compute(), scores, atol=1e-9)


@pytest.mark.usefixtures("client")
def test_a_frame_with_every_option():
    table = survey()
    parts = [table[:0], table[:1], table[1:500], table[500:500], table[500:]]
    frame = dd.from_delayed([dask.delayed(part) for part in parts], meta=table[:0])
    options = {"weights": "size", "transform": "sqrt", "supplementary": ["y", "region"]}
    ours, expected = eixo.pca(frame, 2, labels="town", **options), eixo.pca(table, 2, **options)
    assert_same(ours, expected)
    assert isinstance(ours.scores, dd.DataFrame)
    assert_same_table(ours.scores.compute(), expected.scores)
    assert_same_table(ours.outliers().rows.compute(), expected.outliers().rows)
    assert_same_table(ours.supplementary.v_tests, expected.supplementary.v_tests)
    assert "rows fitted, of 900" in repr(ours)


def test_a_frames_text_labels_its_rows_as_in_pandas():
    table = survey()
    ours = eixo.pca(dd.from_pandas(table, npartitions=3))
    assert_same_table(ours.scores.compute(), eixo.pca(table).scores)
    unlabelled = eixo.pca(dd.from_pandas(table[VARIABLES], npartitions=3))
    assert list(unlabelled.scores.compute().index) == list(range(900))


@pytest.mark.usefixtures("client")
def test_an_ill_conditioned_array_stays_exact():
    result = eixo.pca(da.from_array(graded(3000, 5, 6.5), chunks=(700, -1)), scale=False)
    assert_allclose(result.eigenvalues, np.logspace(0, -13, 5) / 2999, rtol=1e-8)


@pytest.mark.usefixtures("client")
@pytest.mark.parametrize("wanted", [3, 0.5])
def test_many_variables_are_solved_by_iteration(monkeypatch, wanted):
    monkeypatch.setattr(solving, "WIDEST_CROSS_PRODUCT", 100)
    table = correlated(200, 600)
    eigenvalues, loadings, _ = by_svd(table)
    result = eixo.pca(da.from_array(table, chunks=(60, 250)), wanted)
    count = result.n_components
    assert result._fit.decomposition.dispersion is None
    assert count == (3 if wanted == 3 else np.searchsorted(np.cumsum(eigenvalues), 300) + 1)
    assert_allclose(result.eigenvalues, eigenvalues[:count], rtol=1e-10)
    assert_allclose(result.loadings, loadings[:, :count], atol=1e-10)


@pytest.mark.usefixtures("client")
@pytest.mark.parametrize("as_frame", [False, True])
def test_the_estimator(as_frame):
    table = np.c_[correlated(300, 4), np.full(300, 0.1)]
    lazy = da.from_array(table, chunks=((100, 0, 1, 199), (2, 3)))
    lazy = dd.from_dask_array(lazy.rechunk({1: -1}), columns=list("abcde")) if as_frame else lazy
    ours, theirs = eixo.PCA(2, whiten=True), PCA(2, whiten=True, svd_solver="full").fit(table)
    scores = ours.fit_transform(lazy)
    assert isinstance(scores, da.Array)
    assert_allclose(scores.compute(), theirs.transform(table), atol=1e-10)
    assert_allclose(ours.explained_variance_, theirs.explained_variance_, rtol=1e-10)
    assert ours.score(lazy) == pytest.approx(PCA(2).fit(table).score(table))
    assert_allclose(
        ours.inverse_transform(scores).compute(), theirs.inverse_transform(theirs.transform(table))
    )
    assert (ours.n_samples_, ours.result_.n_rows, hasattr(ours, "feature_names_in_")) == (
        300,
        300,
        as_frame,
    )


def test_a_worker_killed_during_the_fit_changes_nothing(client, tmp_path):
    table, marker = correlated(2000, 4), tmp_path / "killed"

    def die_once(block, block_id=None):
        if block_id[0] == 13 and not marker.exists():
            marker.touch()
            os._exit(1)
        return block

    array = da.from_array(table, chunks=(100, -1)).map_blocks(die_once, dtype=float, meta=table[:0])
    result = eixo.pca(array)
    assert marker.exists()
    assert_allclose(result.eigenvalues, by_svd(table)[0], rtol=1e-10)
    assert_allclose(result.loadings, by_svd(table)[1], atol=1e-10)
    client.wait_for_workers(2, timeout=60)


def test_the_command_runs_on_the_users_cluster(cluster, client, eixo_command, tmp_path):
    table = survey()
    for place in range(3):
        table[300 * place :][:300].to_parquet(tmp_path / f"{place}.parquet", index=False)
    before = sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    options = [tmp_path / "*.parquet", "--scheduler", cluster.scheduler_address, "--json"]
    facts = json.loads(eixo_command("analyze", *options).stdout)
    assert_allclose(
        facts["eigenvalues"], by_svd(table.select_dtypes("number").dropna())[0], rtol=1e-10
    )
    assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > before

    table.assign(c=np.inf).to_parquet(tmp_path / "3.parquet", index=False)
    refused = eixo_command("analyze", *options, "--transform", "log", status=1).stderr
    assert "3.parquet': --transform log cannot take" in refused


def test_the_command_starts_its_own_cluster(eixo_command, tmp_path):
    survey()[VARIABLES].to_parquet(tmp_path / "t.parquet")
    facts = json.loads(
        eixo_command("analyze", tmp_path / "t.parquet", "--workers", "1", "--json").stdout
    )
    assert_allclose(facts["eigenvalues"], by_svd(survey()[VARIABLES].dropna())[0], rtol=1e-10)


def test_an_unreachable_scheduler(eixo_command, monkeypatch):
    monkeypatch.setattr(cluster_options, "PATIENCE", 0.3)
    with socket.socket() as ours:  # bound, so that the port is nobody else's, but not listening
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        printed = eixo_command("analyze", "--example", "students", "--scheduler", address, status=1)
    assert f"No Dask scheduler answers at '{address}'" in printed.stderr
