"""Ward's tree of weighted points. SciPy's takes no weights, and needs every pair's distance.

Joining two groups adds w₁ w₂ / (w₁ + w₂) × their squared distance to the sum of squares within
groups. Two groups that are each other's cheapest partner are joined in the tree whatever happens
elsewhere, so each round joins all such pairs (Murtagh, 1983).
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from eixo.analyses.clusters.points import Points
from eixo.arrays import FloatArray, IndexArray
from eixo.solvers.threads import cut

NEIGHBOURS = 10  # that the k-d tree proposes for each group
MOST_TREE_DIMENSIONS = 8  # with more, a k-d tree is slower than comparing every pair
BLOCK_CELLS = 2**16


@dataclass(frozen=True, eq=False)
class Tree:
    """The leaves are nodes 0 to n - 1, and merge i makes node n + i, as in SciPy."""

    leaves: Points
    children: IndexArray  # merges × 2
    costs: FloatArray  # what each merge adds to the sum of squares within groups, rising

    def branches(self, count: int) -> tuple[IndexArray, IndexArray]:
        """Cut the tree. Give the top node of each branch, and each leaf's place among those."""
        n = len(self.leaves)
        top = np.arange(2 * n - count)
        top[self.children[: n - count]] = np.arange(n, 2 * n - count)[:, None]
        while not np.array_equal(higher := top[top], top):
            top = higher
        return np.unique(top[:n], return_inverse=True)

    def top_nodes(self, count: int) -> dict[int, tuple[FloatArray, float]]:
        """Give the mean and the weight of `count` branches, and of every node above them."""
        n, (nodes, branch) = len(self.leaves), self.branches(count)
        means = self.leaves.grouped(branch, count)
        found = dict(zip(nodes.tolist(), zip(means.at, means.weights, strict=True), strict=True))
        for merge in range(n - count, n - 1):
            (one, first), (other, second) = (found[node] for node in self.children[merge])
            found[n + merge] = (first * one + second * other) / (first + second), first + second
        return found


def ward_tree(leaves: Points) -> Tree:
    """Build the exact tree, in memory that grows with the number of leaves and not its square."""
    n = len(leaves)
    at, weights, nodes = leaves.at.copy(), leaves.weights.copy(), np.arange(n)
    partner, cost, stale = np.zeros(n, dtype=np.intp), np.zeros(n), np.arange(n)
    children, heights = np.empty((n - 1, 2), dtype=np.intp), np.zeros(2 * n - 1)
    while (left := len(nodes)) > 1:
        partner[stale], cost[stale] = _cheapest_partners(at, weights, stale)
        own = np.arange(left)
        first = np.flatnonzero((partner[partner] == own) & (own < partner))
        if len(first) == 0:  # equal costs can make a circle of partners
            first = np.array([cost.argmin()])
        second, made = partner[first], np.arange(len(first)) + 2 * n - left
        children[made - n] = pairs = np.column_stack([nodes[first], nodes[second]])
        heights[made] = np.maximum(cost[first], heights[pairs].max(axis=1))  # against rounding
        weights[first] += weights[second]
        at[first] += (at[second] - at[first]) * (weights[second] / weights[first])[:, None]
        nodes[first] = made

        changed, kept = np.zeros(left, dtype=bool), np.ones(left, dtype=bool)
        changed[first] = changed[second] = True
        kept[second] = False
        stale = np.flatnonzero((changed | changed[partner])[kept])
        partner = (np.cumsum(kept) - 1)[partner[kept]]
        at, weights, nodes, cost = at[kept], weights[kept], nodes[kept], cost[kept]

    order = np.argsort(heights[n:], kind="stable")
    renumbered = np.arange(2 * n - 1)
    renumbered[n + order] = np.arange(n, 2 * n - 1)
    return Tree(leaves, renumbered[children[order]], heights[n:][order])


def _cheapest_partners(
    at: FloatArray, weights: FloatArray, asked: IndexArray
) -> tuple[IndexArray, FloatArray]:
    """Try the nearest groups first, and all of them only where a farther one could be cheaper."""
    partner, cost, inverse = np.empty_like(asked), np.empty(len(asked)), 1 / weights
    unsure = np.arange(len(asked))
    if at.shape[1] <= MOST_TREE_DIMENSIONS and len(asked) > 200:
        found = KDTree(at, balanced_tree=False).query(at[asked], NEIGHBOURS)
        distances, near = map(np.asarray, found)
        costs = distances**2 / (inverse[asked, None] + inverse[near])
        costs[near == asked[:, None]] = np.inf
        best = costs.argmin(axis=1)
        partner, cost = near[unsure, best], costs[unsure, best]
        unsure = np.flatnonzero(cost > distances[:, -1] ** 2 / (inverse[asked] + inverse.max()))
    for block in cut(len(unsure), max(BLOCK_CELLS // len(at), 1)):
        groups = asked[lines := unsure[block]]
        costs = cdist(at[groups], at, "sqeuclidean")
        costs /= inverse[groups, None] + inverse
        costs[np.arange(len(groups)), groups] = np.inf
        partner[lines], cost[lines] = costs.argmin(axis=1), costs.min(axis=1)
    return partner, cost
