"""The centre of each group of rows, and an ellipse or a hull around it."""

from dataclasses import dataclass

import numpy as np

from eixo.arrays import FloatArray
from eixo.figures.cloud import Cloud
from eixo.figures.colouring import Groups
from eixo.messages import InputError, Option, _
from eixo.model.fit import Data
from eixo.model.settings import require_choice

OUTLINES = ("auto", "ellipse", "confidence", "hull", "none")
MOST_OUTLINED = 6
FEWEST_FOR_ELLIPSE = 4
LEVEL = 0.95


@dataclass(frozen=True, eq=False)
class Outline:
    group: int
    centre: FloatArray
    path: FloatArray  # closed; empty where there is none


def outlines(data: Data, cloud: Cloud, kind: str) -> tuple[tuple[Outline, ...], tuple[str, ...]]:
    """Of the fitted rows, with their weights; and the caption that explains them."""
    require_choice("outline", kind, OUTLINES)
    groups = cloud.colouring
    if not isinstance(groups, Groups):
        if kind not in ("auto", "none"):
            raise InputError(
                _(
                    "{option} needs groups. Give a column of categories with {color}.",
                    option=Option("outline", kind),
                    color=Option("color"),
                )
            )
        return (), ()
    if kind == "auto":
        kind = "ellipse" if len(groups.levels) <= MOST_OUTLINED else "none"
    weights = np.zeros(data.table.n_rows)
    weights[data.fitted] = 1 if data.weights is None else data.weights
    weights = weights[cloud.rows]
    codes, found = np.where(weights > 0, groups.codes, -1), []
    for group in range(len(groups.levels)):
        if len(members := np.flatnonzero(codes == group)):
            points = cloud.points[members]
            centre = np.average(points, axis=0, weights=weights[members])
            found.append(Outline(group, centre, _path(kind, points, weights[members])))
    return tuple(found), _caption(kind, found, data.weights is not None)


def ellipse(points: FloatArray, weights: FloatArray, of_mean: bool) -> FloatArray:
    """Hotelling's region for the mean or, as in R's car and ggplot2, the rows' own ellipse."""
    count = weights.sum() ** 2 / (weights**2).sum()
    if count < FEWEST_FOR_ELLIPSE - 1e-9:
        return np.empty((0, 2))
    if of_mean:
        squared_radius = 2 * (count - 1) / (count * (count - 2)) * _f_quantile(count - 2)
    else:
        squared_radius = 2 * _f_quantile(count - 1)
    variances, directions = np.linalg.eigh(np.cov(points.T, aweights=weights))
    angles = np.linspace(0, 2 * np.pi, 121)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    around = (circle * np.sqrt(squared_radius * variances.clip(0))) @ directions.T
    return np.asarray(np.average(points, axis=0, weights=weights) + around)


def hull(points: FloatArray) -> FloatArray:
    from scipy.spatial import ConvexHull, QhullError

    try:
        corners = ConvexHull(points).vertices.astype(np.intp)
    except QhullError:  # all on one line
        corners = np.lexsort(points.T)[[0, -1]]
    return points[np.append(corners, corners[0])]


def _path(kind: str, points: FloatArray, weights: FloatArray) -> FloatArray:
    if kind == "none":
        return np.empty((0, 2))
    return hull(points) if kind == "hull" else ellipse(points, weights, kind == "confidence")


def _f_quantile(freedom: float) -> float:
    """Of F(2, freedom), which has a closed form."""
    return float(freedom / 2 * ((1 - LEVEL) ** (-2 / freedom) - 1))


def _caption(kind: str, found: list[Outline], weighted: bool) -> tuple[str, ...]:
    if kind == "none":
        return (_("Large marks are the groups' means."),)
    if kind == "hull":
        return (_("Outlines are the groups' convex hulls, and large marks their means."),)
    meaning = (
        _("Ellipses are {level:.0%} confidence regions for the groups' means.", level=LEVEL)
        if kind == "confidence"
        else _("Ellipses hold {level:.0%} of a normal group around its mean.", level=LEVEL)
    )
    if all(len(outline.path) for outline in found):
        return (meaning,)
    if weighted:
        return meaning, _(
            "A group whose weights amount to under {count} equal rows has none.",
            count=FEWEST_FOR_ELLIPSE,
        )
    return meaning, _("A group of under {count} rows has none.", count=FEWEST_FOR_ELLIPSE)
