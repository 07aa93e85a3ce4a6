"""Loadings as bars, as a heat map, or as curves."""

from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from eixo.analyses.bootstrap.intervals import Bootstrap
from eixo.analyses.scores.figures.components import Choice, Components, Source, components_of
from eixo.analyses.scores.figures.series import Series, as_series
from eixo.analyses.variance.scree import describe_intervals
from eixo.arrays import FloatArray, IndexArray
from eixo.messages import InputError, Option, _
from eixo.options import require_choice
from eixo.plots.chart import (
    LINE_HEIGHT,
    Axis,
    Chart,
    Legend,
    Ticks,
    axis_around,
    named_axis,
    round_step,
)
from eixo.plots.heat_map import heat_map
from eixo.plots.marks import (
    Bars,
    ColourScale,
    Line,
    Mark,
    Rule,
    Segments,
    Texts,
    band,
    error_bars,
    spans,
    xy,
)
from eixo.plots.palette import DIVERGING, FAINT, GRID, MUTED, NEGATIVE, POSITIVE, group_colour
from eixo.plots.text import figure, labels

USUAL_COMPONENTS = {"auto": 4, "bars": 4, "heatmap": 12, "curves": 4}
MOST_VARIABLES, VARIABLES_OF_A_LONGER = 45, 30
CURVE_DASHES = (), (5, 1), (3, 1, 1, 1), (1, 0.8)


@dataclass(frozen=True, eq=False)
class Loadings:
    """The loadings that are drawn, whichever the kind of figure."""

    variables: tuple[str, ...]
    components: tuple[str, ...]
    values: FloatArray  # variables × components
    intervals: FloatArray  # lower and upper × variables × components; NaN where there are none
    quantity: str
    caption: tuple[str, ...]


def loadings(
    source: Source, choice: Choice = None, kind: str = "auto", bootstrap: Bootstrap | None = None
) -> Chart:
    require_choice("kind", kind, tuple(USUAL_COMPONENTS))
    components = components_of(source, choice, USUAL_COMPONENTS[kind])
    names, values = components.fit.display_names, components.loadings
    series, caption = as_series(components.fit.variables), components.caption
    if kind == "auto":
        kind = "bars" if series is None else "curves"
    shown = np.arange(len(names))
    if kind != "curves" and len(names) > MOST_VARIABLES:
        shown = _strongest(values, VARIABLES_OF_A_LONGER)
        caption += (
            _(
                "Of {total:,} variables, the {count} strongest on these components are drawn.",
                total=len(names),
                count=len(shown),
            ),
        )
    intervals = np.full((2, *values.shape), np.nan)
    if bootstrap is not None:
        intervals, remarks = _intervals(components, kind, bootstrap)
        caption += remarks
    found = Loadings(
        labels(names[variable] for variable in shown.tolist()),
        components.titles,
        values[shown],
        intervals[:, shown],
        _("Loading (eigenvector)") if components.principal else _("Rotated loading"),
        caption,
    )
    if kind != "curves":
        return _bars(found) if kind == "bars" else _heat_map(found)
    in_order = Series(np.arange(1.0, len(names) + 1), _("Variable, in the order of the table"))
    return _curves(found, series or in_order)


