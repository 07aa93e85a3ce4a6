"""Turn more points than can be drawn into a picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eixo.arrays import FloatArray, IndexArray
from eixo.plots.marks import Picture, Stipple
from eixo.plots.palette import BLUES, ramp, rgba
from eixo.plots.view import View

CELLS_ACROSS, MOST_DEPTHS, MOST_LAYERS = 340, 32, 12
# Empty cells are transparent white, because PDF readers blend their colour into their neighbours.
CLEAR = 255, 255, 255, 0


@dataclass(frozen=True, eq=False)
class Density:
    """The number of points in each cell of a grid over the view. The first line is the lowest."""

    counts: IndexArray
    example: IndexArray  # a random point of each cell, whose colour stands for them all


def density(points: FloatArray, view: View, shape: float) -> Density:
    """Count points in square cells, on a frame whose height is `shape` times its width."""
    across, up = CELLS_ACROSS, round(CELLS_ACROSS * shape)
    inside = np.flatnonzero(view.holds(points))
    cells = _cells(points, inside, view, across, up)
    shuffled = np.random.default_rng(0).permutation(len(cells))
    example = np.zeros(across * up, dtype=np.intp)
    example[cells[shuffled]] = inside[shuffled]
    counts = np.bincount(cells, minlength=across * up)
    return Density(counts.reshape(up, across), example.reshape(up, across))


def shaded(grid: Density, codes: IndexArray, colours: Sequence[str]) -> Picture:
    """Give each cell the colour of one of its points, deeper where there are more of them."""
    depths = np.linspace(0, 1, min(255 // len(colours), MOST_DEPTHS))
    depth = np.log(np.maximum(grid.counts, 1)) / np.log(max(grid.counts.max(), 2))
    shades = 255 - (255 - rgba(colours))[:, None] * (0.55 + 0.4 * depths[:, None])
    table = ramp(BLUES, depths) if len(colours) == 1 else shades.reshape(-1, 4)
    cells = codes[grid.example] % len(colours) * len(depths) + (depth * (len(depths) - 1)).round()
    return Picture(np.where(grid.counts > 0, cells + 1, 0)[::-1], np.vstack([CLEAR, table]))


def stamped(dots: Stipple, view: View, pixels: int) -> Picture:
    """Paint round, translucent dots on a square image that is `pixels` wide."""
    cells = _cells(dots.at, np.flatnonzero(view.holds(dots.at)), view, pixels, pixels)
    counts = np.pad(np.bincount(cells, minlength=pixels**2).reshape(pixels, pixels), 2)
    dot = [place for place in np.ndindex(5, 5) if np.hypot(*np.subtract(place, 2)) < pixels / 96]
    layers = sum(counts[up : up + pixels, across : across + pixels] for up, across in dot)
    ink = 1 - (1 - dots.opacity) ** np.arange(MOST_LAYERS)[:, None]
    colours = 255 - ink * (255 - rgba([dots.colour]))
    return Picture(np.minimum(layers, MOST_LAYERS - 1)[::-1], colours)


def _cells(points: FloatArray, inside: IndexArray, view: View, across: int, up: int) -> IndexArray:
    """Find the cell of each point, counting along the lines of the grid."""
    x, y = (
        ((points[inside, axis] - view.low[axis]) * (cells / view.size[axis])).astype(np.intp)
        for axis, cells in enumerate((across, up))
    )
    return np.asarray(np.minimum(y, up - 1) * across + np.minimum(x, across - 1))
