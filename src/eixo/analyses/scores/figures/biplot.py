"""The biplots and the correlation circle, which draw the variables as arrows."""

from dataclasses import replace
from typing import Any

import numpy as np

from eixo.analyses.scores.figures import supplements
from eixo.analyses.scores.figures.arrows import arrows, round_stretch
from eixo.analyses.scores.figures.cloud import RowOptions
from eixo.analyses.scores.figures.components import Choice, Components, Source, components_of
from eixo.analyses.scores.figures.planes import Plane, plane_chart, plane_of_rows
from eixo.analyses.scores.scalings import Scaling, as_scaling
from eixo.arrays import FloatArray
from eixo.messages import _
from eixo.model.fit import Fit
from eixo.plots.chart import Chart, Row
from eixo.plots.picking import sample
from eixo.plots.view import View

LETTER = 0.0135  # the width of a letter, as a share of the frame's width


def biplot(
    fit: Fit, choice: Choice, scaling: int | str, rows: RowOptions, variables: Any = None
) -> Chart:
    components = components_of(fit, choice, 2, (2,))
    return plane_chart(biplot_plane(components, as_scaling(scaling), rows, variables))


def biplots(fit: Fit | Components, choice: Choice, rows: RowOptions, variables: Any = None) -> Row:
    components = components_of(fit, choice, 2, (2,))
    return Row([plane_chart(biplot_plane(components, one, rows, variables)) for one in Scaling])


def biplot_plane(
    components: Components, scaling: Scaling, options: RowOptions, variables: Any = None
) -> Plane:
    """Lay out the rows and the variables together, with one stretch for all the arrows."""
    std = components.std
    carried = np.ones(2) if scaling is Scaling.DISTANCE else std
    if options.outline == "auto":  # ellipses would take the room of the arrows
        options = replace(options, outline="none")
    plane = plane_of_rows(components, carried, options)
    active = arrows(components, components.loadings * carried, variables)
    # A supplementary variable has units of its own: give it the spread of the widest active one.
    widest = np.sqrt(components.fit.variances.max())
    extra = supplements.arrows(components, widest * carried / std, variables)
    if extra.names and not np.allclose(components.fit.variances, 1):
        rescaled = _("They are drawn as if they varied as much as the widest active variable.")
        extra = replace(extra, caption=(*extra.caption, rescaled))
    n_variables = len(components.fit.variables)
    circle = np.sqrt(2 / n_variables) if scaling is Scaling.DISTANCE else None

    tips = np.vstack([active.points, extra.points])
    stretch = _stretch(plane, max(np.hypot(*tips.T).max(initial=0), circle or 0))
    view = View.around(plane.view.corners, stretch * (circle or 0) * np.array([[-1, -1], [1, 1]]))
    view = _with_room(view, stretch * tips, active.names + extra.names)
    caption = (*scaling_caption(scaling, stretch), *active.caption, *extra.caption, *plane.caption)
    plane = replace(plane, arrows=active, supplementary_arrows=extra, caption=caption)
    return replace(plane, stretch=stretch, circle=circle).within(view.framed())


def circle(source: Source | Components, choice: Choice = None, variables: Any = None) -> Chart:
    components = components_of(source, choice, 2, (2,))
    active = arrows(components, components.correlations, variables)
    extra = supplements.arrows(components, np.ones(2), variables)
    some = len(active.names) < len(components.fit.variables)
    caption = [
        _("Each arrow ends at a variable's correlations with the two components."),
        *active.caption,
        *([_("Dots mark the others.")] if some else []),
        *extra.caption,
        *components.caption,
    ]
    if not components.orthogonal:
        caption.append(_("The components are correlated, so an arrow may pass the circle."))
    tips = np.vstack([active.points, extra.points])
    plane = Plane(
        components.titles,
        _with_room(View(-np.ones(2), np.ones(2)), tips, active.names + extra.names).framed(),
        tuple(caption),
        arrows=active,
        supplementary_arrows=extra,
        circle=1,
        other_tips=components.correlations if some else None,
    )
    return plane_chart(plane)


def _stretch(plane: Plane, longest: float) -> float:
    """Find the factor that takes the longest arrow to about the edge of the cloud."""
    assert plane.cloud is not None
    points = plane.cloud.points[sample(len(plane.cloud.points), 20_000)]
    edge = np.hypot(*points[plane.view.holds(points)].T).max(initial=0)
    edge = min(edge, 0.46 * plane.view.size.max())
    return round_stretch(edge / longest) if edge and longest else 1


def _with_room(view: View, tips: FloatArray, names: tuple[str, ...]) -> View:
    """Widen a view to hold each name beyond the tip of its arrow."""
    width = View.around(view.corners, tips).size.max()
    headings = np.arctan2(tips[:, 1], tips[:, 0])
    lengths = LETTER * np.array([len(name) for name in names])
    room = np.column_stack([np.cos(headings) * lengths, 0.02 * np.sin(headings)])
    return View.around(view.corners, tips + width * room)


def scaling_caption(scaling: Scaling, stretch: float) -> tuple[str, ...]:
    drawn = _("All arrows are drawn at {stretch:g} × their length.", stretch=stretch)
    if scaling is Scaling.CORRELATION:
        return _("Scaling 2: the angles between arrows reflect correlations."), drawn
    return (
        _("Scaling 1: the distances between rows reflect their differences."),
        drawn,
        _("A solid arrow that passes the circle contributes more than an equal share."),
    )
