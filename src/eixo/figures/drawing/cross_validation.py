"""Draw the cross-validation curve."""

import numpy as np
from matplotlib.axes import Axes

from eixo.figures.cross_validation import ValidationCurve
from eixo.figures.drawing.canvas import canvas
from eixo.figures.drawing.style import legend_below, name_axes, whole_ticks
from eixo.messages import _
from eixo.plots.palette import GREEN, MUTED, PALE, ROW_NAMES, VERMILION

MOST_DOTS = 40


def draw_validation(curve: ValidationCurve, ax: Axes | None = None) -> Axes:
    counts, scores, errors = np.arange(len(curve.scores)), curve.scores, curve.standard_errors
    with canvas(ax, 4.8, 3.0, curve.caption) as ax:
        ax.fill_between(counts, scores - errors, scores + errors, color=PALE, linewidth=0)
        ax.axhline(curve.limit, color=MUTED, lw=0.8, ls=(0, (4, 2)), label="_limit")
        marker = "o" if len(counts) <= MOST_DOTS else ""
        ax.plot(counts, scores, color=ROW_NAMES, lw=1.2, marker=marker, ms=3, label="_scores")
        best, fewest = curve.best, curve.one_standard_error
        [dot] = ax.plot(best, scores[best], "o", color=VERMILION, ms=6, label="_best")
        [ring] = ax.plot(fewest, scores[fewest], "s", color=GREEN, mfc="none", mew=1.4, ms=9)
        whole_ticks(ax.xaxis)
        name_axes(ax, _("Components"), curve.title)
        entries = [
            (dot, _("Best: {count}", count=best)),
            (ring, _("Fewest within one standard error: {count}", count=fewest)),
        ]
        legend_below(ax, entries, columns=2)
    return ax
