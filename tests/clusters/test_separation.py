"""The statement on separate clusters, the count chosen, and the stability."""

import numpy as np
import pandas as pd
import pytest

import eixo
from benchmarks.cluster_rates import CLOUDS, groups
from eixo.analyses.clusters import separation
from tests.clusters.tables import same_partition, three_groups

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")


@pytest.mark.parametrize("name", CLOUDS)
def test_one_cloud_is_seldom_called_separate(name, monkeypatch):
    """At a true rate of 5%, more than 4 of 24 would happen under once in 100."""
    monkeypatch.setattr(separation, "DRAWS", 39)
    random = np.random.default_rng(1)
    tables = [CLOUDS[name](random, n_rows) for n_rows in (40, 150, 1000) * 8]
    assert sum(eixo.pca(table).cluster(3, 3).separate for table in tables) <= 4


@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.85, 0.15], [1 / 3] * 3, [0.2] * 5])
def test_real_groups_are_found_and_counted(shares):
    table, members = groups(np.random.default_rng(0), 300, shares, 10)
    clusters = eixo.pca(table, scale=False).cluster(n_components=4)
    assert clusters.separate
    assert same_partition(clusters.labels, members)
    assert clusters.stability.min() > 0.95
    assert "do form separate clusters" in repr(clusters)


def test_the_slices_of_a_round_cloud_are_called_what_they_are():
    clusters = eixo.pca(np.random.default_rng(0).standard_normal((200, 3)), 3).cluster()
    said = " ".join(repr(clusters).split())
    assert clusters.n_clusters >= 3
    assert "no clearly separate clusters" in said
    assert "much when the rows are resampled" in said


def test_the_test_is_not_given_where_it_would_not_hold():
    table, _groups = three_groups()
    in_time = table.set_axis(pd.date_range("2020-01-01", periods=90))
    for rows, reason in (table[:9], "too few rows"), (in_time, "order of time"):
        clusters = eixo.pca(rows, 2).cluster()
        assert (clusters.separate, np.isnan(clusters.p_value)) == (None, True)
        assert reason in repr(clusters)


def test_many_components_of_few_rows_are_not_called_separate(monkeypatch):
    monkeypatch.setattr(separation, "DRAWS", 39)
    tables = np.random.default_rng(0).standard_normal((24, 30, 300))
    assert sum(eixo.pca(table, 25).cluster(3).separate for table in tables) <= 4
