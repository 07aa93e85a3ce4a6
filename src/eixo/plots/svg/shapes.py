"""Turn each kind of mark into SVG elements."""

from typing import Any

import numpy as np

from eixo.arrays import FloatArray
from eixo.plots import marks
from eixo.plots.density import stamped
from eixo.plots.palette import WHITE, ramp, rgba
from eixo.plots.placement import place, scene_of
from eixo.plots.svg.canvas import Canvas, Frame
from eixo.plots.svg.elements import (
    PIXELS_PER_POINT,
    coordinates,
    element,
    image,
    segments,
    stroke,
    symbol,
    text_width,
)

STIPPLE_PIXELS, CELL_COLOURS, MOST_CORNERS = 160, 129, 1500
ARROW_HEAD, SMALLEST_LABEL = 8, 11  # pixels
HALO: dict[str, Any] = {
    "stroke": WHITE,
    "stroke_width": 2.6,
    "stroke_linejoin": "round",
    "paint_order": "stroke",
}


def add_mark(canvas: Canvas, frame: Frame, mark: marks.Mark) -> None:
    common: dict[str, Any] = {"class_": mark.role or None}
    if mark.clipped and isinstance(mark, marks.Line | marks.Area | marks.Cells):
        common["clip_path"] = canvas.define("clipPath", element("rect", **frame.box))
    match mark:
        case marks.Points():
            _points(canvas, frame, mark)
        case marks.Line():
            corners = coordinates(frame.pixels(_thinned(mark.at)))
            canvas.add(element("polyline", points=corners, fill="none", **stroke(mark), **common))
            if mark.shape:
                _points(canvas, frame, marks.Points(mark.at, mark.colour, 3.6, mark.shape))
        case marks.Segments():
            canvas.add(segments(frame.pixels(mark.ends), **stroke(mark), **common))
        case marks.Rule():
            ends = frame.chart.view.corners.astype(np.float64)
            ends[:, mark.axis] = mark.value
            canvas.add(segments(frame.pixels(ends), **stroke(mark), **common))
        case marks.Arrows():
            _arrows(canvas, frame, mark)
        case marks.Area():
            fill = {"fill": mark.colour, "fill_opacity": mark.opacity}
            corners = coordinates(frame.pixels(_thinned(mark.at)))
            canvas.add(element("polygon", points=corners, **fill, **common))
        case marks.Bars():
            sides = mark.positions[:, None] + mark.thickness * np.array([-0.5, 0.5])
            corners_of_each = marks.xy(marks.xy(mark.starts, mark.starts + mark.lengths), sides)
            pixels = frame.pixels(corners_of_each[..., ::-1] if mark.axis else corners_of_each)
            for bar, colour in zip(pixels, mark.colours, strict=True):
                canvas.add(element("rect", fill=colour, **_box(bar), **common))
        case marks.Cells():
            scale, box = mark.scale, _box(frame.pixels(np.reshape(mark.extent, (2, 2)).T))
            table = [rgba([scale.blank]), ramp(scale.stops, np.linspace(0, 1, CELL_COLOURS))]
            picture = marks.Picture(scale.steps(mark.values, CELL_COLOURS) + 1, np.vstack(table))
            canvas.add(image(picture, style="image-rendering:pixelated", **box, **common))
        case marks.Stipple():
            canvas.add(image(stamped(mark, frame.chart.view, STIPPLE_PIXELS), **frame.box))
        case marks.Picture():
            canvas.add(image(mark, **frame.box))
        case marks.Texts():
            size = PIXELS_PER_POINT * mark.size
            drop = size * {"above": -1, "on": 0, "below": 0.5}[mark.side]
            for text, (x, y) in zip(mark.texts, frame.pixels(mark.at).tolist(), strict=True):
                canvas.write(x, y + drop, text, size, **_font(mark))
        case marks.Labels() if mark.entries:
            _labels(canvas, frame, mark)


