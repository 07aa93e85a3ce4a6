"""Draw the pairs figure and the correlation heat map."""

import textwrap
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from eixo.arrays import FloatArray
from eixo.figures.drawing.canvas import Page, canvas
from eixo.figures.drawing.heatmap import heat_map
from eixo.figures.drawing.style import SLANTED, SMALL, Numbers, lettering, name_ticks
from eixo.figures.pairs import Correlations, Margin, Pairs
from eixo.messages import _
from eixo.plots.palette import DIVERGING, FAINT, INK, MUTED, PALE, ROW_NAMES, ROWS, VERMILION
from eixo.plots.text import figure, folded

GAP = 0.07  # between panels, as a share of one
MOST_VECTOR_DOTS = 12_000  # in all the panels
PIXELS = 220


def draw_correlations(correlations: Correlations, ax: Axes | None = None) -> Axes:
    side = float(np.clip(0.45 * len(correlations.variables), 2.6, 6.4))
    with canvas(ax, side, side, correlations.caption) as ax:
        heat_map(ax, correlations.values, 1, _("Pearson's r"))
        name_ticks(ax.yaxis, correlations.variables)
        name_ticks(ax.xaxis, correlations.variables, **SLANTED)
    return ax


def draw_pairs(pairs: Pairs) -> Figure:
    count = len(pairs.margins)
    side = float(np.clip(1.5 * count, 3, 0.95 * max(count, 7.5)))
    page = Page(side, side)
    cells = page.add_gridspec(count, count, wspace=GAP, hspace=GAP)
    _coefficients(page.add_subplot(cells[:, :]), pairs.correlations.values)
    for row, column in np.transpose(np.tril_indices(count)).tolist():
        ax = page.add_subplot(cells[row, column], xticks=[], yticks=[], facecolor="white")
        ax.spines[:].set(color=FAINT, linewidth=0.5, visible=True)
        ax.set_in_layout(row == count - 1 or column == 0)
        if row == column:
            _distribution(ax, pairs.margins[row], pairs.correlations.variables[row], side / count)
        else:
            _scatter(ax, pairs, row, column)
        ax.set_xlim(pairs.margins[column].limits)
        _ticks(ax, across=row == count - 1, up=column == 0 and row > 0)
    caption = textwrap.fill(" ".join(pairs.caption), round(side * 72 / (0.54 * SMALL)))
    corner = page.axes[-count]
    corner.annotate(
        caption,
        (0, 0),
        xycoords="axes fraction",
        xytext=(0, -24),
        textcoords="offset points",
        label="_caption",
        **lettering(color=MUTED, size=SMALL, va="top"),
    )
    page.surround()
    return page


def _coefficients(ax: Axes, correlations: FloatArray) -> None:
    """All on one frame behind the panels, as frames are slow to make."""
    side = len(correlations) * (1 + GAP) - GAP
    ax.set(xlim=(0, side), ylim=(side, 0))
    ax.set_axis_off()
    for row, column in np.transpose(np.triu_indices(len(correlations), 1)):
        r, x, y = correlations[row, column], (1 + GAP) * column, (1 + GAP) * row
        ax.add_artist(Rectangle((x, y), 1, 1, fc=colormaps[DIVERGING](0.5 + 0.2 * r), lw=0))
        style = lettering(size=8 + 5 * abs(r), ha="center", va="center")
        ax.text(x + 0.5, y + 0.5, figure(r, ".2f"), **style)


def _distribution(ax: Axes, margin: Margin, name: str, inches: float) -> None:
    widths = np.diff(margin.edges)
    ax.stairs(margin.heights, margin.edges, fill=True, color=PALE, lw=0)
    ax.vlines(margin.edges[1:] - widths, 0, margin.heights, color="white", lw=0.3)
    ax.plot(*margin.density.T, color=ROW_NAMES, lw=0.9, label="_density")
    size = SMALL if inches < 1.2 else SMALL + 1
    lines = folded(name, int(inches * 72 / (0.72 * size)))
    tallest = max(margin.heights.max(), margin.density[:, 1].max(initial=0))
    ax.set_ylim(0, tallest / (0.9 - 1.25 * size * min(len(lines), 4) / (inches * 72)))
    style = lettering(size=size, weight="bold", ha="center", va="top")
    ax.text(0.5, 0.95, "\n".join(lines), transform=ax.transAxes, **style)


def _scatter(ax: Axes, pairs: Pairs, row: int, column: int) -> None:
    across, up = pairs.margins[column], pairs.margins[row]
    points = pairs.values[:, [column, row]]
    marks = points.clip(*np.transpose([across.limits, up.limits]))
    outside, digits = (marks != points).any(axis=1), np.log10(len(points))
    opacity = float(np.interp(digits, [1.5, 3.7], [0.9, 0.3]))
    if len(points) * len(pairs.margins) ** 2 / 2 > MOST_VECTOR_DOTS:
        # An image of its own: matplotlib would rasterise the whole page for each panel.
        ax.imshow(
            _stamped(points, (across.limits, up.limits), opacity),
            extent=(*across.limits, *up.limits),
            origin="lower",
            aspect="auto",
            interpolation="none",
        )
    else:
        size = np.interp(digits, [1, 3.7], [4, 1.3])
        ax.plot(*points[~outside].T, "o", color=ROWS, mew=0, ms=size, alpha=opacity)
    if outside.any():
        ax.plot(*marks[outside].T, "x", color=INK, ms=2, mew=0.4, clip_on=False, in_layout=False)
    ax.plot(*across.trends[row - column - 1].T, c=VERMILION, lw=1.1, label="_lowess")
    ax.set_ylim(up.limits)


def _stamped(points: FloatArray, limits: Any, opacity: float) -> FloatArray:
    """RGB of translucent dots, five pixels wide, on white."""
    counts = np.pad(np.histogram2d(points[:, 0], points[:, 1], PIXELS, limits)[0].T, 2)
    dot = [(up, across) for up, across in np.ndindex(5, 5) if np.hypot(up - 2, across - 2) < 2.3]
    layers = sum(counts[up : up + PIXELS, across : across + PIXELS] for up, across in dot)
    ink = 1 - (1 - opacity) ** np.asarray(layers)[..., None]
    return np.asarray(1 - ink * (1 - np.array(to_rgb(ROWS))))


def _ticks(ax: Axes, across: bool, up: bool) -> None:
    for axis in [ax.xaxis] * across + [ax.yaxis] * up:
        low, high = axis.get_view_interval()
        high -= 0.1 * (high - low)  # clear of the next panel's ticks
        ticks = np.asarray(MaxNLocator(3, steps=[1, 2, 3, 4, 5, 10]).tick_values(low, high))
        ticks = ticks[(ticks >= low) & (ticks <= high)]
        axis.set_tick_params(color=MUTED, labelcolor=INK, labelsize=SMALL - 1, length=2, width=0.5)
        texts = Numbers().format_ticks(list(ticks))
        step = 2 if axis is ax.xaxis and len(texts) > 2 and len("".join(texts)) > 9 else 1
        axis.set_ticks(ticks[::step], texts[::step])
