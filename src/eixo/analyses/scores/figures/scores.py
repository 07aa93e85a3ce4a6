"""The rows on one, two or three components."""

from dataclasses import replace
from itertools import compress

import numpy as np

from eixo.analyses.scores.figures.cloud import RowOptions, cloud_of, describe_marks
from eixo.analyses.scores.figures.cloud_marks import dots, paint, row_names, stars
from eixo.analyses.scores.figures.components import (
    Choice,
    Components,
    Source,
    components_of,
    principal,
)
from eixo.analyses.scores.figures.planes import Plane, plane_chart, plane_of_rows
from eixo.messages import _, ngettext
from eixo.model.fit import Fit
from eixo.plots.chart import Axis, Chart
from eixo.plots.marks import Labels, Line, Mark
from eixo.plots.palette import FAINT
from eixo.plots.view import View, main_body

MOST_DOTS, MOST_STEMS = 8000, 60  # in three dimensions


def scores(source: Source | Components, choice: Choice, options: RowOptions) -> Chart:
    components = components_of(source, choice, 2, (1, 2))
    if len(components.names) == 1:
        return plane_chart(_along_one(components, options))
    plane = plane_of_rows(components, np.ones(2), options)
    return plane_chart(plane.within(plane.view.framed()))


def scores_3d(fit: Fit, choice: Choice, options: RowOptions) -> Chart:
    components = principal(fit, choice, 3, (3,))
    cloud = cloud_of(components, np.ones(3), options)
    body = main_body(cloud.points) if options.trim else View.around(cloud.points)
    longest = body.size.max()
    view = body.padded(np.maximum(0.04 * longest, (0.45 * longest - body.size) / 2))
    inside, drawn = view.holds(cloud.points), cloud.sample(MOST_DOTS)
    caption = [*components.caption, *describe_marks(cloud), *cloud.caption]
    if len(drawn) < len(inside):
        caption.append(
            _(
                "A random {count:,} of the {total:,} rows are drawn.",
                count=MOST_DOTS,
                total=len(inside),
            )
        )
    if outside := int((~inside).sum()):
        caption.append(
            ngettext(
                "{count:,} row lies outside the box, and is not drawn.",
                "{count:,} rows lie outside the box, and are not drawn.",
                outside,
            )
        )
    drawn, painted = drawn[inside[drawn]], paint(cloud.colouring, len(inside))
    points, extra = cloud.points[drawn], cloud.supplementary[drawn]
    marks: list[Mark] = [  # lines to the floor show each row's depth
        Line(np.array([(x, y, view.low[2]), (x, y, z)]), colour=FAINT, width=0.5)
        for x, y, z in (points if len(points) <= MOST_STEMS else points[:0])
    ]
    seen = inside[cloud.named]
    names = row_names(cloud, cloud.points[cloud.named[seen]])
    names = replace(names, texts=list(compress(cloud.names, seen)))
    marks += [*dots(cloud, painted, drawn[~extra]), stars(cloud, painted, drawn[extra])]
    marks.append(Labels([names], points, points[:0], points[:0]))
    x, y, z = map(Axis, view.corners.T, components.titles)
    return Chart(marks, x, y, (5.6, 5), caption, painted.key, z=z)


def _along_one(components: Components, options: RowOptions) -> Plane:
    """Lay out the scores of one component against the order of the rows."""
    rows = cloud_of(components, np.ones(1), options)
    rows = replace(rows, points=np.column_stack([rows.rows + 1, rows.points]))
    body = main_body(rows.points, equal=False) if options.trim else View.around(rows.points)
    plane = Plane((_("Row"), *components.titles), body, components.caption, rows, equal=False)
    return plane.within(body.padded(0.08 * body.size))
