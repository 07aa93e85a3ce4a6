"""The scree, the loadings and the cross-validation curve."""

from collections.abc import Iterator

import numpy as np
from markupsafe import Markup

from eixo.arrays import AnyArray, FloatArray
from eixo.figures.cross_validation import ValidationCurve
from eixo.figures.loadings import Loadings
from eixo.figures.scree import Scree
from eixo.messages import _, number
from eixo.plots.palette import (
    GREEN,
    GRID,
    INK,
    MUTED,
    ORANGE,
    PALE,
    ROW_NAMES,
    VERMILION,
    group_colour,
)
from eixo.plots.view import View
from eixo.report.page.svg.colours import area_key, dot_key, line_key
from eixo.report.page.svg.elements import area, box, line, mark, text, text_width
from eixo.report.page.svg.frame import BELOW, Drawing, Frame, beside, round_step, upright

KEPT, DROPPED, RECOMMENDED = "#93b8d8", "#dbe5ee", "#fdf4d9"
RISING, FALLING = "#e58f73", "#7db3d5"  # red and blue, as in the tables beside the bars
REFERENCES = (GREEN, "7 3 2 3"), ("#a8437f", "2 3")
CURVE_DASHES = None, "8 2", "5 2 2 2", "2 2"
LINE, PANEL, PANEL_GAP = 21, 150, 16  # pixels, for a variable and for a component
MOST_CURVE_POINTS = 1500


def draw_scree(scree: Scree) -> Drawing:
    count = len(scree.eigenvalues)
    numbers = np.arange(1, count + 1)
    ends = np.empty((2, 0)) if scree.intervals is None else scree.intervals
    curves = [scree.eigenvalues, ends[1], *(one.eigenvalues for one in scree.references)]
    top = 1.1 * float(np.nanmax(np.concatenate(curves)))
    view = View(np.array([0.4, 0]), np.array([count + 0.6, 1.03 * top]))
    frame = Frame(view, float(np.clip(56 * count, 380, 700)), 280)
    step = frame.width / view.size[0]
    shapes, key = [], [line_key(_("Eigenvalue"), INK), line_key(_("Cumulative variance"), ORANGE)]
    if scree.recommended and scree.recommended <= count:
        shapes.append(box(0, 0, step * (scree.recommended + 0.1), frame.height, RECOMMENDED))
        key.append(area_key(_("Recommended: {count}", count=scree.recommended), RECOMMENDED))
    for component, (x, y) in enumerate(frame.at(numbers, scree.eigenvalues), start=1):
        colour, share = KEPT if component <= scree.kept else DROPPED, scree.shares[component - 1]
        share = number(share, ".1%") if step > 40 else number(100 * share, ".1f")
        shapes += [
            box(x - 0.36 * step, y, 0.72 * step, frame.height - y, colour),
            text(x, frame.height + 12, str(component)),
            text(x, frame.height + 27, share, fill=MUTED),
        ]
    if scree.kaiser is not None:
        shapes.append(frame.rule(1, scree.kaiser, MUTED, stroke_dasharray="6 4"))
        key.append(line_key(scree.kaiser_name, MUTED, "6 4"))
    for one, (colour, dashes) in zip(scree.references, REFERENCES, strict=False):
        curve = frame.at(numbers[: len(one.eigenvalues)], one.eigenvalues)
        shapes.append(line(curve, colour, stroke_width=1.7, stroke_dasharray=dashes))
        key.append(line_key(one.name, colour, dashes))
    for component, interval in enumerate(ends.T, start=1):
        shapes += _whisker(frame.at(component, interval), np.array([4, 0]))
    shapes += _joined(frame.at(numbers, top * scree.cumulative), ORANGE, "s")
    shapes += _joined(frame.at(numbers, scree.eigenvalues), INK, "o")
    for share in np.linspace(0, 1, 6):
        x, y = frame.at(view.high[0], top * share)
        shapes.append(line([(x, y), (x + 4, y)], MUTED))
        shapes.append(text(x + 7, y, number(share, ".0%"), "start", fill=MUTED))
    title, ticks = _("Component, and its percentage of the variance"), frame.ticks(1, 55)
    shapes += [
        frame.border(),
        *frame.up(ticks, _("Eigenvalue")),
        upright(frame.width + 52, frame.height / 2, _("Cumulative variance")),
        text(frame.width / 2, frame.height + 48, title, class_="title"),
    ]
    bounds = (-beside(ticks), -8, frame.width + beside(ticks) + 64, frame.height + 68)
    return Drawing(shapes, bounds, scree.caption, key)


def draw_loadings(loadings: Loadings) -> Drawing:
    return _bars(loadings) if loadings.series is None else _curves(loadings)


