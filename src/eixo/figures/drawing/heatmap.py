"""Draw a table of signed numbers as colours."""

import numpy as np
from matplotlib.axes import Axes

from eixo.arrays import FloatArray
from eixo.figures.drawing.style import SMALL, colour_bar, lettering
from eixo.plots.palette import DIVERGING, INK
from eixo.plots.text import figure

MOST_WRITTEN_COLUMNS = 16


def heat_map(ax: Axes, values: FloatArray, limit: float, quantity: str) -> None:
    """Zero is white. The numbers are written in the cells where they fit."""
    image = ax.imshow(
        values, DIVERGING, vmin=-limit, vmax=limit, aspect="auto", interpolation="nearest"
    )
    ax.spines[:].set_visible(False)
    colour_bar(ax, image, quantity)
    if values.shape[1] > MOST_WRITTEN_COLUMNS:
        return
    ax.hlines(np.arange(0.5, len(values) - 1), -0.5, values.shape[1] - 0.5, color="white", lw=1)
    ax.vlines(np.arange(0.5, values.shape[1] - 1), -0.5, len(values) - 0.5, color="white", lw=1)
    for (row, column), value in np.ndenumerate(values):
        style = lettering(color="white" if abs(value) > 0.62 * limit else INK, size=SMALL)
        text = figure(value, ".2f" if limit < 10 else ".3g")
        ax.text(
            column, row, text, ha="center", va="center", in_layout=False, label="_cell", **style
        )
