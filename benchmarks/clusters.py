"""A typology: Ward's tree, k-means and the clusters' profiles."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from sklearn.cluster import KMeans

import eixo
from benchmarks.harness import added_memory, alternate, factor_table, report

HCPC_SECONDS = 4.3  # FactoMineR's HCPC on 5,570 rows and 3 components, measured once on 2 cores


def with_profiles(result, count):
    clusters = result.cluster(count)
    return clusters.within_share, clusters.labels, clusters.v_tests, clusters.typical_rows


def by_scipy(scores, count):
    """The share of the sum of squares within the clusters, with no profiles."""
    branches = fcluster(ward(scores), count, "maxclust")
    start = np.array([scores[branches == one + 1].mean(axis=0) for one in range(count)])
    return KMeans(count, init=start, tol=0).fit(scores).inertia_ / np.sum(scores**2)


def towns():
    result = eixo.pca(factor_table(5570, 11), 3)
    scores = result.scores.to_numpy()
    ours, peer, choosing, whole = alternate(
        lambda: with_profiles(result, 5),
        lambda: by_scipy(scores, 5),
        lambda: with_profiles(result, None),
        lambda: repr(result.cluster()),
        rounds=3,
    )
    remark = "the peer's time is recorded, and is not from this run"
    report("Clusters: 5,570 × 3 components, against HCPC", ours.seconds, HCPC_SECONDS, 10, remark)
    remark = f"within share {ours.answer[0]:.5f} (peer {peer.answer:.5f})"
    report("The same, against SciPy's Ward and KMeans", ours.seconds, peer.seconds, None, remark)
    report("Choosing the count, with the test of separation", choosing.seconds, HCPC_SECONDS, 10)
    report("The whole summary, with 50 resamples", whole.seconds)


def million():
    result = eixo.pca(factor_table(1_000_000, 11), 3)
    [whole] = alternate(lambda: (repr(found := result.cluster()), found.labels), rounds=2)
    megabytes = added_memory(lambda: with_profiles(result, None)) / 1e6
    remark = f"{megabytes:.0f} MB more, target 500{'' if megabytes <= 500 else ' MISSED'}"
    report("Clusters: 1,000,000 × 3 components, whole summary", whole.seconds, None, 10, remark)


WORKLOADS = [towns, million]