def _points(canvas: Canvas, frame: Frame, mark: marks.Points) -> None:
    """Draw points as markers on an invisible line, which is far smaller than one element each."""
    if not len(pixels := frame.pixels(mark.at)):
        return
    varying = mark.edge if mark.colour is None else mark.colour
    layers = [(varying, pixels)]
    if isinstance(varying, np.ndarray):
        colours, codes, counts = np.unique(varying, return_inverse=True, return_counts=True)
        layers = [(str(colours[code]), pixels[codes == code]) for code in np.argsort(-counts)]
    for colour, places in layers:
        if mark.numerous and mark.opacity == 1:  # opaque dots on one pixel look like one
            distinct = np.unique(places.round() @ np.array([1, 1j]))
            places = marks.xy(distinct.real, distinct.imag)
        fill, edge = (None, colour) if mark.colour is None else (colour, mark.edge)
        dot = symbol(mark.shape, mark.size, fill, edge, mark.edge_width)
        if mark.opacity < 1:
            dot = element("g", dot, fill_opacity=mark.opacity, stroke_opacity=mark.opacity)
        marker = canvas.define("marker", dot, markerUnits="userSpaceOnUse", overflow="visible")
        # The last point is repeated, since the end of the line carries no marker.
        corners = coordinates(np.vstack([places, places[-1:]]))
        style = {"fill": "none", "marker_start": marker, "marker_mid": marker}
        canvas.add(element("polyline", points=corners, class_=mark.role or None, **style))


def _arrows(canvas: Canvas, frame: Frame, mark: marks.Arrows) -> None:
    origin = frame.pixels(np.zeros(2))
    for tip in frame.pixels(mark.tips):
        if (length := np.hypot(*(tip - origin))) > 0.5:
            head = (tip - origin) * min(ARROW_HEAD / length, 1)
            wing = 0.36 * head[::-1] * [1, -1]
            corners = coordinates(np.array([tip, tip - head + wing, tip - head - wing]))
            shaft = segments(np.array([origin, tip - head]), **stroke(mark))
            canvas.add(shaft, element("polygon", points=corners, fill=mark.colour))


def _labels(canvas: Canvas, frame: Frame, labels: marks.Labels) -> None:
    entries, size = labels.entries, frame.size
    heights = [max(PIXELS_PER_POINT * kind.size, SMALLEST_LABEL) for _text, kind in entries]
    widths = [text_width(text, 1.06 if kind.bold else 1) for text, kind in entries]
    sizes = marks.xy(widths, 1) * np.c_[heights]
    scene, seen = scene_of(labels, size, sizes, lambda points: size * frame.shares(points))
    placed = place(scene)
    boxes, leaders = (
        frame.at_shares(some.reshape(-1, 2, 2) / size) for some in (placed.boxes, placed.leaders)
    )
    for label, leader in zip(seen, leaders, strict=True):
        if not np.isnan(leader).any():
            canvas.add(segments(leader, stroke=entries[label][1].colour, stroke_width=0.6))
    for label, (x, y) in zip(seen, boxes.mean(axis=1).tolist(), strict=True):
        text, kind = entries[label]
        if np.isnan(x):
            canvas.unplaced += 1
        else:
            canvas.write(x, y, text, heights[label], **_font(kind), **HALO)


def _font(texts: marks.Texts) -> dict[str, Any]:
    return {
        "fill": texts.colour,
        "font_weight": 600 if texts.bold else None,
        "font_style": "italic" if texts.italic else None,
        "class_": texts.role or None,
    }


def _box(corners: FloatArray) -> dict[str, float]:
    (x, y), (width, height) = corners.min(axis=0), np.ptp(corners, axis=0)
    return {"x": x, "y": y, "width": width, "height": height}


def _thinned(points: FloatArray) -> FloatArray:
    """Thin a long line to the lowest and highest point of each stretch, so no peak is lost."""
    if len(points) <= MOST_CORNERS:
        return points
    runs, y = np.array_split(np.arange(len(points)), MOST_CORNERS // 2), points[:, 1]
    return points.take(np.unique([run[[y[run].argmin(), y[run].argmax()]] for run in runs]), 0)