def _bars(found: Loadings) -> Chart:
    """Draw a panel for each component, side by side on one scale."""
    lines, y = np.arange(len(found.variables)), named_axis(found.variables, margin=0.7)
    bottom, top = y.limits
    reach = 1.06 * float(np.nanmax(np.abs(np.append(found.values, found.intervals))))
    zeros = 2.2 * reach * np.arange(len(found.components))
    marks: list[Mark] = [
        Segments(spans(0, lines[:, None], zeros - reach, zeros + reach), colour=GRID, width=0.5),
        Texts(found.components, xy(zeros, top), bold=True, side="above"),
    ]
    for panel, (zero, values) in enumerate(zip(zeros, found.values.T, strict=True)):
        colours = [POSITIVE if value >= 0 else NEGATIVE for value in values]
        axes = [spans(0, bottom, zero - reach, zero + reach), spans(1, zero, bottom, top)]
        marks.append(Bars(0, lines, values, colours, zero))
        marks.append(Segments(np.vstack(axes), colour=MUTED, width=0.6, clipped=False))
        marks += error_bars(0, lines, *(zero + found.intervals[:, :, panel]))
    step = round_step(0.2 * reach)
    offsets = 0.85 * reach // step * step * np.array([-1, 0, 1])
    texts = [figure(offset, ".6g") for offset in offsets] * len(zeros)
    ticks = Ticks(np.add.outer(zeros, offsets).ravel(), texts)
    x = Axis((-reach, zeros[-1] + reach), found.quantity, ticks, line=False)
    size = max(1.4 * len(zeros), 3.6), max(LINE_HEIGHT * len(lines), 1.3)
    return Chart(marks, x, y, size, found.caption)


def _heat_map(found: Loadings) -> Chart:
    limit, (rows, columns) = float(np.abs(found.values).max()), found.values.shape
    scale = ColourScale(DIVERGING, (-limit, limit), found.quantity)
    x = named_axis([title.replace(" ", "\n", 1) for title in found.components], across=True)
    size = max(0.56 * columns, 3), 1.15 * max(LINE_HEIGHT * rows, 1.3)
    y = named_axis(found.variables)
    return Chart(heat_map(found.values, scale), x, y, size, found.caption, scale)


def _curves(found: Loadings, series: Series) -> Chart:
    positions, bands, curves = series.positions, [], []
    for place, (values, dashes) in enumerate(zip(found.values.T, cycle(CURVE_DASHES))):
        colour, (lower, upper) = group_colour(place), found.intervals[:, :, place]
        curves.append(Line(xy(positions, values), colour=colour, width=1.1, dashes=dashes))
        if not np.isnan(lower).all():
            bands.append(band(positions, lower, upper, colour, 0.18))
    x = axis_around(positions, 0, series.unit, whole=bool((positions % 1 == 0).all()))
    x = replace(x, limits=x.limits[::-1]) if positions[0] > positions[-1] else x
    y = axis_around(np.r_[0, found.values.ravel(), found.intervals.ravel()], 0.05, found.quantity)
    marks: list[Mark] = [*bands, Rule(1, 0, colour=FAINT, width=0.6), *curves[::-1]]
    legend = Legend(list(zip(curves, found.components, strict=True)), columns=4)
    return Chart(marks, x, y, (6.2, 3), found.caption, legend)


def _intervals(
    components: Components, kind: str, bootstrap: Bootstrap
) -> tuple[FloatArray, tuple[str, ...]]:
    if kind == "heatmap":
        raise InputError(
            _("A heat map cannot show intervals. Use {option}.", option=Option("kind", "bars"))
        )
    drawn = components.positions < len(bootstrap.stable)
    positions, names = components.positions[drawn], np.array(components.names)
    intervals = np.full((2, *components.loadings.shape), np.nan)
    intervals[..., drawn] = np.array([bootstrap.loadings.lower, bootstrap.loadings.upper])[
        ..., positions
    ]
    caption = [describe_intervals(bootstrap)]
    if unstable := names[drawn][~bootstrap.stable[positions]].tolist():
        caption.append(_("Not stable on their own: {names}.", names=unstable))
    if not drawn.all():
        caption.append(_("Not resampled: {names}.", names=names[~drawn].tolist()))
    return intervals, tuple(caption)


def _strongest(values: FloatArray, count: int) -> IndexArray:
    """Let each component in turn pick its next strongest variable, and keep the table's order."""
    ranked = np.argsort(-np.abs(values), axis=0, kind="stable")[:count]
    return np.sort(list(dict.fromkeys(ranked.ravel()))[:count])
