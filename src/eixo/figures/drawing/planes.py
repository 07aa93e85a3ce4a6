"""Draw scores, biplots and the correlation circle."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch, Polygon

from eixo.figures.arrows import Arrows
from eixo.figures.cloud import obstacles
from eixo.figures.colouring import Groups
from eixo.figures.drawing.canvas import MARGIN, Page, canvas
from eixo.figures.drawing.cloud import draw_cloud, draw_key
from eixo.figures.drawing.labels import Labeller, Names
from eixo.figures.drawing.style import HALO, LABEL, compress, equal_ticks, name_axes
from eixo.figures.groups import MOST_OUTLINED
from eixo.figures.planes import Plane
from eixo.plots.palette import FAINT, INK, SUPPLEMENTARY, VARIABLES, group_colour, group_marker

WIDTH, TALLEST = 5.8, 5.4  # inches
MOST_NAMED_MEANS = 30


def draw_plane(plane: Plane, ax: Axes | None = None) -> Axes:
    shape = _shape(plane)
    width = min(WIDTH, TALLEST / shape) if plane.cloud is not None else min(WIDTH, 4.6 / shape)
    with canvas(ax, width, width * shape, plane.caption) as ax:
        ax.spines[:].set_visible(True)
        for name, bend, high in zip("xy", plane.bends, plane.view.high, strict=True):
            if bend:
                compress(ax, name, bend, high)
        lines = _lines(ax, plane)
        _circle(ax, plane)
        names = [
            _arrows(ax, plane.arrows, plane.stretch, supplementary=False),
            _arrows(ax, plane.supplementary_arrows, plane.stretch, supplementary=True),
            _categories(ax, plane),
            _groups(ax, plane),
        ]
        dots = np.empty((0, 2))
        if plane.cloud is not None:
            names.append(draw_cloud(ax, plane.cloud, plane.view, shape))
            draw_key(ax, plane.cloud, lines)
            dots = obstacles(plane.cloud, plane.view)
        tips = np.vstack([names[0].anchors, names[1].anchors])
        means = np.vstack([plane.categories.points, *(one.centre for one in plane.outlines)])
        ax.add_artist(Labeller(ax, names, dots, tips, means))
        x_limits, y_limits = plane.view.corners.T
        ax.set(xlim=x_limits, ylim=y_limits)
        ax.set_aspect("equal" if plane.equal else "auto", adjustable="box")
        name_axes(ax, *plane.titles)
        if plane.equal:
            equal_ticks(ax)
    return ax


def draw_planes(planes: Sequence[Plane]) -> Figure:
    """Side by side at one height, with the key only once."""
    widths = [1 / _shape(plane) for plane in planes]
    height = 4.9 * len(planes) / sum(widths)
    page = Page(1.07 * height * sum(widths), height)
    frames = page.subplots(1, len(planes), width_ratios=widths, squeeze=False)[0]
    page.subplots_adjust(wspace=0.14)
    for plane, ax in zip(planes, frames, strict=True):
        draw_plane(plane, ax)
    for ax in frames[:-1]:
        for key in [ax.get_legend(), *ax.child_axes]:
            if key is not None:
                key.remove()
    page.surround()
    page.set_layout_engine("compressed", w_pad=MARGIN, h_pad=MARGIN)
    return page


def _shape(plane: Plane) -> float:
    width, height = plane.view.size
    return float(height / width) if plane.equal else 0.6


def _lines(ax: Axes, plane: Plane) -> list[tuple[Artist, str]]:
    """The limits, with their entries for the key, or else the axes through the centre."""
    through = (ax.axvline, ax.axhline)
    for line in () if plane.limits else through[not plane.equal :]:
        line(0, color=FAINT, lw=0.6, zorder=1.5)
    style: dict[str, Any] = {"color": INK, "lw": 0.8, "zorder": 3, "label": "_limit"}
    return [
        (through[limit.axis](limit.value, ls=dashes, **style), limit.name)
        for limit, dashes in zip(
            plane.limits, ("--", ":", "-.", (0, (7, 2, 1, 2, 1, 2))), strict=False
        )
    ]


def _circle(ax: Axes, plane: Plane) -> None:
    if plane.circle is not None:
        dashes = "-" if plane.cloud is None else (0, (4, 3))
        colour = FAINT if plane.cloud is None else VARIABLES
        style = {
            "fill": False,
            "lw": 0.7,
            "ls": dashes,
            "ec": colour,
            "label": "_circle",
            "zorder": 3,
        }
        ax.add_artist(Circle((0, 0), plane.stretch * plane.circle, **style))
    if plane.other_tips is not None:
        ax.plot(*plane.other_tips.T, ".", c=FAINT, ms=3, mew=0, rasterized=True, zorder=1)


def _arrows(ax: Axes, arrows: Arrows, stretch: float, supplementary: bool) -> Names:
    colour, tips = SUPPLEMENTARY if supplementary else VARIABLES, stretch * arrows.tips
    for tip in tips[tips.any(axis=1)]:
        arrow = FancyArrowPatch(
            (0, 0),
            tuple(tip),
            arrowstyle="-|>,head_length=5,head_width=1.8",
            shrinkA=0,
            shrinkB=0,
            color=colour,
            lw=1,
            ls=(0, (3, 1.5)) if supplementary else "-",
            zorder=4,
            label="_arrow",
            in_layout=False,
        )
        ax.add_artist(arrow)
    slant = "italic" if supplementary else "normal"
    return Names(arrows.names, tips, {"color": colour, "style": slant, "label": "_variable"})


def _categories(ax: Axes, plane: Plane) -> Names:
    points = plane.categories.points
    if len(points):
        ax.plot(*points.T, "s", mfc="white", mec=SUPPLEMENTARY, mew=1.3, ms=5.5, zorder=6)
    style = {"color": SUPPLEMENTARY, "style": "italic", "weight": "bold", "label": "_category"}
    return Names(plane.categories.names, points, style)


def _groups(ax: Axes, plane: Plane) -> Names:
    for outline in plane.outlines:
        colour = group_colour(outline.group)
        if len(outline.path):
            if plane.cloud is not None and plane.cloud.is_dense:
                ax.add_artist(Polygon(outline.path, fill=False, ec="white", lw=2.4, zorder=2.9))
            fill = (colour, 0.08 if len(plane.outlines) <= MOST_OUTLINED else 0)
            ax.add_artist(
                Polygon(outline.path, fc=fill, ec=colour, lw=1, zorder=3, label="_outline")
            )
        mark: dict[str, Any] = {
            "mfc": colour,
            "mec": INK,
            "mew": 0.7,
            "ms": 7,
            "path_effects": HALO,
        }
        ax.plot(*outline.centre, group_marker(outline.group), zorder=6, label="_mean", **mark)
    groups = None if plane.cloud is None else plane.cloud.colouring
    # A key is enough for a few groups, and a biplot has names enough already.
    named = MOST_OUTLINED < len(plane.outlines) <= MOST_NAMED_MEANS and not plane.arrows.names
    if not isinstance(groups, Groups) or not named:
        return Names((), np.empty((0, 2)))
    return Names(
        [groups.levels[outline.group] for outline in plane.outlines],
        np.array([outline.centre for outline in plane.outlines]),
        {"weight": "bold", "size": LABEL - 1, "label": "_group"},
    )
