"""A plane of two components, which the scores, the biplot and the correlation circle share."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from eixo.analyses.outliers.distances import sampled
from eixo.analyses.scores.figures import supplements
from eixo.analyses.scores.figures.arrows import NO_POINTS, NamedPoints
from eixo.analyses.scores.figures.cloud import Cloud, RowOptions, cloud_of, describe
from eixo.analyses.scores.figures.cloud_marks import cloud_marks, obstacles, paint, row_names
from eixo.analyses.scores.figures.colouring import Groups
from eixo.analyses.scores.figures.components import Components
from eixo.analyses.scores.figures.groups import MOST_OUTLINED, Outline, group_marks, outlines
from eixo.arrays import FloatArray
from eixo.messages import _
from eixo.plots.chart import Axis, Chart
from eixo.plots.marks import NOWHERE, Arrows, Labels, Line, Mark, Points, Rule, Texts
from eixo.plots.outlines import CIRCLE
from eixo.plots.palette import FAINT, LABEL, MUTED, SUPPLEMENTARY, VARIABLES, WHITE
from eixo.plots.view import View, main_body

WIDTH, TALLEST, TALLEST_WITHOUT_ROWS = 5.8, 5.4, 4.6  # inches
SHAPE_IF_UNEQUAL = 0.6  # height over width
MOST_NAMED_MEANS = 30


@dataclass(frozen=True, eq=False)
class Plane:
    """What lies on a plane, before it is turned into marks."""

    titles: tuple[str, ...]
    view: View
    caption: tuple[str, ...]
    cloud: Cloud | None = None
    outlines: tuple[Outline, ...] = ()
    categories: NamedPoints = NO_POINTS
    arrows: NamedPoints = NO_POINTS
    supplementary_arrows: NamedPoints = NO_POINTS
    stretch: float = 1  # the factor applied to every arrow and to the circle
    circle: float | None = None  # the radius of the circle, if one is drawn
    other_tips: FloatArray | None = None  # every variable's tip, if only some have an arrow
    equal: bool = True  # one unit has the same length on both axes

    def within(self, view: View) -> "Plane":
        """Set the final view, and add the sentences about the rows to the caption."""
        assert self.cloud is not None
        return replace(self, view=view, caption=(*self.caption, *describe(self.cloud, view)))


def plane_of_rows(components: Components, divisors: FloatArray, options: RowOptions) -> Plane:
    """Lay out the rows, their groups and the supplementary categories, in a view with no margin."""
    rows = cloud_of(components, divisors, options)
    data = sampled(components.fit).require_data(_("a figure of the rows"))
    around, explained = outlines(data, rows, options.outline)
    categories = supplements.categories(components, divisors, rows)
    body = main_body(rows.points) if options.trim else View.around(rows.points)
    # Clip the ellipses, so that one which an outlier stretches does not undo the trimming.
    reach = body.padded(0.3 * body.size.max())
    paths = [outline.path.clip(reach.low, reach.high) for outline in around]
    caption = [*explained, *categories.caption, *components.caption]
    view = View.around(body.corners, categories.points, *paths)
    return Plane(components.titles, view, tuple(caption), rows, around, categories)


def plane_chart(plane: Plane) -> Chart:
    view, cloud, key = plane.view, plane.cloud, None
    x = Axis(view.corners[:, 0], plane.titles[0], whole=not plane.equal)
    y = Axis(view.corners[:, 1], plane.titles[1])
    shape = float(view.size[1] / view.size[0]) if plane.equal else SHAPE_IF_UNEQUAL
    width = min(WIDTH, (TALLEST_WITHOUT_ROWS if cloud is None else TALLEST) / shape)
    marks: list[Mark] = [
        Rule(axis, 0, colour=FAINT, width=0.6) for axis in ((0, 1) if plane.equal else (1,))
    ]
    if cloud is not None:
        painted = paint(cloud.colouring, len(cloud.points))
        rows, key = list(cloud_marks(cloud, painted, x, y, shape)), painted.key
        # A shaded grid is opaque, and would hide the lines through the centre.
        marks = [*rows, *marks] if cloud.is_dense else [*marks, *rows]
    outlined, means = group_marks(plane.outlines, over_shade=cloud is not None and cloud.is_dense)
    categories = Points(
        plane.categories.points, WHITE, 5.5, "s", SUPPLEMENTARY, 1.3, role="category_mean"
    )
    marks += [*outlined, *_variables(plane), *means, categories, _labels(plane)]
    size = (width, width * shape)
    return Chart(marks, x, y, size, plane.caption, key, border=MUTED, equal=plane.equal)


def _variables(plane: Plane) -> Iterator[Mark]:
    if plane.other_tips is not None:
        yield Points(plane.other_tips, FAINT, 1.8, numerous=True)
    if plane.circle is not None:
        colour, dashes = (FAINT, ()) if plane.cloud is None else (VARIABLES, (4, 3))
        path = plane.stretch * plane.circle * CIRCLE
        yield Line(path, colour=colour, width=0.7, dashes=dashes, role="circle")
    active, extra = plane.arrows.points, plane.supplementary_arrows.points
    yield Arrows(plane.stretch * active, colour=VARIABLES, role="arrow")
    yield Arrows(plane.stretch * extra, colour=SUPPLEMENTARY, dashes=(3, 1.5), role="arrow")


def _labels(plane: Plane) -> Labels:
    active, extra, cloud = plane.arrows, plane.supplementary_arrows, plane.cloud
    names, points = plane.categories.names, plane.categories.points
    kinds = [
        Texts(active.names, plane.stretch * active.points, VARIABLES, role="variable"),
        Texts(
            extra.names, plane.stretch * extra.points, SUPPLEMENTARY, italic=True, role="variable"
        ),
        Texts(names, points, SUPPLEMENTARY, bold=True, italic=True, role="category"),
    ]
    centres = np.reshape([outline.centre for outline in plane.outlines], (-1, 2))
    # Groups are named on the plane only if they are many and there are no arrows to name.
    many = MOST_OUTLINED < len(centres) <= MOST_NAMED_MEANS and not active.names
    if many and cloud is not None and isinstance(cloud.colouring, Groups):
        levels = [cloud.colouring.levels[outline.group] for outline in plane.outlines]
        kinds.append(Texts(levels, centres, size=LABEL - 1, bold=True, role="group"))
    if cloud is not None:
        kinds.append(row_names(cloud, plane.view.marks(cloud.points[cloud.named])))
    dots = NOWHERE if cloud is None else obstacles(cloud, plane.view)
    return Labels(kinds, dots, np.vstack([kinds[0].at, kinds[1].at]), np.vstack([points, centres]))