def draw_validation(curve: ValidationCurve) -> Drawing:
    counts, scores = np.arange(len(curve.scores)), curve.scores
    band = scores + np.array([[-1], [1]]) * curve.standard_errors
    frame = Frame(_around(counts, band, 0.03), 560, 280)
    best, fewest = curve.best, curve.one_standard_error
    ring = {"stroke": GREEN, "stroke_width": 1.7}
    shapes = [
        _band(frame, counts, band, PALE, 1),
        frame.rule(1, curve.limit, MUTED, stroke_dasharray="6 4"),
        *_joined(frame.at(counts, scores), ROW_NAMES, "o"),
        mark(frame.at(best, scores[best]), "o", 4.5, fill=VERMILION),
        mark(frame.at(fewest, scores[fewest]), "s", 7, fill="none", **ring),
    ]
    key = [
        dot_key(_("Best: {count}", count=best), VERMILION),
        dot_key(_("Fewest within one standard error: {count}", count=fewest), "none", "s", **ring),
    ]
    return frame.drawing(shapes, (_("Components"), curve.title), curve.caption, key, least_step=1)


def _bars(loadings: Loadings) -> Drawing:
    """A panel for each component, side by side on one scale."""
    count, intervals = len(loadings.variables), loadings.intervals
    drawn = np.append(loadings.values, [] if intervals is None else intervals)
    reach = 1.06 * float(np.nanmax(np.abs(drawn)))
    view = View(np.array([-reach, count - 0.4]), np.array([reach, -0.6]))
    width = max(PANEL, 400 / len(loadings.components))
    ticks, shapes = round_step(0.45 * reach) * np.array([-1.0, 0, 1]), []
    for panel, title in enumerate(loadings.components):
        frame = Frame(view, width, LINE * count, left=panel * (width + PANEL_GAP))
        zero = frame.at(0, 0)[0]
        for place, value in enumerate(loadings.values[:, panel]):
            x, y = frame.at(value, place)
            shapes.append(frame.rule(1, place, GRID))
            shapes.append(
                box(min(x, zero), y - 7, abs(x - zero), 14, FALLING if value < 0 else RISING)
            )
            if intervals is not None and not np.isnan(intervals[0, place, panel]):
                shapes += _whisker(frame.at(intervals[:, place, panel], place), np.array([0, 3]))
            if panel == 0:
                shapes.append(text(-8, y, loadings.variables[place], "end"))
        shapes += [frame.rule(0, 0, MUTED), frame.rule(1, view.low[1]), *frame.across(ticks)]
        shapes.append(text(zero, -12, title, class_="title group"))
    right, names = frame.left + width, max(map(text_width, loadings.variables)) + 14
    shapes.append(text(right / 2, frame.height + 34, loadings.quantity, class_="title"))
    bounds = (-names, -24, names + right + 4, frame.height + 24 + BELOW)
    return Drawing(shapes, bounds, loadings.caption)


def _curves(loadings: Loadings) -> Drawing:
    assert loadings.series is not None
    positions, intervals = loadings.series.positions, loadings.intervals
    drawn = np.append(loadings.values, [] if intervals is None else intervals)
    frame = Frame(_around(positions, np.append(drawn, 0), 0), 720, 300)
    bands, curves, key = [frame.rule(1, 0)], [], []
    for place, (title, dashes) in enumerate(zip(loadings.components, CURVE_DASHES, strict=False)):
        colour, values = group_colour(place), loadings.values[:, place]
        kept = _extremes(values)
        if intervals is not None and not np.isnan(intervals[0, 0, place]):
            bands.append(_band(frame, positions[kept], intervals[:, kept, place], colour, 0.16))
        curve = frame.at(positions[kept], values[kept])
        curves.append(line(curve, colour, stroke_width=1.4, stroke_dasharray=dashes))
        key.append(line_key(title, colour, dashes))
    titles, whole = (loadings.series.unit, loadings.quantity), bool((positions % 1 == 0).all())
    return frame.drawing([*bands, *curves[::-1]], titles, loadings.caption, key, least_step=whole)


def _extremes(values: FloatArray) -> AnyArray:
    """Of more points than pixels, the lowest and the highest of each run: no peak is lost."""
    if len(values) <= MOST_CURVE_POINTS:
        return np.arange(len(values))
    runs = np.array_split(np.arange(len(values)), MOST_CURVE_POINTS // 2)
    return np.unique([run[[values[run].argmin(), values[run].argmax()]] for run in runs])


def _around(x: AnyArray, y: FloatArray, side_margin: float) -> View:
    view = View(np.array([x.min(), np.nanmin(y)]), np.array([x.max(), np.nanmax(y)]))
    return view.padded(np.where(view.size > 0, view.size, 1) * [side_margin, 0.06])


def _band(frame: Frame, x: AnyArray, ends: FloatArray, colour: str, opacity: float) -> Markup:
    outline = np.vstack([frame.at(x, ends[0]), frame.at(x, ends[1])[::-1]])
    return area(outline[~np.isnan(outline[:, 1])], colour, fill_opacity=opacity)


def _joined(points: FloatArray, colour: str, shape: str) -> Iterator[Markup]:
    yield line(points, colour, stroke_width=1.4)
    yield from (mark(point, shape, 2.6, fill=colour) for point in points)


def _whisker(ends: FloatArray, cap: AnyArray) -> list[Markup]:
    return [line(ends, INK), *(line([end - cap, end + cap], INK) for end in ends)]
