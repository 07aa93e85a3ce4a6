"""The scores on three components."""

from dataclasses import dataclass

import numpy as np

from eixo.arrays import IndexArray
from eixo.figures.cloud import Cloud, describe_marks
from eixo.figures.components import Components
from eixo.figures.planes import RowOptions, cloud_of
from eixo.messages import _, ngettext
from eixo.plots.view import View, main_body

MOST_DOTS = 8000


@dataclass(frozen=True, eq=False)
class Space:
    titles: tuple[str, ...]
    view: View
    cloud: Cloud
    drawn: IndexArray  # points of the cloud
    caption: tuple[str, ...]


def space(components: Components, options: RowOptions) -> Space:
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
    return Space(components.titles, view, cloud, drawn[inside[drawn]], tuple(caption))
