"""The part of a plane that a figure shows."""

from dataclasses import dataclass

import numpy as np

from eixo.arrays import BoolArray, FloatArray

MARGIN = 0.07
FLATTEST, TALLEST = 0.55, 1.15  # height over width
FEWEST_TO_TRIM, FEW_ROWS = 8, 200
TAIL, MOST_IN_TAIL = 0.005, 40
EDGE = 0.012  # rows outside the view are marked this share of the frame inside its edge


@dataclass(frozen=True, eq=False)
class View:
    low: FloatArray
    high: FloatArray

    @classmethod
    def around(cls, *points: FloatArray) -> "View":
        """Make the smallest view that holds the origin and these points."""
        present = [np.zeros((1, points[0].shape[1])), *(some for some in points if len(some))]
        lows = [[column.min() for column in some.T] for some in present]
        highs = [[column.max() for column in some.T] for some in present]
        return cls(np.min(lows, axis=0), np.max(highs, axis=0))

    @property
    def size(self) -> FloatArray:
        return self.high - self.low

    @property
    def corners(self) -> FloatArray:
        return np.array([self.low, self.high])

    def holds(self, points: FloatArray) -> BoolArray:
        within = [
            (column >= low) & (column <= high)
            for column, low, high in zip(points.T, self.low, self.high, strict=True)
        ]
        return np.asarray(np.logical_and.reduce(within))

    def marks(self, points: FloatArray) -> FloatArray:
        """Move the points that lie outside the view to its edge."""
        inner = self.padded(-EDGE * self.size)
        return np.where(self.holds(points)[:, None], points, points.clip(inner.low, inner.high))

    def padded(self, margin: FloatArray | float) -> "View":
        return View(self.low - margin, self.high + margin)

    def framed(self) -> "View":
        """Add a margin, and widen the short side to a shape that suits a page."""
        view = self.padded(MARGIN * (self.size.max() or 1))
        width, height = view.size
        size = np.maximum(view.size, [height / TALLEST, width * FLATTEST])
        return view.padded((size - view.size) / 2)


def main_body(points: FloatArray, equal: bool = True) -> View:
    """Make a view around every point, unless a few far ones would squeeze the others."""
    whole = View.around(points)
    if len(points) < FEWEST_TO_TRIM:
        return whole
    tail = int(np.clip(TAIL * len(points), 1, MOST_IN_TAIL))
    ends = np.array(
        [np.partition(column, [tail, -1 - tail])[[tail, -1 - tail]] for column in points.T]
    )
    core = View.around(ends.T)
    scale = np.full_like(core.size, core.size.max()) if equal else core.size
    reach = 1.25 if len(points) < FEW_ROWS else 0.1
    body = View.around(points[core.padded(reach * scale).holds(points)])
    squeezed = whole.size > 1.4 * (body.size.max() if equal else body.size)
    return body if squeezed.any() and scale.all() else whole
