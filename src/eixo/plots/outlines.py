"""Ellipses and convex hulls around points."""

import numpy as np

from eixo.arrays import FloatArray

FEWEST_FOR_ELLIPSE = 4
LEVEL = 0.95
_ANGLES = np.linspace(0, 2 * np.pi, 121)
CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def ellipse(points: FloatArray, weights: FloatArray, of_mean: bool) -> FloatArray:
    """Trace Hotelling's region for the mean, or the data ellipse of R's car and ggplot2."""
    count = weights.sum() ** 2 / (weights**2).sum()
    if count < FEWEST_FOR_ELLIPSE - 1e-9:
        return np.empty((0, 2))
    if of_mean:
        squared_radius = 2 * (count - 1) / (count * (count - 2)) * _f_quantile(count - 2)
    else:
        squared_radius = 2 * _f_quantile(count - 1)
    variances, directions = np.linalg.eigh(np.cov(points.T, aweights=weights))
    around = (CIRCLE * np.sqrt(squared_radius * variances.clip(0))) @ directions.T
    return np.asarray(np.average(points, axis=0, weights=weights) + around)


def hull(points: FloatArray) -> FloatArray:
    from scipy.spatial import ConvexHull, QhullError

    try:
        corners = ConvexHull(points).vertices.astype(np.intp)
    except QhullError:  # all the points lie on one line
        corners = np.lexsort(points.T)[[0, -1]]
    return points[np.append(corners, corners[0])]


def _f_quantile(freedom: float) -> float:
    """Give the `LEVEL` quantile of F(2, freedom), which has a closed form."""
    return float(freedom / 2 * ((1 - LEVEL) ** (-2 / freedom) - 1))
