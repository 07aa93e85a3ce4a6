"""How well each cluster comes back when the rows are resampled (Hennig, 2007)."""

import numpy as np

from eixo.analyses.clusters.assignment import nearest
from eixo.analyses.clusters.kmeans import lloyd
from eixo.analyses.clusters.partition import TOLERANCE, branch_centres, consolidated, pooled
from eixo.analyses.clusters.points import Points
from eixo.analyses.clusters.ward import ward_tree
from eixo.arrays import FloatArray
from eixo.messages import _
from eixo.messages.progress import progress

DRAWS = 50
STABLE = 0.75  # a mean Jaccard index
MOST_ROWS, MOST_LEAVES = 10_000, 300  # in a resample


def jaccard_means(points: Points, centres: FloatArray, random: np.random.Generator) -> FloatArray:
    """For each cluster, average its overlap with the most similar cluster of each resample.

    The components stay as they are. A cluster that no resample has a row of gets NaN.
    """
    count = len(centres)
    totals, seen = np.zeros((2, count))
    with progress(_("Resampling the clusters"), DRAWS) as advance:
        for _draw in range(DRAWS):
            drawn = random.integers(len(points), size=min(len(points), MOST_ROWS))
            resample = points.take(np.sort(drawn)).distinct()
            again = _centres(resample, count, random)
            pairs = nearest(centres, resample.at) * count + nearest(again, resample.at)
            shared = np.bincount(pairs, resample.weights, count**2).reshape(count, count)
            sizes = shared.sum(axis=1, keepdims=True)
            totals += np.max(shared / (sizes + shared.sum(axis=0) - shared).clip(1e-300), axis=1)
            seen += sizes[:, 0] > 0
            advance(1)
    return np.asarray(totals / np.where(seen > 0, seen, np.nan))


def _centres(points: Points, count: int, random: np.random.Generator) -> FloatArray:
    """Cluster a resample as the table was, but from a smaller tree if it is large."""
    leaves = pooled(points, max(MOST_LEAVES, 2 * count), random)
    start = branch_centres(ward_tree(leaves), min(count, len(leaves)))
    if leaves is points:
        return consolidated(points, start, random)
    return lloyd(points, start, TOLERANCE * float(points.at[:, 0].std()))
