"""The figures on a plane of two components: scores, biplot and correlation circle."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eixo.arrays import FloatArray
from eixo.figures import supplements
from eixo.figures.arrows import NO_ARROWS, Arrows, arrows, round_stretch
from eixo.figures.cloud import Cloud, cloud, describe
from eixo.figures.components import Components
from eixo.figures.groups import Outline, outlines
from eixo.figures.supplements import NO_CATEGORIES, Categories
from eixo.messages import _
from eixo.plots.picking import sample
from eixo.plots.view import View, main_body
from eixo.stats.scalings import Scaling
from eixo.stats.survey import sampled

LETTER = 0.0135  # of the frame's width


@dataclass(frozen=True)
class Limit:
    """A line at one value of an axis: 0 is across and 1 is up."""

    axis: int
    value: float
    name: str


@dataclass(frozen=True, eq=False)
class Plane:
    titles: tuple[str, ...]
    view: View
    caption: tuple[str, ...]
    cloud: Cloud | None = None
    outlines: tuple[Outline, ...] = ()
    categories: Categories = NO_CATEGORIES
    arrows: Arrows = NO_ARROWS
    supplementary_arrows: Arrows = NO_ARROWS
    stretch: float = 1  # of every arrow, and of the circle
    circle: float | None = None  # its radius
    other_tips: FloatArray | None = None  # of all the variables, where only some have an arrow
    limits: tuple[Limit, ...] = ()
    bends: tuple[float, ...] = (0, 0)  # past its bend, if it has one, an axis turns logarithmic
    equal: bool = True  # one unit has the same length on both axes


@dataclass(frozen=True)
class RowOptions:
    """As in `Plots.scores`, which documents them."""

    color: Any = None
    labels: Any = None
    outline: str = "auto"
    trim: bool = True


def scores(components: Components, options: RowOptions) -> Plane:
    if len(components.names) == 1:
        return _along_one(components, options)
    plane = _rows(components, np.ones(2), options)
    return _finished(plane, plane.view.framed())


def biplot(
    components: Components, scaling: Scaling, options: RowOptions, variables: Any = None
) -> Plane:
    std = components.std
    carried = np.ones(2) if scaling is Scaling.DISTANCE else std
    if options.outline == "auto":  # ellipses would take the room of the arrows
        options = replace(options, outline="none")
    plane = _rows(components, carried, options)
    active = arrows(components, components.loadings * carried, variables)
    # A supplementary variable has units of its own: give it the spread of the widest active one.
    widest = np.sqrt(components.fit.variances.max())
    extra = supplements.arrows(components, widest * carried / std, variables)
    if extra.names and not np.allclose(components.fit.variances, 1):
        rescaled = _("They are drawn as if they varied as much as the widest active variable.")
        extra = replace(extra, caption=(*extra.caption, rescaled))
    n_variables = len(components.fit.variables)
    circle = np.sqrt(2 / n_variables) if scaling is Scaling.DISTANCE else None

    tips = np.vstack([active.tips, extra.tips])
    stretch = _stretch(plane, max(np.hypot(*tips.T).max(initial=0), circle or 0))
    view = View.around(plane.view.corners, stretch * (circle or 0) * np.array([[-1, -1], [1, 1]]))
    view = _with_room(view, stretch * tips, active.names + extra.names)
    caption = (*scaling_caption(scaling, stretch), *active.caption, *extra.caption, *plane.caption)
    plane = replace(plane, arrows=active, supplementary_arrows=extra, caption=caption)
    return _finished(replace(plane, stretch=stretch, circle=circle), view.framed())


def circle(components: Components, variables: Any = None) -> Plane:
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
    tips = np.vstack([active.tips, extra.tips])
    return Plane(
        components.titles,
        _with_room(View(-np.ones(2), np.ones(2)), tips, active.names + extra.names).framed(),
        tuple(caption),
        arrows=active,
        supplementary_arrows=extra,
        circle=1,
        other_tips=components.correlations if some else None,
    )


def cloud_of(components: Components, divisors: FloatArray, options: RowOptions) -> Cloud:
    """The rows named are the farthest from the centre, in standard deviations."""
    components = replace(components, fit=sampled(components.fit))
    data = components.fit.require_data(_("a figure of the rows"))
    points = components.scores()
    telling = points**2 @ components.std**-2
    return cloud(data, points / divisors, telling, options.color, options.labels)


def _rows(components: Components, divisors: FloatArray, options: RowOptions) -> Plane:
    rows = cloud_of(components, divisors, options)
    data = sampled(components.fit).require_data(_("a figure of the rows"))
    around, explained = outlines(data, rows, options.outline)
    categories = supplements.categories(components, divisors, rows)
    body = main_body(rows.points) if options.trim else View.around(rows.points)
    # An ellipse may go beyond its rows, but one that follows an outlier must not undo the trimming.
    reach = body.padded(0.3 * body.size.max())
    paths = [outline.path.clip(reach.low, reach.high) for outline in around]
    caption = [*explained, *categories.caption, *components.caption]
    view = View.around(body.corners, categories.points, *paths)
    return Plane(components.titles, view, tuple(caption), rows, around, categories)


def _along_one(components: Components, options: RowOptions) -> Plane:
    """The scores of one component, against the order of the rows."""
    rows = cloud_of(components, np.ones(1), options)
    rows = replace(rows, points=np.column_stack([rows.rows + 1, rows.points]))
    body = main_body(rows.points, equal=False) if options.trim else View.around(rows.points)
    plane = Plane((_("Row"), *components.titles), body, components.caption, rows, equal=False)
    return _finished(plane, body.padded(0.08 * body.size))


def _finished(plane: Plane, view: View) -> Plane:
    assert plane.cloud is not None
    return replace(plane, view=view, caption=(*plane.caption, *describe(plane.cloud, view)))


def _stretch(plane: Plane, longest: float) -> float:
    """Takes the longest arrow to about the edge of the cloud."""
    assert plane.cloud is not None
    points = plane.cloud.points[sample(len(plane.cloud.points), 20_000)]
    edge = np.hypot(*points[plane.view.holds(points)].T).max(initial=0)
    edge = min(edge, 0.46 * plane.view.size.max())
    return round_stretch(edge / longest) if edge and longest else 1


def _with_room(view: View, tips: FloatArray, names: tuple[str, ...]) -> View:
    """Wide enough for each name beyond the tip of its arrow."""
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
