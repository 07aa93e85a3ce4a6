"""Draw the map of missing cells."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from eixo.figures.drawing.canvas import canvas
from eixo.figures.drawing.style import colour_bar, name_axes, name_ticks, whole_ticks
from eixo.figures.missing import GapMap
from eixo.messages import _
from eixo.plots.palette import VARIABLES

MISSING = LinearSegmentedColormap.from_list("missing", ["#f6cfa8", VARIABLES])
PRESENT = "#eef1f4"


def draw_gap_map(gaps: GapMap, ax: Axes | None = None) -> Axes:
    count, strips = gaps.shares.shape
    with canvas(ax, 5.2, max(0.26 * count, 0.9), gaps.caption) as ax:
        image = ax.imshow(
            np.ma.masked_equal(100 * gaps.shares, 0),
            MISSING.with_extremes(bad=PRESENT),
            vmin=0,
            aspect="auto",
            interpolation="nearest",
            extent=(0.5, strips * gaps.rows_per_strip + 0.5, count - 0.5, -0.5),
        )
        ax.hlines(np.arange(0.5, count - 1), 0.5, gaps.n_rows + 0.5, color="white", lw=2.5)
        ax.set_xlim(0.5, gaps.n_rows + 0.5)
        ax.spines["left"].set_visible(False)
        names = [
            _("{name} ({count:,})", name=name, count=missing)
            for name, missing in zip(gaps.variables, gaps.counts.tolist(), strict=True)
        ]
        name_ticks(ax.yaxis, names)
        whole_ticks(ax.xaxis)
        name_axes(ax, _("Row"))
        if gaps.rows_per_strip > 1:
            colour_bar(ax, image, _("Missing (%)"))
    return ax
