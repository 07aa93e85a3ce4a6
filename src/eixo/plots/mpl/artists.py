"""Turn each kind of mark into matplotlib artists."""

from typing import Any

import numpy as np
from matplotlib import patches
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D

from eixo.plots import marks
from eixo.plots.chart import Chart, Swatch
from eixo.plots.density import stamped
from eixo.plots.mpl.labels import Labeller
from eixo.plots.mpl.style import colour_map, style_of

STIPPLE_PIXELS = 220
ARROW: dict[str, Any] = {"arrowstyle": "-|>,head_length=5,head_width=1.8"}
SIDES = {"above": ("baseline", 4), "below": ("top", 0)}  # the alignment, and the lift in points


def add_mark(ax: Any, mark: marks.Mark, chart: Chart) -> None:
    """Draw a mark on 2-D or 3-D Axes. All have one z-order, so later ones lie on top."""
    common: dict[str, Any] = {"label": f"_{mark.role}", "zorder": 2, "clip_on": mark.clipped}
    unmeasured: dict[str, Any] = common | {"in_layout": False}
    match mark:
        case marks.Points() if not len(mark.at):
            pass
        case marks.Points(colour=np.ndarray()) | marks.Points(edge=np.ndarray()):
            _scatter(ax, mark, unmeasured)
        case marks.Points(role="rows" | "supplementary" | "outside"):
            _scatter(ax, mark, unmeasured)  # users look for the data in `ax.collections`
        case marks.Points():
            ax.plot(*mark.at.T, rasterized=mark.numerous, **_symbol(mark), **unmeasured)
        case marks.Line():
            ax.plot(*mark.at.T, marker=mark.shape, ms=3, **_stroke(mark), **unmeasured)
        case marks.Segments():
            ax.add_artist(LineCollection(list(mark.ends), **_stroke(mark), **unmeasured))
        case marks.Rule():
            (ax.axvline, ax.axhline)[mark.axis](mark.value, **_stroke(mark), **unmeasured)
        case marks.Arrows():
            style = unmeasured | _stroke(mark) | ARROW
            for x, y in mark.tips[mark.tips.any(axis=1)]:
                ax.add_artist(
                    patches.FancyArrowPatch((0, 0), (x, y), shrinkA=0, shrinkB=0, **style)
                )
        case marks.Area():
            fill = (mark.colour, mark.opacity)
            ax.add_artist(patches.Polygon(mark.at, fc=fill, lw=0, **unmeasured))
        case marks.Bars():
            bars = (mark.positions, mark.lengths, mark.thickness, mark.starts)
            (ax.barh, ax.bar)[mark.axis](*bars, color=mark.colours, linewidth=0, **unmeasured)
        case marks.Cells():
            style = {"extent": mark.extent, "aspect": "auto", "interpolation": "nearest"}
            ax.imshow(mark.values, *colour_map(mark.scale), origin="upper", **style, **common)
        case marks.Stipple():
            # The dots become our own image, as matplotlib would rasterise the whole page for each
            # frame.
            add_mark(ax, stamped(mark, chart.view, STIPPLE_PIXELS), chart)
        case marks.Picture():
            (left, bottom), (right, top) = ax.transScale.transform(chart.view.corners)
            ax.imshow(
                mark.colours.round().astype(np.uint8)[mark.codes.astype(np.intp)],
                extent=(left, right, bottom, top),
                transform=ax.transLimits + ax.transAxes,
                origin="upper",
                aspect="auto",
                interpolation="none",
                **common,
            )
        case marks.Texts():
            _write(ax, mark)
        case marks.Labels():
            ax.add_artist(Labeller(ax, mark))


def legend_handle(mark: Swatch) -> Artist:
    match mark:
        case marks.Points():
            return Line2D([], [], **_symbol(mark))
        case marks.Line() | marks.Rule():
            return Line2D([], [], marker=getattr(mark, "shape", ""), ms=3, **_stroke(mark))
        case marks.Area():
            return patches.Patch(fc=(mark.colour, mark.opacity), lw=0)
        case marks.Bars():
            return patches.Patch(fc=mark.colours[0], lw=0)


def _stroke(mark: marks.Stroke) -> dict[str, Any]:
    dashes = (0, tuple(mark.dashes)) if mark.dashes else "-"
    return {"color": mark.colour, "linewidth": mark.width, "linestyle": dashes}


def _symbol(mark: marks.Points) -> dict[str, Any]:
    return {
        "marker": marks.POINTERS.get(mark.shape, mark.shape),
        "linestyle": "",
        "ms": mark.size,
        "color": mark.colour or mark.edge,
        "mfc": mark.colour or "none",
        "mec": mark.edge or "none",
        "mew": mark.edge_width if mark.edge else 0,
        "alpha": mark.opacity if mark.opacity < 1 else None,
    }


def _scatter(ax: Any, mark: marks.Points, common: dict[str, Any]) -> None:
    def paint(colours: Any) -> Any:
        if colours is None:
            return "none"
        distinct, codes = np.unique(np.atleast_1d(colours), return_inverse=True)
        return to_rgba_array(distinct.tolist(), mark.opacity)[codes]

    ax.scatter(
        *mark.at.T,
        s=mark.size**2,
        marker=marks.POINTERS.get(mark.shape, mark.shape),
        facecolors=paint(mark.colour),
        edgecolors=paint(mark.edge),
        linewidths=0 if mark.edge is None else mark.edge_width,
        rasterized=mark.numerous,
        **({"depthshade": False} if ax.name == "3d" else {}),
        **common,
    )


def _write(ax: Any, mark: marks.Texts) -> None:
    for text, (x, y) in zip(mark.texts, mark.at, strict=True):
        if mark.side == "on":
            ax.text(x, y, text, va="center", in_layout=False, **style_of(mark))
        else:
            alignment, lift = SIDES[mark.side]
            beside = {"textcoords": "offset points", "va": alignment, "annotation_clip": False}
            ax.annotate(text, (x, y), (0, lift), **beside, **style_of(mark))
