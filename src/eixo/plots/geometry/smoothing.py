"""The curves of the pairs figure."""

import numpy as np

from eixo.arrays import FloatArray

SPAN, ROBUST_ROUNDS = 2 / 3, 3


def lowess(x: FloatArray, ys: FloatArray, grid: FloatArray, weights: FloatArray) -> FloatArray:
    """Cleveland's robust local lines of each column of `ys` on x, as in R: grid × columns.

    All the columns share the kernel, so each round is five matrix products.
    """
    offsets = x - grid[:, None]
    distances = np.abs(offsets)
    neighbours = max(int(SPAN * len(x) + 1e-7), 2)
    radii = np.partition(distances, neighbours - 1, axis=1)[:, [neighbours - 1]]
    nearness = 1 - np.minimum(distances / np.maximum(radii, np.ptp(x) * 1e-12), 1) ** 3
    kernel = nearness * nearness * nearness
    first, second = kernel * offsets, kernel * offsets**2

    trust = np.ones_like(ys)
    curves = np.tile(ys.mean(axis=0), (len(grid), 1))
    for _round in range(1 + ROBUST_ROUNDS):
        w = trust * weights[:, None]
        total, wy = kernel @ w, w * ys
        with np.errstate(divide="ignore", invalid="ignore"):
            mean_x, mean_y = first @ w / total, kernel @ wy / total
            variance = second @ w / total - mean_x**2
            slope = (first @ wy / total - mean_x * mean_y) / variance
            slope = np.where(variance > 1e-10 * radii**2 + 1e-14 * np.ptp(x) ** 2, slope, 0)
            curves = np.where(total > 0, mean_y - slope * mean_x, curves)
        residuals = np.abs(ys - np.column_stack([np.interp(x, grid, curve) for curve in curves.T]))
        scale = 6 * np.median(residuals, axis=0)
        trust = (1 - np.minimum(residuals / np.where(scale > 0, scale, np.inf), 1) ** 2) ** 2
    return curves


def kernel_density(x: FloatArray, grid: FloatArray, weights: FloatArray) -> FloatArray:
    """Gaussian, with Silverman's bandwidth, as R's `density`."""
    spread = min(x.std(ddof=1), np.ptp(np.quantile(x, [0.25, 0.75])) / 1.34) or x.std(ddof=1)
    bandwidth = 0.9 * spread * len(x) ** -0.2
    kernel = np.exp(-0.5 * ((grid[:, None] - x) / bandwidth) ** 2)
    return np.asarray(kernel @ weights / (weights.sum() * bandwidth * np.sqrt(2 * np.pi)))
