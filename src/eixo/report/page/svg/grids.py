"""The pairs figure, the heat map of correlations, and the map of missing cells."""

from collections.abc import Iterator

import numpy as np
from markupsafe import Markup

from eixo.arrays import FloatArray
from eixo.figures.missing import GapMap
from eixo.figures.pairs import Correlations, Margin, Pairs
from eixo.messages import _
from eixo.plots.palette import INK, PALE, ROW_NAMES, ROWS, VARIABLES, VERMILION
from eixo.plots.text import figure, folded
from eixo.plots.view import View
from eixo.report.page.svg.colours import DIVERGING, ramp, rgba, scale_key, tint
from eixo.report.page.svg.elements import box, dots, line, picture, text, text_width
from eixo.report.page.svg.frame import BELOW, Drawing, Frame, beside, tick_texts

WIDEST, WIDEST_PANEL, GAP = 880, 170, 5
MOST_VECTOR_DOTS, PIXELS, LAYERS = 12_000, 160, 8
MOST_WRITTEN, MOST_NAMED = 16, 40
MISSING, PRESENT = ("#f6cfa8", VARIABLES), "#eef1f4"


def draw_pairs(pairs: Pairs) -> Drawing:
    count, correlations = len(pairs.margins), pairs.correlations
    side, shapes, room = min(WIDEST / count - GAP, WIDEST_PANEL), [], 0.0
    for row, column in np.ndindex(count, count):
        view = View(*np.transpose([pairs.margins[column].limits, pairs.margins[row].limits]))
        frame = Frame(view, side, side, left=column * (side + GAP), top=row * (side + GAP))
        if row < column:
            r, x, y = float(correlations.values[row, column]), frame.left, frame.top
            shapes.append(box(x, y, side, side, tint(r)))
            size = f"font-size:{12 + 7 * abs(r):.0f}px"
            shapes.append(text(x + side / 2, y + side / 2, figure(r, ".2f"), style=size))
            continue
        if row == column:
            shapes += _distribution(frame, pairs.margins[row], correlations.variables[row])
        else:
            shapes += _scatter(frame, pairs, row, column)
        shapes.append(frame.border())
        if row == count - 1:
            shapes += frame.across(_inner_ticks(frame, 0), class_="small")
        if column == 0 and row > 0:
            shapes += frame.up(ticks := _inner_ticks(frame, 1), class_="small")
            room = max(room, beside(ticks) - 22)
    whole = count * (side + GAP)
    return Drawing(shapes, (-room - 2, -2, whole + room + 8, whole + 20), pairs.caption)


