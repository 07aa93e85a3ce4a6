"""Test whether the rows form separate clusters, or one cloud that any method would still cut.

A skewed cloud is cut more tightly than a normal one, so sums of squares cannot tell. The test looks
for a valley instead: along the line between the two branches of a high merge of the tree, a stretch
that has clearly fewer rows than a stretch on each side of it. The deepest valley is compared with
those of simulated uniform clouds, which are the flattest that still have no valley.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.cluster.hierarchy import ward
from scipy.special import xlogy

from eixo.analyses.clusters.points import Points
from eixo.analyses.clusters.ward import Tree
from eixo.arrays import FloatArray
from eixo.model.fit import Fit

LEVEL, DRAWS = 0.05, 199
FEWEST_ROWS, MOST_ROWS, MOST_SIMULATED_ROWS = 12, 20_000, 120
BRANCHES = 8  # the merges above so many branches are searched
BINS, WIDTHS = 24, (3, 6)  # the two branches' centres are 12 bins apart; a stretch is 3 or 6 bins
SHALLOWEST = 0.8  # a valley counts only as far as it has under this share of a peak's rows
MOST_LEVELS, ROWS_LOOKED_AT, CELLS_LOOKED_AT = 20, 2_000, 2**21


def separation_p_value(
    points: Points, tree: Tree, blur: FloatArray, random: np.random.Generator
) -> float:
    """Give the share of single clouds with as deep a valley. `blur` is from `discrete_steps`."""
    points = points.sample(MOST_ROWS, random)
    at = points.at.copy()
    for step in blur:
        at += random.uniform(-0.5, 0.5, (len(at), 1)) * step
    observed, spreads = _deepest_valley(Points(at, points.weights), tree), at.std(axis=0)
    size, as_deep = min(len(points), max(MOST_SIMULATED_ROWS, 2 * len(spreads))), 0
    for _draw in range(DRAWS):
        cloud = _uniform_cloud(size, spreads, random)
        merges = ward(cloud.at)
        its_tree = Tree(cloud, merges[:, :2].astype(np.intp), merges[:, 2] ** 2 / 2)
        as_deep += _deepest_valley(cloud, its_tree) >= observed
    return (1 + as_deep) / (1 + DRAWS)


def discrete_steps(fit: Fit, axes: FloatArray) -> FloatArray:
    """For each variable with few values, such as a count, give one step of it on the components.

    The test spreads each value over its step, so the space between 1 and 2 is not a valley.
    """
    data = fit.rows.first
    assert data is not None
    count = min(ROWS_LOOKED_AT, max(CELLS_LOOKED_AT // len(axes), 100))
    values = data.values(data.fitted)
    block = values.read(slice(0, None, max(values.shape[0] // count, 1)))
    gaps = np.diff(np.sort(np.asarray(block, dtype=np.float64), axis=0), axis=0)
    levels = 1 + np.sum(gaps > 0, axis=0)
    few = np.flatnonzero((levels > 1) & (levels <= min(MOST_LEVELS, len(block) / 2)))
    steps = np.where(gaps[:, few] > 0, gaps[:, few], np.inf).min(axis=0, initial=np.inf)
    blur: FloatArray = (steps * fit.standardisation.factor[few])[:, None] * axes[few]
    # Many small steps add up to a noise of which only the covariance matters.
    return np.asarray(np.linalg.qr(blur, mode="r")) if len(blur) > 10 * axes.shape[1] else blur


def _uniform_cloud(size: int, spreads: FloatArray, random: np.random.Generator) -> Points:
    """Like scores, its coordinates are exactly uncorrelated, with spreads in the same ratios."""
    box = random.random((size, len(spreads)))
    orthonormal = np.linalg.qr(box - box.mean(axis=0))[0]
    return Points(orthonormal * spreads, np.ones(size))


def _deepest_valley(points: Points, tree: Tree) -> float:
    """Give the largest likelihood ratio statistic of a stretch against the lower of its peaks."""
    count = min(BRANCHES, len(tree.leaves))
    nodes = tree.top_nodes(count)
    ends = np.array([[nodes[node][0] for node in pair] for pair in tree.children[1 - count :]])
    lines = ends[:, 1] - ends[:, 0]
    lines /= np.sum(lines**2, axis=1, keepdims=True).clip(1e-300)
    along = points.at @ lines.T - np.sum(ends[:, 0] * lines, axis=1)  # the centres are at 0 and 1
    bins = np.floor((along + 0.5) * BINS / 2).clip(-1, BINS).astype(np.intp) + 1
    bins = (bins + (BINS + 2) * np.arange(len(lines))).ravel()
    weights = np.repeat(points.weights, len(lines))
    sums = [np.bincount(bins, w, len(lines) * (BINS + 2)) for w in (weights, weights**2)]
    histograms = np.array(sums, dtype=np.float64).reshape(2, len(lines), -1)[..., 1:-1]
    return max(_valley_statistic(histograms, width) for width in WIDTHS)


def _valley_statistic(histograms: FloatArray, width: int) -> float:
    """The histograms are of the weights and of their squares, along each line."""
    totals, squares = sliding_window_view(histograms, width, axis=2).sum(axis=3)
    before = np.maximum.accumulate(totals, axis=1)[:, : -2 * width]
    after = np.maximum.accumulate(totals[:, ::-1], axis=1)[:, ::-1][:, 2 * width :]
    peak, valley = np.minimum(before, after), totals[:, width:-width]
    # Unequal weights count as fewer rows: the row that stands for the most sets the unit.
    unit = np.max(squares / totals.clip(1e-300), axis=1, keepdims=True).clip(1e-300)
    expected = ((peak + valley) / (1 + SHALLOWEST)).clip(1e-300)
    ratio = xlogy(peak, peak / expected) + xlogy(valley, valley / (SHALLOWEST * expected))
    return float(np.max(np.where(valley < SHALLOWEST * peak, 2 * ratio / unit, 0)))
