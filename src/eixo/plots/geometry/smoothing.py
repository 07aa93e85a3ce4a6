"""The curves of the pairs figure."""

import numpy as np

from eixo.arrays import FloatArray

WEIGHTED_COPIES = 6000


def lowess(x: FloatArray, y: FloatArray, weights: FloatArray) -> FloatArray:
    """Points of Cleveland's robust curve, with R's span. Rows repeat as their weights say."""
    from statsmodels.nonparametric.smoothers_lowess import lowess as smooth

    if np.ptp(weights) > 0:
        marks = (np.arange(WEIGHTED_COPIES) + 0.5) * weights.sum() / WEIGHTED_COPIES
        rows = np.searchsorted(weights.cumsum(), marks)
        x, y = x[rows], y[rows]
    if len(x) < 4 or np.ptp(x) == 0:
        return np.empty((0, 2))
    # Standardised, as the library's thresholds are absolute.
    start, unit = x.min(), np.ptp(x)
    with np.errstate(all="ignore"):
        curve: FloatArray = smooth(y, (x - start) / unit, delta=0.02 * _central_share(x))
    curve[:, 0] = start + unit * curve[:, 0]
    return curve[np.unique(curve[:, 0], return_index=True)[1]]


def _central_share(x: FloatArray) -> float:
    """Of the range, what most rows span: one far value must not coarsen the curve."""
    return float(np.ptp(np.quantile(x, [0.005, 0.995], method="nearest")) / np.ptp(x))


def kernel_density(x: FloatArray, grid: FloatArray, weights: FloatArray) -> FloatArray:
    """Gaussian, with Silverman's bandwidth, as R's `density`."""
    spread = min(x.std(ddof=1), np.ptp(np.quantile(x, [0.25, 0.75])) / 1.34) or x.std(ddof=1)
    bandwidth = 0.9 * spread * len(x) ** -0.2
    kernel = np.exp(-0.5 * ((grid[:, None] - x) / bandwidth) ** 2)
    return np.asarray(kernel @ weights / (weights.sum() * bandwidth * np.sqrt(2 * np.pi)))
