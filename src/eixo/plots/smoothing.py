"""Smooth curves through points: LOWESS and the kernel density."""

import numpy as np

from eixo.arrays import FloatArray

WEIGHTED_COPIES = 6000
SPAN, ROBUST_ROUNDS, KNOTS = 2 / 3, 3, 50
# If more than this share of rows is far from the curve, the spread varies; they are not outliers.
MOST_OUTLYING = 0.15


def lowess(x: FloatArray, columns: FloatArray, weights: FloatArray) -> tuple[FloatArray, ...]:
    """Fit Cleveland's robust curve to each column, with R's span, repeating rows by weight."""
    if np.ptp(weights) > 0:
        marks = (np.arange(WEIGHTED_COPIES) + 0.5) * weights.sum() / WEIGHTED_COPIES
        rows = np.searchsorted(weights.cumsum(), marks)
        x, columns = x[rows], columns[rows]
    if len(x) < 4 or np.ptp(x) == 0:
        return tuple(np.empty((0, 2)) for _y in columns.T)
    knots = _knots(x)
    # Centre on the median and divide by the range, so that the sums neither overflow nor cancel.
    at, along = ((values - np.median(x)) / np.ptp(x) for values in (knots, x))
    kernel = _tricube(np.abs(along - at[:, None]))
    return tuple(np.column_stack([knots, _curve(along, y, at, kernel)]) for y in columns.T)


def _curve(along: FloatArray, y: FloatArray, at: FloatArray, kernel: FloatArray) -> FloatArray:
    level = np.median(y)
    terms = np.array([np.ones(len(y)), along, along**2, y - level, along * (y - level)])
    trust, curve = np.ones(len(y)), np.zeros(len(at))
    for _round in range(1 + ROBUST_ROUNDS):
        curve = _local_lines((terms * trust) @ kernel.T, at, curve)
        residuals = np.abs(y - level - np.interp(along, at, curve))
        if (cutoff := 6 * np.median(residuals)) <= 1e-7 * residuals.mean():
            break
        if np.mean(residuals > cutoff) > MOST_OUTLYING:
            break
        trust = (1 - np.minimum(residuals / cutoff, 1) ** 2) ** 2
    return np.asarray(level + curve)


def _knots(x: FloatArray) -> FloatArray:
    """Choose where to fit lines: at every x if there are few, or else over its range and ranks."""
    if len(values := np.unique(x)) <= KNOTS:
        return values
    low, high = np.quantile(x, [0.005, 0.995], method="nearest")
    evenly = np.searchsorted(values, np.linspace(low, high, KNOTS // 2))
    return values[np.union1d(evenly, np.linspace(0, len(values) - 1, KNOTS // 3).astype(int))]


def _tricube(distances: FloatArray) -> FloatArray:
    """Weigh the rows for each knot, falling to zero at the farthest of its nearest rows."""
    nearest = int(SPAN * distances.shape[1] + 1e-9) - 1
    reach = np.partition(distances, nearest)[:, [nearest]]
    near = np.minimum(distances / np.maximum(reach, 1e-300), 1)
    near = 1 - near * near * near
    return np.asarray(near * near * near)


def _local_lines(sums: FloatArray, at: FloatArray, earlier: FloatArray) -> FloatArray:
    """Solve weighted least squares from Σw, Σwx, Σwx², Σwy and Σwxy at each knot."""
    x, xx, y, xy = sums[1:] / np.where(sums[0] > 0, sums[0], 1)
    variance = xx - x**2
    slope = (xy - x * y) / np.where(variance > 1e-10 * xx, variance, np.inf)
    return np.where(sums[0] > 0, y + slope * (at - x), earlier)


def kernel_density(x: FloatArray, grid: FloatArray, weights: FloatArray) -> FloatArray:
    """Estimate a density with a Gaussian kernel and Silverman's bandwidth, as R does."""
    spread = min(x.std(ddof=1), np.ptp(np.quantile(x, [0.25, 0.75])) / 1.34) or x.std(ddof=1)
    bandwidth = 0.9 * spread * len(x) ** -0.2
    kernel = np.exp(-0.5 * ((grid[:, None] - x) / bandwidth) ** 2)
    return np.asarray(kernel @ weights / (weights.sum() * bandwidth * np.sqrt(2 * np.pi)))
