"""Draw the scores on three components."""

from dataclasses import replace
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes

from eixo.arrays import FloatArray
from eixo.figures.drawing.canvas import canvas
from eixo.figures.drawing.cloud import draw_dots, draw_key, draw_stars, row_names
from eixo.figures.drawing.labels import Labeller
from eixo.figures.drawing.style import NORMAL, Numbers, lettering
from eixo.figures.scores import Space
from eixo.messages import InputError, Option, _
from eixo.plots.palette import FAINT, GRID, MUTED

MOST_STEMS = 60


def draw_space(space: Space, ax: Axes | None = None) -> Axes:
    if ax is not None and ax.name != "3d":
        raise InputError(
            _(
                'This figure needs 3-D Axes in {option}. Make them with projection="3d".',
                option=Option("ax"),
            )
        )
    cloud, drawn = space.cloud, space.drawn
    with canvas(ax, 5.6, 5, space.caption, projection="3d") as ax:
        box: Any = ax
        box.computed_zorder = False
        points = cloud.points[drawn]
        if len(points) <= MOST_STEMS:  # lines to the floor show each row's depth
            for x, y, z in points:
                box.plot([x, x], [y, y], [space.view.low[2], z], color=FAINT, lw=0.5, zorder=1)
        draw_dots(ax, cloud, drawn[~cloud.supplementary[drawn]])
        draw_stars(ax, cloud, drawn[cloud.supplementary[drawn]])
        for dots in ax.collections:
            cast(Any, dots).set_depthshade(False)
        draw_key(ax, cloud)
        _frame(box, space)

        def flatten(points: FloatArray) -> FloatArray:
            seen = np.column_stack([points, np.ones(len(points))]) @ box.get_proj().T
            return np.asarray(seen[:, :2] / seen[:, 3:])

        inside = space.view.holds(cloud.points[cloud.named])
        names = row_names(cloud, cloud.points[cloud.named[inside]])
        names = replace(names, texts=np.array(cloud.names, dtype=object)[inside].tolist())
        none = np.empty((0, 3))
        ax.add_artist(Labeller(ax, [names], points, none, none, flatten))
    return ax


def _frame(box: Any, space: Space) -> None:
    """One unit has the same length on the three axes."""
    x_limits, y_limits, z_limits = space.view.corners.T
    box.set(xlim=x_limits, ylim=y_limits, zlim=z_limits)
    box.set_box_aspect(space.view.size, zoom=1)
    box.view_init(elev=22, azim=-58)
    box.locator_params(nbins=5, steps=[1, 2, 5, 10])
    box.grid(True, color=GRID, linewidth=0.5)
    for axis, title in zip((box.xaxis, box.yaxis, box.zaxis), space.titles, strict=True):
        axis.set_pane_color("#f7f8f9")
        axis.line.set(color=MUTED, linewidth=0.6)
        axis.set_major_formatter(Numbers())
        axis.labelpad = 9
        axis.set_label_text(title, **lettering(size=NORMAL))
