"""Draw rows: as dots or as a shaded grid, with their key."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, LogNorm, Normalize, to_rgba, to_rgba_array
from matplotlib.lines import Line2D

from eixo.arrays import FloatArray, IndexArray
from eixo.figures.cloud import Cloud, density, dot_style
from eixo.figures.colouring import Groups, Shades
from eixo.figures.drawing.labels import Names
from eixo.figures.drawing.style import SMALL, colour_bar, legend_beside
from eixo.plots.palette import (
    FAINT,
    INK,
    ROW_NAMES,
    ROWS,
    SEQUENTIAL,
    group_colour,
    group_marker,
)
from eixo.plots.view import View

MOST_VECTOR_DOTS = 1500
MOST_PLAIN_DOTS = 500  # among more, the dots that have a name are larger
# An arrow with a shaft, since a plain triangle is the mark of some groups.
POINTER = np.array(
    [(1, 0), (0, 0.8), (0, 0.3), (-1, 0.3), (-1, -0.3), (0, -0.3), (0, -0.8), (1, 0)]
)
DEPTH = LinearSegmentedColormap.from_list("depth", ["#b3cbe0", "#b3cbe0", "#96b8d6", "#5f92bd"])


def draw_cloud(ax: Axes, cloud: Cloud, view: View, shape: float) -> Names:
    """Gives the rows' names, to be placed among the figure's other labels."""
    inside = view.holds(cloud.points)
    if cloud.is_dense:
        _shade(ax, cloud, view, shape)
    else:
        draw_dots(ax, cloud, np.flatnonzero(inside & ~cloud.supplementary))
    if len(cloud.points) > MOST_PLAIN_DOTS:
        named = cloud.named[(inside & ~cloud.supplementary)[cloud.named]]
        draw_dots(ax, cloud, named, area=14)
    draw_stars(ax, cloud, np.flatnonzero(inside & cloud.supplementary))
    _point_outside(ax, cloud, np.flatnonzero(~inside), view)
    return row_names(cloud, view.marks(cloud.points[cloud.named]))


def row_names(cloud: Cloud, anchors: FloatArray) -> Names:
    colour = ROW_NAMES if cloud.colouring is None else INK
    return Names(
        cloud.names, anchors, {"size": SMALL - 0.5, "color": colour, "label": "_row"}, False
    )


def draw_dots(ax: Axes, cloud: Cloud, points: IndexArray, area: float | None = None) -> None:
    count = len(points)
    usual, opacity = dot_style(count)
    area = area or usual
    layers = [(points, "o")]
    if isinstance(groups := cloud.colouring, Groups):
        codes = groups.codes[points]
        # The largest groups go first, so that none hides a small one.
        present, sizes = np.unique(codes, return_counts=True)
        order = present[np.lexsort((-sizes, present >= 0))].tolist()
        layers = [
            (points[codes == code], "o" if code < 0 else group_marker(code)) for code in order
        ]
    for layer, marker in layers:
        edges = colours(cloud, layer)
        edges[:, 3] = max(opacity, 0.7) if isinstance(cloud.colouring, Shades) else opacity
        hollow = cloud.estimated[layer]
        for part, style in (
            (~hollow, {"linewidths": 0, "facecolors": _one_or_each(edges[~hollow])}),
            (hollow, {"linewidths": 0.7, "facecolors": "none", "edgecolors": edges[hollow]}),
        ):
            _scatter(ax, cloud.points[layer[part]], area, marker, count, **style)


def draw_stars(ax: Axes, cloud: Cloud, points: IndexArray) -> None:
    style = {"facecolors": colours(cloud, points), "edgecolors": INK, "linewidths": 0.4}
    area = 55 if len(points) < 100 else 16
    _scatter(ax, cloud.points[points], area, "*", len(points), label="_supplementary", **style)


def draw_key(ax: Axes, cloud: Cloud, more: Sequence[tuple[Artist, str]] = ()) -> None:
    if isinstance(groups := cloud.colouring, Groups):
        entries: list[tuple[Artist, str]] = [
            (_swatch(group_colour(code), group_marker(code)), level)
            for code, level in enumerate(groups.levels)
        ]
        rest = [(_swatch(FAINT, "o"), groups.rest)] if (groups.codes < 0).any() else []
        legend_beside(ax, [*entries, *rest, *more], groups.name)
    elif isinstance(shades := cloud.colouring, Shades):
        low, high = shades.limits
        beyond = bool((shades.values < low).any()) + 2 * bool((shades.values > high).any())
        colour_bar(ax, _scale(shades), shades.name, ("neither", "min", "max", "both")[beyond])


def colours(cloud: Cloud, points: IndexArray) -> FloatArray:
    """RGBA, for each of the points."""
    if isinstance(groups := cloud.colouring, Groups):
        palette = to_rgba_array([*map(group_colour, range(len(groups.levels))), FAINT])
        return np.asarray(palette[groups.codes[points]])
    if isinstance(shades := cloud.colouring, Shades):
        values = shades.values[points]
        return np.where(np.isnan(values)[:, None], to_rgba(FAINT), _scale(shades).to_rgba(values))
    return np.tile(to_rgba(ROWS), (len(points), 1))


def _shade(ax: Axes, cloud: Cloud, view: View, shape: float) -> None:
    scaled = ax.transScale.transform  # the distance plot bends its axes
    grid = density(scaled(cloud.points), View(*scaled(view.corners)), shape)
    depth = np.log(np.maximum(grid.counts, 1)) / np.log(max(grid.counts.max(), 2))
    if cloud.colouring is None:
        image = DEPTH(depth)
    else:
        image = colours(cloud, grid.example.ravel()).reshape(*depth.shape, 4)
        image[..., :3] = 1 - (1 - image[..., :3]) * (0.55 + 0.4 * depth[..., None])
    # Clear white, as PDF readers blend the colour of clear cells into their neighbours.
    image[grid.counts == 0] = (1, 1, 1, 0)
    (left, bottom), (right, top) = scaled(view.corners)
    ax.imshow(
        image,
        extent=(left, right, bottom, top),
        transform=ax.transLimits + ax.transAxes,
        origin="lower",
        aspect="auto",
        interpolation="none",
        zorder=1,
    )


def _point_outside(ax: Axes, cloud: Cloud, points: IndexArray, view: View) -> None:
    marks = view.marks(cloud.points[points])
    excess = (cloud.points[points] - marks) / view.size
    across = np.abs(excess).argmax(axis=1)
    for axis, sign in product((0, 1), (1, -1)):
        pointer = sign * (POINTER[:, ::-1] if axis else POINTER)
        those = (across == axis) & (sign * excess[:, axis] > 0)
        style = {"facecolors": colours(cloud, points[those]), "edgecolors": INK, "linewidths": 0.5}
        _scatter(ax, marks[those], 42, pointer, len(points), label="_outside", **style)


def _scatter(ax: Any, points: FloatArray, area: float, marker: Any, of: int, **style: Any) -> None:
    if len(points):
        dense = of > MOST_VECTOR_DOTS
        style = {"zorder": 2, "rasterized": dense, "label": "_rows"} | style
        ax.scatter(*points.T, s=area, marker=marker, **style)


def _one_or_each(rgba: FloatArray) -> FloatArray:
    """Dots of one colour are drawn several times faster."""
    return rgba[:1] if (rgba == rgba[:1]).all() else rgba


def _scale(shades: Shades) -> ScalarMappable:
    return ScalarMappable(
        (LogNorm if shades.logarithmic else Normalize)(*shades.limits), SEQUENTIAL
    )


def _swatch(colour: str, marker: str) -> Line2D:
    return Line2D([], [], color=colour, marker=marker, ls="", ms=5.5, markeredgewidth=0)
