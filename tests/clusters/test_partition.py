"""Ward's tree, k-means and the profiles, against R, SciPy and direct computations."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import fcluster, ward

import eixo
from eixo.analyses.clusters import partition, points
from eixo.analyses.clusters.assignment import nearest
from eixo.analyses.clusters.kmeans import lloyd
from eixo.analyses.clusters.points import Points
from eixo.analyses.clusters.profiles import profiles_of
from eixo.analyses.clusters.ward import ward_tree
from eixo.model.derived import DerivedModel
from tests.clusters.tables import hcpc, same_partition, three_groups

CASES = ["usarrests", "decathlon"]


def within_share(scores, labels):
    return np.sum((scores - scores.groupby(labels).transform("mean")).to_numpy() ** 2) / np.sum(
        scores.to_numpy() ** 2
    )


@pytest.mark.parametrize("name", CASES)
def test_wards_partition_is_rs_and_k_means_does_no_worse(name):
    table, expected = hcpc(name)
    result = eixo.pca(table, expected["n_components"])
    clusters = result.cluster(expected["n_clusters"])
    tree = clusters._typology.hierarchy.tree
    leaf_of_row = nearest(tree.leaves.at, result.scores.to_numpy())
    assert same_partition(tree.branches(expected["n_clusters"])[1][leaf_of_row], expected["ward"])
    share = within_share(result.scores, clusters.labels)
    assert share <= expected["within_share"] + 1e-12
    assert clusters.within_share == pytest.approx(share, abs=1e-12)


@pytest.mark.parametrize("name", CASES)
def test_the_v_tests_of_hcpcs_partition_are_its_own(name):
    table, expected = hcpc(name)
    result = eixo.pca(table, expected["n_components"])
    centres = result.scores.groupby(np.array(expected["consolidated"])).mean().to_numpy()
    model = DerivedModel(result.loadings.to_numpy(), {"centres": centres})
    assert_allclose(profiles_of(result._fit, model).v_tests, expected["v_tests"]["values"], 1e-9)


def test_usarrests_has_hcpcs_clusters_with_their_numbers():
    table, expected = hcpc("usarrests")
    result = eixo.pca(table)
    clusters = result.cluster(4, 2)
    assert clusters.labels.tolist() == expected["consolidated"]
    assert_allclose(clusters.v_tests, expected["v_tests"]["values"], 1e-9)
    assert_allclose(clusters.means, table.groupby(clusters.labels).mean())
    scores = result.scores.iloc[:, :2]
    distances = np.hypot(*(scores - scores.groupby(clusters.labels).transform("mean")).T.to_numpy())
    for number, rows in pd.Series(distances, table.index).groupby(clusters.labels):
        typical = clusters.typical_rows.loc[number]
        assert typical["row"].tolist() == rows.nsmallest(5).index.tolist()
        assert_allclose(typical["distance"], rows.nsmallest(5), atol=1e-5)
    assert "Cluster 3 (9 rows) is high in 'Murder' (13.50 against 7.79)" in clusters.sentences[3]


@pytest.mark.parametrize("dimensions", [1, 3, 12])
def test_the_weighted_tree_is_scipys_of_repeated_rows(dimensions):
    random = np.random.default_rng(dimensions)
    at, times = random.lognormal(size=(700, dimensions)), random.choice([1, 1, 2, 9], 700)
    tree, merges = ward_tree(Points(at, times.astype(float))), ward(np.repeat(at, times, axis=0))
    assert_allclose(np.sqrt(2 * tree.costs), merges[-699:, 2], rtol=1e-7)
    for count in 2, 7, 40:
        ours = np.repeat(tree.branches(count)[1], times)
        assert same_partition(ours, fcluster(merges, count, "maxclust"))


def test_a_tree_of_tied_distances_adds_up_to_the_total():
    grid = np.argwhere(np.ones((25, 25))).astype(float)
    total = np.sum((grid - grid.mean(axis=0)) ** 2)
    assert ward_tree(Points(grid, np.ones(625))).costs.sum() == pytest.approx(total)


def test_k_means_leaves_no_cluster_empty():
    line = Points(np.array([[0.0], [1], [10], [14]]), np.ones(4))
    assert sorted(lloyd(line, np.array([[0.0], [12], [99]])).ravel()) == [0.5, 10, 14]


@pytest.mark.parametrize("most_leaves", [10_000, 100])
@pytest.mark.parametrize("tied", [False, True])
def test_nothing_depends_on_the_order_of_the_rows(tied, most_leaves, monkeypatch):
    monkeypatch.setattr(partition, "MOST_LEAVES", most_leaves)
    monkeypatch.setattr(partition, "LEAVES_OF_MORE", 50)
    random = np.random.default_rng(0)
    values = random.standard_normal((400, 4)) @ random.standard_normal((4, 4))
    table = pd.DataFrame(values.round() if tied else values).add_prefix("r", axis=0)
    first, second = (
        eixo.pca(one, 3).cluster(6) for one in (table, table.sample(400, random_state=1))
    )
    assert first.labels.equals(second.labels[table.index])
    assert first.typical_rows.equals(second.typical_rows)
    assert_allclose(first.stability, second.stability)
    assert first.p_value == second.p_value
    assert first.centers["PC1"].is_monotonic_increasing


def test_a_weight_counts_as_repeated_rows():
    table, _expected = hcpc("usarrests")
    times = np.random.default_rng(0).integers(1, 5, 50)
    weighted = eixo.pca(table, 2, weights=times, ddof=0).cluster(4)
    repeated = eixo.pca(table.iloc[np.repeat(np.arange(50), times)], 2, ddof=0).cluster(4)
    assert np.repeat(weighted.labels, times).tolist() == repeated.labels.tolist()
    assert_allclose(weighted.means, repeated.means)
    assert_allclose(weighted.shares, repeated.shares)


def test_a_weighted_v_test_divides_by_the_error_of_shuffled_values():
    table, groups = three_groups()
    weights = np.random.default_rng(0).lognormal(size=90)
    clusters = eixo.pca(table, 2, weights=weights).cluster(3)
    everyone, members = (
        weights / weights.sum(),
        weights * (groups == 1) / weights[groups == 1].sum(),
    )
    variance = np.cov(table.a, aweights=weights)
    contrast = members - everyone
    expected = contrast @ table.a / np.sqrt(variance * contrast @ contrast)
    assert clusters.v_tests.loc[1, "a"] == pytest.approx(expected)


def test_a_very_large_table_is_sampled_and_says_so(monkeypatch):
    for module, name, value in [
        (points, "MOST_HELD_CELLS", 1),
        (points, "FEWEST_HELD_ROWS", 600),
        (partition, "MOST_LEAVES", 200),
        (partition, "LEAVES_OF_MORE", 80),
        (partition, "WARM_UP_POINTS", 300),
    ]:
        monkeypatch.setattr(module, name, value)
    table, groups = three_groups(3000)
    clusters = eixo.pca(table, 2).cluster()
    assert clusters.labels.tolist() == groups.tolist()
    assert clusters.sizes.tolist() == [1000] * 3
    assert "come from a random" in repr(clusters)
    assert "80 small groups" in repr(clusters)