def draw_correlations(correlations: Correlations) -> Drawing:
    count = len(correlations.variables)
    side = float(np.clip(42 * count, 160, 600))
    cell, colours = side / count, ramp(DIVERGING, np.linspace(0, 1, 129))
    codes = (64 * (1 + correlations.values)).round()
    shapes = [picture(codes, colours, width=side, height=side, class_="cells")]
    named = range(0, count, 1 if count <= MOST_NAMED else -(-count // (MOST_NAMED // 2)))
    for place in named:
        name, middle = correlations.variables[place], (place + 0.5) * cell
        slant = f"translate({middle:.1f} {side + 8:.1f})rotate(-50)"
        shapes += [text(-6, middle, name, "end"), text(0, 0, name, "end", transform=slant)]
    for (row, column), r in np.ndenumerate(correlations.values) if count <= MOST_WRITTEN else ():
        x, y, colour = (column + 0.5) * cell, (row + 0.5) * cell, "#fff" if abs(r) > 0.62 else INK
        shapes.append(text(x, y, figure(r, ".2f"), fill=colour))
    room = max(text_width(correlations.variables[place]) for place in named) + 12
    bounds = (-room, -4, side + room + 4, side + 0.8 * room + 16)
    key = scale_key(_("Pearson's r"), DIVERGING, (-1, 0, 1))
    return Drawing(shapes, bounds, correlations.caption, key)


def draw_gap_map(gaps: GapMap) -> Drawing:
    count, strips = gaps.shares.shape
    view = View(np.array([0.5, count - 0.5]), np.array([strips * gaps.rows_per_strip + 0.5, -0.5]))
    frame, most = Frame(view, 560, 24 * count), float(gaps.shares.max())
    colours = np.vstack([rgba([PRESENT]), ramp(MISSING, np.linspace(0, 1, 100))])
    codes = np.ceil(100 * (gaps.shares / most))
    shapes = [picture(codes, colours, width=frame.width, height=frame.height, class_="cells")]
    names = [
        _("{name} ({count:,})", name=name, count=missing)
        for name, missing in zip(gaps.variables, gaps.counts.tolist(), strict=True)
    ]
    for place, name in enumerate(names):
        shapes.append(frame.rule(1, place - 0.5, "#fff", stroke_width=3))
        shapes.append(text(-8, frame.at(0, place)[1], name, "end"))
    shapes += frame.across(frame.ticks(0, 90, least=1), _("Row"))
    room, key = max(map(text_width, names)) + 14, []
    if gaps.rows_per_strip > 1:
        key = scale_key(_("Missing (%)"), MISSING, (0, 50 * most, 100 * most))
    bounds = (-room, 0, frame.width + room + 24, frame.height + BELOW)
    return Drawing(shapes, bounds, gaps.caption, key)


def _inner_ticks(frame: Frame, axis: int) -> FloatArray:
    """Clear of the next panel's."""
    ticks = frame.ticks(axis, max(frame.width / 3.5, 32))
    ticks = ticks[frame.share(axis, ticks) < 0.86]
    crowded = axis == 0 and text_width("".join(tick_texts(ticks))) > 0.7 * frame.width
    return ticks[:: 1 + crowded]


def _distribution(panel: Frame, margin: Margin, name: str) -> Iterator[Markup]:
    size = 10 if panel.width < 110 else 12
    lines = folded(name, int(panel.width / (0.6 * size)))
    tallest = max(margin.heights.max(), margin.density[:, 1].max(initial=0))
    free = max(0.92 - 1.15 * size * len(lines) / panel.height, 0.25)
    view = View(*np.transpose([margin.limits, (0, tallest / free)]))
    frame = Frame(view, panel.width, panel.height, left=panel.left, top=panel.top)
    stairs = frame.at(margin.edges.repeat(2), np.pad(margin.heights.repeat(2), 1))
    yield line(stairs, "none", fill=PALE)
    yield line(frame.pixels(margin.density), ROW_NAMES)
    for place, words in enumerate(lines):
        x, y = frame.left + frame.width / 2, frame.top + size * (0.9 + 1.15 * place)
        yield text(x, y, words, class_="group", style=f"font-size:{size}px")


def _scatter(frame: Frame, pairs: Pairs, row: int, column: int) -> Iterator[Markup]:
    points, name = pairs.values[:, [column, row]], f"pair-{row}-{column}"
    inside, digits = frame.view.holds(points), np.log10(len(points))
    opacity = float(np.interp(digits, [1.5, 3.7], [0.9, 0.3]))
    if len(points) * len(pairs.margins) ** 2 / 2 > MOST_VECTOR_DOTS:
        yield _stamped(frame, points, opacity)
    else:
        radius = float(np.interp(digits, [1, 3.7], [3, 1]))
        yield dots(name, frame.pixels(points[inside]), "o", radius, fill=ROWS, fill_opacity=opacity)
    far = frame.pixels(points[~inside].clip(*frame.view.corners))
    yield dots(f"{name}-far", far, "X", 1.7, fill=INK)
    trend = pairs.margins[column].trends[row - column - 1]
    yield line(frame.pixels(trend[frame.view.holds(trend)]), VERMILION, stroke_width=1.5)


def _stamped(frame: Frame, points: FloatArray, opacity: float) -> Markup:
    """Translucent dots, three pixels wide, as a picture."""
    inside = points[frame.view.holds(points)]
    x, y = ((PIXELS - 1) * frame.share(axis, inside[:, axis]) for axis in range(2))
    cells = (PIXELS - 1 - y.round().astype(int)) * PIXELS + x.round().astype(int)
    counts = np.pad(np.bincount(cells, minlength=PIXELS**2).reshape(PIXELS, PIXELS), 1)
    layers = sum(counts[up : up + PIXELS, by : by + PIXELS] for up, by in np.ndindex(3, 3))
    colours = np.repeat(rgba([ROWS]), LAYERS, axis=0)
    colours[:, 3] *= 1 - (1 - opacity) ** np.arange(LAYERS)
    place = {"x": frame.left, "y": frame.top, "width": frame.width, "height": frame.height}
    return picture(np.minimum(layers, LAYERS - 1), colours, **place)
