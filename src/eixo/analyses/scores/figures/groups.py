"""The centre of each group of rows, and an ellipse or a hull around it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eixo.analyses.scores.figures.cloud import Cloud
from eixo.analyses.scores.figures.colouring import Groups
from eixo.arrays import FloatArray
from eixo.messages import InputError, Option, _
from eixo.model.data import Data
from eixo.options import require_choice
from eixo.plots.marks import Area, Line, Mark, Points
from eixo.plots.outlines import FEWEST_FOR_ELLIPSE, LEVEL, ellipse, hull
from eixo.plots.palette import INK, WHITE, group_colour, group_marker

OUTLINES = ("auto", "ellipse", "confidence", "hull", "none")
MOST_OUTLINED = 6


@dataclass(frozen=True, eq=False)
class Outline:
    group: int
    centre: FloatArray
    path: FloatArray  # a closed path, or empty if the group has no outline


def outlines(data: Data, cloud: Cloud, kind: str) -> tuple[tuple[Outline, ...], tuple[str, ...]]:
    """Outline the fitted rows of each group, using their weights, and give the caption."""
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


def group_marks(found: Sequence[Outline], over_shade: bool) -> tuple[list[Mark], list[Mark]]:
    """Return the marks of the outlines and those of the means, which are drawn on top."""
    paths, means = list[Mark](), list[Mark]()
    for outline in found:
        colour, shape = group_colour(outline.group), group_marker(outline.group)
        if len(path := outline.path):
            paths += [Line(path, colour=WHITE, width=2.4)] if over_shade else []
            paths += [Area(path, colour, 0.08)] if len(found) <= MOST_OUTLINED else []
            paths.append(Line(path, colour=colour, role="outline"))
        halo = Points(outline.centre[None], WHITE, 7, shape, WHITE, 2.2)
        means += [halo, Points(halo.at, colour, 7, shape, INK, role="mean")]
    return paths, means


def _path(kind: str, points: FloatArray, weights: FloatArray) -> FloatArray:
    if kind == "none":
        return np.empty((0, 2))
    return hull(points) if kind == "hull" else ellipse(points, weights, kind == "confidence")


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
