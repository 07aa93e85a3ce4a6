"""The marks of a cloud of rows: dots or a shaded grid, stars, pointers, names and the key."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from eixo.analyses.scores.figures.cloud import Cloud
from eixo.analyses.scores.figures.colouring import Colouring, Groups, Shades
from eixo.arrays import AnyArray, FloatArray, IndexArray
from eixo.plots import palette
from eixo.plots.chart import Axis, Legend
from eixo.plots.density import density, shaded
from eixo.plots.marks import NOWHERE, ColourScale, Mark, Points, Texts, xy
from eixo.plots.palette import FAINT, INK, ROW_NAMES, ROWS, SEQUENTIAL, SMALL
from eixo.plots.view import View

MOST_VECTOR_DOTS = 1500
MOST_PLAIN_DOTS = 500  # with more dots than this, the named ones are drawn larger
DOTS_TO_AVOID = 6000
SHADES = 32


@dataclass(frozen=True, eq=False)
class Paint:
    """The colour and shape of each point, chosen by its code. The code -1 means no value."""

    codes: IndexArray
    colours: Sequence[str]
    shapes: Sequence[str]
    key: Legend | ColourScale | None = None

    def of(self, points: IndexArray) -> str | AnyArray:
        """Give the colour of each point, or the one colour that they all have."""
        codes = self.codes[points]
        if len(codes) and (codes == codes[0]).all():
            return self.colours[int(codes[0])]
        return np.array(self.colours)[codes]


def paint(colouring: Colouring, count: int) -> Paint:
    """Choose the colours and shapes of `count` points."""
    if isinstance(groups := colouring, Groups):
        codes = range(len(groups.levels))
        colours = [*map(palette.group_colour, codes), FAINT]
        shapes = [*map(palette.group_marker, codes), "o"]
        names = [*groups.levels, *([groups.rest] if (groups.codes < 0).any() else [])]
        entries = [
            (Points(NOWHERE, colour, 5.5, shape), name)
            for name, colour, shape in zip(names, colours, shapes, strict=False)
        ]
        return Paint(groups.codes, colours, shapes, Legend(entries, groups.name))
    if isinstance(shades := colouring, Shades):
        low, high = shades.limits
        exceeded = bool((shades.values < low).any()), bool((shades.values > high).any())
        scale = ColourScale(SEQUENTIAL, shades.limits, shades.name, shades.logarithmic, exceeded)
        colours = [*palette.as_hex(palette.ramp(SEQUENTIAL, np.linspace(0, 1, SHADES))), FAINT]
        return Paint(scale.steps(shades.values, SHADES), colours, ["o"] * len(colours), scale)
    return Paint(np.zeros(count, dtype=np.intp), [ROWS], ["o"])


def cloud_marks(cloud: Cloud, painted: Paint, x: Axis, y: Axis, shape: float) -> Iterator[Mark]:
    """Draw the rows on a frame whose height is `shape` times its width."""
    view = View(*np.transpose([x.limits, y.limits]))
    inside = view.holds(cloud.points)
    usual = inside & ~cloud.supplementary
    if cloud.is_dense:
        points, corners = (
            xy(x.scaled(some[:, 0]), y.scaled(some[:, 1])) if x.bend or y.bend else some
            for some in (cloud.points, view.corners)
        )
        yield shaded(density(points, View(*corners), shape), painted.codes, painted.colours)
    else:
        yield from dots(cloud, painted, np.flatnonzero(usual))
    if len(cloud.points) > MOST_PLAIN_DOTS:
        yield from dots(cloud, painted, cloud.named[usual[cloud.named]], area=14)
    yield stars(cloud, painted, np.flatnonzero(inside & cloud.supplementary))
    yield from _pointers(cloud, painted, np.flatnonzero(~inside), view)


def dot_style(count: int) -> tuple[float, float]:
    """Give the area and opacity of dots: the more there are, the smaller and the fainter."""
    digits = np.log10(count or 1)
    area = np.interp(digits, [1.3, 2.3, 3.7, 4.3], [24, 14, 5, 2.5])
    return float(area), float(np.interp(digits, [1.7, 3.7], [0.95, 0.45]))


def dots(cloud: Cloud, painted: Paint, points: IndexArray, area: float = 0) -> Iterator[Points]:
    """Draw some rows, hollow where their scores are estimates."""
    usual, opacity = dot_style(len(points))
    opacity = max(opacity, 0.7) if isinstance(cloud.colouring, Shades) else opacity
    layers = [(points, "o")]
    if isinstance(cloud.colouring, Groups):
        codes = painted.codes[points]
        # The largest groups go first, so that none hides a small one.
        present, sizes = np.unique(codes, return_counts=True)
        order = present[np.lexsort((-sizes, present >= 0))].tolist()
        layers = [(points[codes == code], painted.shapes[code]) for code in order]
    for (layer, shape), hollow in product(layers, (False, True)):
        colour = painted.of(some := layer[cloud.estimated[layer] == hollow])
        yield Points(
            cloud.points[some],
            None if hollow else colour,
            (area or usual) ** 0.5,
            shape,
            edge=colour if hollow else None,
            opacity=opacity,
            numerous=len(points) > MOST_VECTOR_DOTS,
            role="rows",
        )


def stars(cloud: Cloud, painted: Paint, points: IndexArray) -> Points:
    """Draw supplementary rows."""
    at, size = cloud.points[points], 7.4 if len(points) < 100 else 4
    many = len(points) > MOST_VECTOR_DOTS
    return Points(at, painted.of(points), size, "*", INK, 0.4, numerous=many, role="supplementary")


def row_names(cloud: Cloud, at: FloatArray) -> Texts:
    colour = ROW_NAMES if cloud.colouring is None else INK
    return Texts(cloud.names, at, colour, SMALL - 0.5, optional=True, role="row")


def obstacles(cloud: Cloud, view: View) -> FloatArray:
    """Give the dots that labels should avoid. A mark at the edge counts as several dots."""
    points = cloud.points[cloud.sample(DOTS_TO_AVOID)]
    return np.repeat(view.marks(points), np.where(view.holds(points), 1, 8), axis=0)


def _pointers(cloud: Cloud, painted: Paint, points: IndexArray, view: View) -> Iterator[Points]:
    """Mark rows outside the view at its edge, with an arrow towards them."""
    at, many = view.marks(cloud.points[points]), len(points) > MOST_VECTOR_DOTS
    excess = (cloud.points[points] - at) / view.size
    directions = np.hstack([excess, -excess]).argmax(axis=1)
    for direction, shape in enumerate("→↑←↓"):
        colour = painted.of(points[those := directions == direction])
        yield Points(at[those], colour, 6.5, shape, INK, 0.5, numerous=many, role="outside")
