"""Draw contributions."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from eixo.figures.contributions import Contributions
from eixo.figures.drawing.canvas import canvas
from eixo.figures.drawing.loadings import LINE
from eixo.figures.drawing.style import legend_below, name_axes, name_ticks
from eixo.messages import _
from eixo.plots.palette import INK, group_colour


def draw_contributions(contributions: Contributions, ax: Axes | None = None) -> Axes:
    parts, lines = contributions.parts, np.arange(len(contributions.names))
    starts = parts.cumsum(axis=1) - parts
    entries: list[tuple[Artist, str]] = []
    with canvas(ax, 4.2, max(LINE * len(lines), 1.2), contributions.caption) as ax:
        for place, title in enumerate(contributions.components):
            colour = group_colour(place)
            bars = ax.barh(lines, parts[:, place], 0.7, left=starts[:, place], fc=colour, lw=0)
            entries.append((bars[0], title))
        line = ax.axvline(contributions.equal_share, color=INK, lw=0.9, ls=(0, (4, 2)))
        ax.set(xlim=(0, 1.04 * parts.sum(axis=1).max()), ylim=(lines[-1] + 0.7, -0.7))
        name_ticks(ax.yaxis, contributions.names)
        name_axes(ax, contributions.quantity)
        legend_below(ax, [*entries, (line, _("Equal share"))])
    return ax
