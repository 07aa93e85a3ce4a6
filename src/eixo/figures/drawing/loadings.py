"""Draw loadings."""

from itertools import cycle

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from eixo.figures.drawing.canvas import canvas
from eixo.figures.drawing.heatmap import heat_map
from eixo.figures.drawing.style import (
    Numbers,
    legend_below,
    lettering,
    name_axes,
    name_ticks,
    whole_ticks,
)
from eixo.figures.loadings import Loadings
from eixo.plots.palette import FAINT, GRID, INK, MUTED, NEGATIVE, POSITIVE, group_colour

LINE = 0.21  # inches for each variable


def draw_loadings(loadings: Loadings, ax: Axes | None = None) -> Axes:
    n_variables, n_components = loadings.values.shape
    height = max(LINE * n_variables, 1.3)
    draw, size = {
        "bars": (_bars, (max(1.3 * n_components, 3.4), height)),
        "heatmap": (_heat_map, (max(0.56 * n_components, 3), 1.15 * height)),
        "curves": (_curves, (5.8, 3)),
    }[loadings.kind]
    with canvas(ax, *size, loadings.caption) as ax:
        draw(ax, loadings)
    return ax


def _bars(ax: Axes, loadings: Loadings) -> None:
    """A panel for each component, side by side on one scale."""
    lines = np.arange(len(loadings.variables))
    drawn = (
        [loadings.values] if loadings.intervals is None else [loadings.values, loadings.intervals]
    )
    reach = 1.06 * max(
        float(np.fmax.reduce(np.abs(values), axis=None, initial=0)) for values in drawn
    )
    ticks = np.asarray(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]).tick_values(0, 0.8 * reach))
    ticks = ticks[ticks <= 0.85 * reach].max() * np.array([-1, 0, 1])
    zeros = 2.2 * reach * np.arange(len(loadings.components))
    for panel, (zero, values) in enumerate(zip(zeros, loadings.values.T, strict=True)):
        colours = [POSITIVE if value >= 0 else NEGATIVE for value in values]
        ax.hlines(lines, zero - reach, zero + reach, color=GRID, lw=0.5, zorder=0)
        ax.barh(lines, values, 0.68, left=zero, color=colours, linewidth=0)
        ax.axvline(zero, color=MUTED, lw=0.6)
        ax.hlines(lines[-1] + 0.7, zero - reach, zero + reach, color=MUTED, lw=0.6, clip_on=False)
        ax.annotate(
            loadings.components[panel],
            (zero, 1),
            xycoords=("data", "axes fraction"),
            xytext=(0, 4),
            textcoords="offset points",
            **lettering(ha="center", weight="bold"),
        )
        if loadings.intervals is not None:
            lower, upper = zero + loadings.intervals[:, :, panel]
            ax.hlines(lines, lower, upper, color=INK, lw=0.9, label="_intervals")
    ax.set_xticks((zeros[:, None] + ticks).ravel(), [*map(Numbers(), ticks)] * len(zeros))
    ax.set(xlim=(-reach, zeros[-1] + reach), ylim=(lines[-1] + 0.7, -0.7))
    ax.spines[:].set_visible(False)
    name_ticks(ax.yaxis, loadings.variables)
    name_axes(ax, loadings.quantity)


def _heat_map(ax: Axes, loadings: Loadings) -> None:
    heat_map(ax, loadings.values, float(np.abs(loadings.values).max()), loadings.quantity)
    name_ticks(ax.yaxis, loadings.variables)
    name_ticks(ax.xaxis, [title.replace(" ", "\n", 1) for title in loadings.components])


def _curves(ax: Axes, loadings: Loadings) -> None:
    assert loadings.series is not None
    positions = loadings.series.positions
    entries: list[tuple[Artist, str]] = []
    ax.axhline(0, color=FAINT, lw=0.6)
    dashes = cycle(["-", (0, (5, 1)), (0, (3, 1, 1, 1)), (0, (1, 0.8))])
    for place, (title, values) in enumerate(
        zip(loadings.components, loadings.values.T, strict=True)
    ):
        colour, above_later = group_colour(place), 3 - place / 100
        [curve] = ax.plot(positions, values, c=colour, lw=1.1, ls=next(dashes), zorder=above_later)
        entries.append((curve, title))
        if loadings.intervals is not None:
            lower, upper = loadings.intervals[:, :, place]
            ax.fill_between(
                positions, lower, upper, color=colour, alpha=0.18, lw=0, label="_intervals"
            )
    if len(positions) > 1:
        ax.set_xlim(positions[0], positions[-1])
    if (positions % 1 == 0).all():
        whole_ticks(ax.xaxis)
    name_axes(ax, loadings.series.unit, loadings.quantity)
    legend_below(ax, entries, columns=4)
