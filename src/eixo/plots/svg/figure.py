"""Draw a chart, with its axes and its key, as markup for a web page."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from eixo.messages import ngettext
from eixo.plots import marks
from eixo.plots.chart import Axis, Chart, Legend, Matrix, Swatch, Ticks, round_numbers
from eixo.plots.palette import MUTED, ramp
from eixo.plots.svg.canvas import LINE_SPACING, Canvas, Frame
from eixo.plots.svg.elements import (
    PIXELS_PER_POINT,
    element,
    image,
    segments,
    stroke,
    symbol,
    text_width,
)
from eixo.plots.svg.shapes import add_mark
from eixo.plots.text import figure as written
from eixo.plots.text import tick_texts

TICK_SPACING, TITLE, KEY_TEXT, MARGIN = 65, 12.5, 11.5, 3  # pixels
LINE = {"stroke": MUTED, "stroke_width": 0.8}


@dataclass(frozen=True)
class Drawing:
    shapes: Sequence[Markup]
    bounds: Sequence[float]  # the left, top, width and height that hold everything
    caption: Sequence[str]
    key: Markup  # HTML, so that it wraps like text


def draw(figure: Chart | Matrix, name: str) -> Drawing:
    """Draw a figure. `name` sets its definitions apart from those of the others on a page."""
    canvas, chart = Canvas(name), figure.backdrop if isinstance(figure, Matrix) else figure
    _chart(canvas, whole := Frame(chart))
    if isinstance(figure, Matrix):
        pitch = whole.size * (1 + figure.gap) / (figure.count * (1 + figure.gap) - figure.gap)
        for (row, column), panel in figure.panels.items():
            _chart(canvas, Frame(panel, *(pitch * (column, row))))
    corners = np.array([(0, 0), whole.size, *canvas.corners])
    bounds = np.r_[corners.min(axis=0) - MARGIN, np.ptp(corners, axis=0) + 2 * MARGIN].tolist()
    caption = [*chart.caption]
    if canvas.unplaced:
        caption.append(
            ngettext(
                "There is no room for {count:,} name.",
                "There is no room for {count:,} names.",
                canvas.unplaced,
            )
        )
    shapes = [*canvas.definitions.values(), *canvas.elements]
    return Drawing(shapes, bounds, caption, draw_key(chart.key))


def draw_key(key: Legend | marks.ColourScale | None) -> Markup:
    if key is None:
        return Markup()
    title = element("b", key.title) if key.title else Markup()
    if isinstance(key, marks.ColourScale):
        return title + _colour_bar(key)
    return title + Markup().join(element("span", _swatch(mark), name) for mark, name in key.entries)


def _chart(canvas: Canvas, frame: Frame) -> None:
    chart = frame.chart
    for mark in chart.marks:
        add_mark(canvas, frame, mark)
    if chart.border:
        canvas.add(element("rect", fill="none", stroke=chart.border, stroke_width=0.8, **frame.box))
    _axis(canvas, frame, chart.x, "bottom")
    _axis(canvas, frame, chart.y, "left")
    if chart.right is not None:
        _axis(canvas, frame, chart.right, "right")


def _axis(canvas: Canvas, frame: Frame, axis: Axis, side: str) -> None:
    """Draw the line, then the ticks, their texts and the title, each further from the frame."""
    start, along, outwards, anchor = {
        "bottom": ((0, 0), (1, 0), (0, 1), "middle"),
        "left": ((0, 0), (0, 1), (-1, 0), "end"),
        "right": ((1, 0), (0, 1), (1, 0), "start"),
    }[side]
    first, last = ends = frame.at_shares(np.array([start, np.add(start, along)]))
    if axis.line and not frame.chart.border:
        canvas.add(segments(ends, **LINE))
    if (ticks := axis.ticks) is None:
        intervals = np.abs(last - first).max() / TICK_SPACING
        values = round_numbers(min(axis.limits), max(axis.limits), intervals, axis.whole)
        ticks = Ticks(values, tick_texts(values))
    if not ticks.texts:
        return
    out, size = np.array(outwards), PIXELS_PER_POINT * ticks.size
    roots = first + np.outer(axis.share(np.asarray(ticks.at)), last - first)
    tips = roots + PIXELS_PER_POINT * ticks.length * out
    if ticks.length:
        canvas.add(segments(np.stack([roots, tips], axis=1), **LINE))
    level = side == "bottom" and not ticks.slanted
    for (x, y), text in zip(tips + out * (0.8 * size if level else 5), ticks.texts, strict=True):
        canvas.write(x, y, text, size, "end" if ticks.slanted else anchor, 45 * ticks.slanted)
    if axis.title:
        height = LINE_SPACING * size * (1 + ticks.texts[0].count("\n"))
        room = height if level else max(text_width(text, size) for text in ticks.texts) + 3
        x, y = (first + last) / 2 + out * (room + 20)
        canvas.write(x, y, axis.title, TITLE, angle=0 if side == "bottom" else 90)


def _swatch(mark: Swatch) -> Markup:
    match mark:
        case marks.Points():
            width, drawn = (
                14,
                symbol(mark.shape, mark.size, mark.colour, mark.edge, mark.edge_width),
            )
        case marks.Line() | marks.Rule():
            width, drawn = 24, element("path", d="M-12 0h24", **stroke(mark))
        case marks.Area() | marks.Bars():
            colour = mark.colour if isinstance(mark, marks.Area) else mark.colours[0]
            width, drawn = 18, element("path", d="M-9-6h18v12h-18z", fill=colour)
    view = f"{-width // 2} -7 {width} 14"
    return element("svg", drawn, viewBox=view, width=width, height=14, aria_hidden="true")


def _colour_bar(scale: marks.ColourScale) -> Markup:
    values = (np.geomspace if scale.logarithmic else np.linspace)(*scale.limits, 3)
    texts = [written(float(f"{value:.3g}"), ",.7g") for value in values]
    side, canvas = max(text_width(text, KEY_TEXT) for text in texts) / 2 + 2, Canvas("")
    colours = marks.Picture(np.arange(64)[None], ramp(scale.stops, np.linspace(0, 1, 64)))
    canvas.add(image(colours, x=side, y=2, width=180, height=10))
    for place, text in enumerate(texts):
        canvas.write(side + 90 * place, 22, text, KEY_TEXT)
    return element("svg", *canvas.elements, width=180 + 2 * side, height=30)
