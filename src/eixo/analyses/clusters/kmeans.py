"""Improve a partition by k-means, with weights."""

import numpy as np
from scipy.spatial.distance import cdist

from eixo.analyses.clusters.assignment import nearest
from eixo.analyses.clusters.points import Points
from eixo.arrays import FloatArray, IndexArray

MOST_STEPS = 300


def lloyd(points: Points, centres: FloatArray, tolerance: float = 0) -> FloatArray:
    """Move each centre to the mean of its nearest points, until none moves more than `tolerance`.

    scikit-learn's would take longer to import than most tables take to cluster.
    """
    for _step in range(MOST_STEPS):
        groups = nearest(centres, points.at)
        means = points.grouped(groups, len(centres))
        if len(empty := np.flatnonzero(means.weights == 0)):
            misfit = points.weights * np.sum((points.at - means.at[groups]) ** 2, axis=1)
            means.at[empty] = points.at[np.argsort(-misfit, kind="stable")[: len(empty)]]
        centres, moved = means.at, np.abs(means.at - centres).max()
        if moved <= tolerance and len(empty) == 0:
            break
    return centres


def hartigan(points: Points, centres: FloatArray) -> FloatArray:
    """Transfer single points while that lowers the sum of squares, as R's `kmeans` does.

    This counts the shift of both centres, so it can improve on what Lloyd's steps leave.
    """
    groups = nearest(centres, points.at)
    for _step in range(MOST_STEPS):
        means = points.grouped(groups, len(centres))
        gains = _gains(points.at, points.weights, groups, means).max(axis=1)
        if len(movable := np.flatnonzero(gains > 0)) == 0:
            break
        for point in movable[np.argsort(-gains[movable], kind="stable")].tolist():
            one = slice(point, point + 1)
            [gain] = _gains(points.at[one], points.weights[one], groups[one], means)
            if gain.max() > 0:
                for group, sign in (groups[point], -1), (gain.argmax(), 1):
                    means.weights[group] += (weight := sign * points.weights[point])
                    offset = points.at[point] - means.at[group]
                    means.at[group] += weight / means.weights[group] * offset
                groups[point] = gain.argmax()
    return points.grouped(groups, len(centres)).at


def _gains(at: FloatArray, weights: FloatArray, groups: IndexArray, means: Points) -> FloatArray:
    """For each point and cluster, give the fall in the sum of squares if the point moves there."""
    squares, own = cdist(at, means.at, "sqeuclidean"), (np.arange(len(at)), groups)
    rest = 1 - weights / means.weights[groups]
    saved = np.divide(squares[own], rest, out=np.zeros(len(at)), where=rest > 1e-9)
    added = squares * means.weights / (means.weights + weights[:, None])
    added[own] = np.inf
    return np.asarray(weights[:, None] * (saved[:, None] * (1 - 1e-9) - added))
