"""Draw a chart on matplotlib Axes, or several on a page."""

import textwrap
from dataclasses import replace
from typing import Any, overload

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from eixo.messages import InputError, Option, _
from eixo.plots.chart import Axis, Chart, Drawable, Legend, Matrix, Row, at_one_height
from eixo.plots.marks import ColourScale
from eixo.plots.mpl.artists import add_mark, legend_handle
from eixo.plots.mpl.canvas import MARGIN, Caption, Page, page_of
from eixo.plots.mpl.style import (
    AS_TYPED,
    EqualSteps,
    colour_bar,
    legend_below,
    legend_beside,
    lettering,
    style_ticks,
)
from eixo.plots.palette import GRID, MUTED, NORMAL, SMALL

WIDTH_IN_A_ROW = 4.9  # inches for each chart
SLANTED: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
ROUND_STEPS = [1, 2, 5, 10]


@overload
def show(figure: Chart, ax: Axes | None = None) -> Axes: ...
@overload
def show(figure: Row | Matrix) -> Figure: ...
def show(figure: Drawable, ax: Axes | None = None) -> Axes | Figure:
    """Draw a figure and hand it to pyplot, so that a notebook and `plt.show` find it."""
    drawn = draw(figure, ax)
    if isinstance(page := page_of(drawn), Page) and page.canvas.manager is None:
        from matplotlib import pyplot

        pyplot.figure(page)
    return drawn


def draw(figure: Drawable, ax: Axes | None = None) -> Axes | Figure:
    """Draw on the caller's Axes, or on a new page that pyplot does not keep."""
    if not isinstance(figure, Chart):
        return _row(figure) if isinstance(figure, Row) else _matrix(figure)
    if ax is not None:
        return _chart(ax, figure)
    page = Page(*figure.size)
    ax = _chart(page.add_subplot(projection=None if figure.z is None else "3d"), figure)
    page.surround()
    if figure.z is None:
        # This layout makes room for a title that the caller adds, and follows a resized window.
        page.set_layout_engine("constrained", w_pad=MARGIN, h_pad=MARGIN)
    return ax


def _row(row: Row) -> Figure:
    charts = at_one_height(row.charts, WIDTH_IN_A_ROW * len(row.charts))
    widths = [chart.size[0] for chart in charts]
    page = Page(1.07 * sum(widths), charts[0].size[1])
    frames = page.subplots(1, len(charts), width_ratios=widths, squeeze=False)[0]
    page.subplots_adjust(wspace=0.14)
    for chart, ax in zip(charts, frames, strict=True):
        _chart(ax, chart if chart is charts[-1] else replace(chart, key=None))
    page.surround()
    page.set_layout_engine("compressed", w_pad=MARGIN, h_pad=MARGIN)
    return page


def _matrix(matrix: Matrix) -> Figure:
    count, backdrop = matrix.count, matrix.backdrop
    page = Page(*backdrop.size)
    cells = page.add_gridspec(count, count, wspace=matrix.gap, hspace=matrix.gap)
    _chart(page.add_subplot(cells[:, :]), replace(backdrop, caption=())).set_axis_off()
    for (row, column), chart in matrix.panels.items():
        ax = _chart(page.add_subplot(cells[row, column]), chart)
        ax.set_in_layout(row == count - 1 or column == 0)
    page.axes[-count].annotate(
        textwrap.fill(" ".join(backdrop.caption), round(backdrop.size[0] * 72 / (0.54 * SMALL))),
        (0, 0),
        xycoords="axes fraction",
        xytext=(0, -24),
        textcoords="offset points",
        label="_caption",
        **lettering(color=MUTED, size=SMALL, va="top"),
    )
    page.surround()
    return page


def _chart(ax: Axes, chart: Chart) -> Axes:
    if chart.z is not None and ax.name != "3d":
        raise InputError(
            _(
                'This figure needs 3-D Axes in {option}. Make them with projection="3d".',
                option=Option("ax"),
            )
        )
    ax.set_facecolor("white")
    lines = {"bottom": chart.x.line, "left": chart.y.line}
    for side, spine in ax.spines.items():
        spine.set_visible(chart.border is not None or lines.get(side, False))
        spine.set_color(chart.border or MUTED)
        spine.set_linewidth(0.6)
    for name, axis in {"x": chart.x, "y": chart.y, "z": chart.z}.items():
        if axis is not None:
            _axis(ax, name, axis, chart.equal)
    if chart.right is not None:
        right = ax.secondary_yaxis("right")
        right.spines["right"].set(color=MUTED, linewidth=0.6)
        _axis(right, "y", chart.right, equal=False)
    for mark in chart.marks:
        add_mark(ax, mark, chart)
    if chart.z is None:
        ax.set_aspect("equal" if chart.equal else "auto", adjustable="box")
    else:
        _box(ax, [axis.limits[1] - axis.limits[0] for axis in (chart.x, chart.y, chart.z)])
    _key(ax, chart)
    if chart.caption:
        ax.add_artist(Caption(ax, chart.caption))
    return ax


def _axis(ax: Any, name: str, axis: Axis, equal: bool) -> None:
    drawn, ticks = getattr(ax, f"{name}axis"), axis.ticks
    if axis.bend:
        getattr(ax, f"set_{name}scale")("asinh", linear_width=axis.bend)
        drawn.set_ticks([], minor=True)
    if ticks is None:
        style_ticks(drawn)
        if equal:
            drawn.set_major_locator(EqualSteps(nbins=9, steps=ROUND_STEPS))
        elif axis.whole:
            drawn.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=ROUND_STEPS))
    elif ticks.texts:
        style_ticks(drawn, ticks.size, ticks.length)
        style = AS_TYPED | {"linespacing": 1.4} | (SLANTED if ticks.slanted else {})
        drawn.set_ticks(ticks.at, ticks.texts, **style)
    else:
        drawn.set_ticks([])
    getattr(ax, f"set_{name}lim")(*axis.limits)
    if axis.title:
        drawn.set_label_text(axis.title, **lettering(size=NORMAL))


def _box(ax: Any, sides: list[float]) -> None:
    """Style 3-D Axes, so that one unit has the same length on the three of them."""
    ax.computed_zorder = False
    ax.set_box_aspect(sides, zoom=1)
    ax.view_init(elev=22, azim=-58)
    ax.grid(True, color=GRID, linewidth=0.5)
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        axis.set_major_locator(MaxNLocator(5, steps=ROUND_STEPS))
        axis.set_pane_color("#f7f8f9")
        axis.line.set(color=MUTED, linewidth=0.6)
        axis.labelpad = 9


def _key(ax: Axes, chart: Chart) -> None:
    if isinstance(key := chart.key, ColourScale):
        colour_bar(ax, key)
    elif isinstance(key, Legend) and key.entries:
        entries = [(legend_handle(mark), name) for mark, name in key.entries]
        two_lines = chart.x.ticks is not None and "\n" in chart.x.ticks.texts[0]
        if key.columns:
            legend_below(ax, entries, key.columns, 48 if two_lines else 34, key.title)
        else:
            legend_beside(ax, entries, key.title)
