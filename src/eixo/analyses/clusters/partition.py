"""From points to clusters, as FactoMineR's HCPC: build Ward's tree, cut it, and run k-means."""

import numpy as np
from scipy.spatial import KDTree

from eixo.analyses.clusters.assignment import nearest
from eixo.analyses.clusters.kmeans import hartigan, lloyd
from eixo.analyses.clusters.points import Points
from eixo.analyses.clusters.ward import MOST_TREE_DIMENSIONS, Tree, ward_tree
from eixo.arrays import FloatArray

MOST_LEAVES, LEAVES_OF_MORE = 10_000, 2_000
MOST_CHOSEN = 10  # clusters
WARM_UP_POINTS = 50_000
TOLERANCE = 1e-3  # of a centre's last step among many points, in standard deviations


def tree_of(points: Points, random: np.random.Generator) -> Tree:
    """The leaves are the distinct points or, if those are many, small groups of them."""
    return ward_tree(
        points if len(points) <= MOST_LEAVES else pooled(points, LEAVES_OF_MORE, random)
    )


def pooled(points: Points, count: int, random: np.random.Generator) -> Points:
    """Pool the points around `count` of them that are drawn at random."""
    if len(points) <= count:
        return points
    seeds = points.sample(count, random).at
    if seeds.shape[1] <= MOST_TREE_DIMENSIONS:
        groups = np.asarray(KDTree(seeds).query(points.at)[1])
    else:
        groups = nearest(seeds, points.at)
    pools = points.grouped(groups, count)
    return pools.take(np.flatnonzero(pools.weights))


def relative_sums_of_squares(tree: Tree, most: int) -> FloatArray:
    """For 2 to `most` branches, divide the sum of squares within them by that with one fewer."""
    within = np.r_[np.cumsum(tree.costs)[::-1], 0]
    return np.asarray(within[1:most] / within[: most - 1])


def chosen_count(tree: Tree, n_rows: int, fewest: int) -> int:
    """Cut where the sum of squares within clusters falls by the largest share, as HCPC does."""
    most = max(min(MOST_CHOSEN, n_rows // 2, len(tree.leaves)), 2)
    fewest = min(fewest, most)
    return fewest + int(relative_sums_of_squares(tree, most)[fewest - 2 :].argmin())


def branch_centres(tree: Tree, count: int) -> FloatArray:
    return tree.leaves.grouped(tree.branches(count)[1], count).at


def consolidated(points: Points, centres: FloatArray, random: np.random.Generator) -> FloatArray:
    """Run k-means from the branches' centres. The centres keep their order."""
    if len(points) <= MOST_LEAVES:
        return hartigan(points, lloyd(points, centres))
    tolerance = TOLERANCE * float(points.at[:, 0].std())
    if len(points) > WARM_UP_POINTS:
        some = points.sample(WARM_UP_POINTS, random)
        if len(np.unique(nearest(centres, some.at))) == len(centres):
            centres = lloyd(some, centres, tolerance / 10)
    return lloyd(points, centres, tolerance)
