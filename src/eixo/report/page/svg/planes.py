"""Scores, biplots, the correlation circle and the distance plot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from eixo.arrays import FloatArray, IndexArray
from eixo.figures.cloud import Cloud, density, dot_style, obstacles
from eixo.figures.colouring import Groups
from eixo.figures.groups import MOST_OUTLINED
from eixo.figures.planes import Plane
from eixo.messages import ngettext
from eixo.plots.palette import (
    FAINT,
    INK,
    ROW_NAMES,
    SUPPLEMENTARY,
    VARIABLES,
    group_colour,
    group_marker,
)
from eixo.plots.placement import Scene, place
from eixo.plots.view import View
from eixo.report.page.svg.colours import Paint, line_key, paint, rgba
from eixo.report.page.svg.elements import (
    FONT,
    area,
    dots,
    element,
    line,
    mark,
    picture,
    text,
    text_width,
)
from eixo.report.page.svg.frame import Drawing, Frame

WIDTH, TALLEST = 600, 500
DASHES = ("6 4", "2 3", "7 3 2 3", "9 3 1 3 1 3")
MOST_NAMED_MEANS = 30
DEPTHS = 32


@dataclass(frozen=True, eq=False)
class _Label:
    words: str
    anchor: FloatArray  # in pixels
    colour: str
    kind: str  # its class in the style sheet


def widths_in_a_row(planes: Sequence[Plane], total: float) -> list[float]:
    """Those that give the planes one height."""
    ratios = [1 / _shape(plane) for plane in planes]
    return [total * ratio / sum(ratios) for ratio in ratios]


def _shape(plane: Plane) -> float:
    return float(plane.view.size[1] / plane.view.size[0]) if plane.equal else 0.6


def draw_plane(plane: Plane, name: str, width: float = WIDTH) -> Drawing:
    """`name` sets this figure's marks apart from those of the others on the page."""
    width = min(width, TALLEST / _shape(plane))
    frame = Frame(plane.view, width, width * _shape(plane), plane.bends)
    shapes, key = list[Markup](), list[Markup]()
    if not plane.limits:
        shapes += [frame.rule(axis, 0, stroke_width=0.7) for axis in range(not plane.equal, 2)]
    if plane.other_tips is not None:
        tips = np.unique(frame.pixels(plane.other_tips).round() @ np.array([1, 1j]))
        shapes.append(dots(f"{name}-tips", np.c_[tips.real, tips.imag], "o", 1.4, fill=FAINT))
    if plane.cloud is not None:
        painted = paint(plane.cloud.colouring, len(plane.cloud.points))
        shapes += _cloud(frame, plane.cloud, painted, name)
        key += painted.key
    for limit, dashes in zip(plane.limits, DASHES, strict=False):
        shapes.append(frame.rule(limit.axis, limit.value, INK, stroke_dasharray=dashes))
        key.append(line_key(limit.name, INK, dashes))
    labels, shortfall = _placed(frame, plane, list(_labels(frame, plane)))
    shapes += [*_means(frame, plane), *_arrows(frame, plane), *labels]
    caption = [*plane.caption]
    if shortfall:
        caption.append(
            ngettext(
                "There is no room for {count:,} name.",
                "There is no room for {count:,} names.",
                shortfall,
            )
        )
    counts_rows = not plane.equal and not (plane.limits and plane.limits[0].axis == 0)
    return frame.drawing(shapes, plane.titles, caption, key, least_step=counts_rows)


def _cloud(frame: Frame, cloud: Cloud, painted: Paint, name: str) -> Iterator[Markup]:
    def layers(kind: str, points: IndexArray, radius: float, opacity: float) -> Iterator[Markup]:
        codes = painted.codes[points]
        present, sizes = np.unique(codes, return_counts=True)
        # The largest groups go first, so that none hides a small one.
        for code in present[np.lexsort((-sizes, present >= 0))].tolist():
            colour, shape = painted.colours[code], painted.shapes[code]
            style = {
                "plain": {"fill": colour, "fill_opacity": opacity},
                "named": {"fill": colour},
                "hollow": {"fill": "none", "stroke": colour, "stroke_opacity": opacity},
                "star": {"fill": colour, "stroke": INK, "stroke_width": 0.5},
            }[kind]
            places = frame.pixels(cloud.points[points[codes == code]])
            shape = "*" if kind == "star" else shape
            yield dots(f"{name}-{kind}{code}", places, shape, radius, **style)

    inside = frame.view.holds(cloud.points)
    usual, (size, opacity) = inside & ~cloud.supplementary, dot_style(len(cloud.points))
    radius = 0.78 * size**0.5
    if cloud.is_dense:
        yield _shaded(frame, cloud, painted)
    else:
        yield from layers("plain", np.flatnonzero(usual & ~cloud.estimated), radius, opacity)
        yield from layers("hollow", np.flatnonzero(usual & cloud.estimated), radius, opacity)
    if radius < 2.6:
        yield from layers("named", cloud.named[(usual & ~cloud.estimated)[cloud.named]], 2.8, 1)
    yield from layers("star", np.flatnonzero(inside & cloud.supplementary), 4, 1)
    for point in np.flatnonzero(~inside).tolist():
        [edge] = frame.view.marks(cloud.points[[point]])
        excess = (cloud.points[point] - edge) / frame.view.size
        axis = int(np.abs(excess).argmax())
        pointer = ("<>", "v^")[axis][int(excess[axis] > 0)]
        colour = painted.colours[painted.codes[point]]
        yield mark(frame.at(*edge), pointer, 3.6, fill=colour, stroke=INK, stroke_width=0.6)


def _shaded(frame: Frame, cloud: Cloud, painted: Paint) -> Markup:
    shares = np.column_stack([frame.share(axis, cloud.points[:, axis]) for axis in range(2)])
    grid = density(shares, View(np.zeros(2), np.ones(2)), frame.height / frame.width)
    count = len(painted.colours)
    depths = min(255 // count, DEPTHS)
    depth = np.log(np.maximum(grid.counts, 1)) / np.log(max(grid.counts.max(), 2))
    codes = painted.codes[grid.example] % count * depths + (depth * (depths - 1)).round()
    colours = np.repeat(rgba(painted.colours), depths, axis=0)
    colours[:, 3] = np.tile(np.linspace(85 if count == 1 else 135, 235, depths), count)
    codes = np.where(grid.counts > 0, codes + 1, 0)[::-1]
    clear = [255, 255, 255, 0]
    return picture(codes, np.vstack([clear, colours]), width=frame.width, height=frame.height)


def _means(frame: Frame, plane: Plane) -> Iterator[Markup]:
    opacity = 0.08 if len(plane.outlines) <= MOST_OUTLINED else 0
    for outline in plane.outlines:
        colour = group_colour(outline.group)
        if len(outline.path):
            path = frame.pixels(outline.path.clip(*plane.view.corners))
            yield area(path, colour, fill_opacity=opacity, stroke=colour, stroke_width=1.2)
        shape = group_marker(outline.group)
        yield mark(frame.at(*outline.centre), shape, 5, fill=colour, stroke=INK)
    for point in frame.pixels(plane.categories.points):
        yield mark(point, "s", 4, fill="#fff", stroke=SUPPLEMENTARY, stroke_width=1.6)


def _arrows(frame: Frame, plane: Plane) -> Iterator[Markup]:
    origin = frame.at(0, 0)
    if plane.circle is not None:
        radius = float(frame.at(plane.stretch * plane.circle, 0)[0] - origin[0])
        colour, dashes = (FAINT, None) if plane.cloud is None else (VARIABLES, "4 4")
        style = {"fill": "none", "stroke": colour, "stroke_dasharray": dashes, "stroke_width": 0.9}
        yield element("circle", cx=origin[0], cy=origin[1], r=radius, **style)
    kinds = (plane.arrows, VARIABLES, None), (plane.supplementary_arrows, SUPPLEMENTARY, "5 3")
    for arrows, colour, dashes in kinds:
        for tip in frame.pixels(plane.stretch * arrows.tips):
            if (length := np.hypot(*(tip - origin))) > 0.5:
                head = (tip - origin) * min(8 / length, 1)
                wing = 0.36 * head[::-1] * [1, -1]
                style = {"stroke_width": 1.3, "stroke_dasharray": dashes}
                yield line([origin, tip - head], colour, **style)
                corners = np.array([tip, tip - head + wing, tip - head - wing])
                yield area(corners, colour, class_="head")


def _labels(frame: Frame, plane: Plane) -> Iterator[_Label]:
    def named(names: tuple[str, ...], at: FloatArray, colour: str, kind: str) -> list[_Label]:
        return [_Label(*one, colour, kind) for one in zip(names, frame.pixels(at), strict=True)]

    active, extra, cloud = plane.arrows, plane.supplementary_arrows, plane.cloud
    yield from named(active.names, plane.stretch * active.tips, VARIABLES, "variable")
    yield from named(extra.names, plane.stretch * extra.tips, SUPPLEMENTARY, "extra")
    yield from named(plane.categories.names, plane.categories.points, SUPPLEMENTARY, "extra")
    if cloud is None:
        return
    # A key is enough for a few groups, and a biplot has names enough already.
    many = MOST_OUTLINED < len(plane.outlines) <= MOST_NAMED_MEANS and not active.names
    if many and isinstance(cloud.colouring, Groups):
        for outline in plane.outlines:
            level = cloud.colouring.levels[outline.group]
            yield _Label(level, frame.at(*outline.centre), INK, "group")
    colour = ROW_NAMES if cloud.colouring is None else INK
    yield from named(cloud.names, plane.view.marks(cloud.points[cloud.named]), colour, "row")


def _placed(frame: Frame, plane: Plane, labels: list[_Label]) -> tuple[list[Markup], int]:
    """The labels that found room, and how many did not."""
    if not labels:
        return [], 0
    anchors, origin = np.array([label.anchor for label in labels]), frame.at(0, 0)
    headings = np.arctan2(*(anchors - origin).T[::-1])
    tips = frame.pixels(
        plane.stretch * np.vstack([plane.arrows.tips, plane.supplementary_arrows.tips])
    )
    means = frame.pixels(
        np.vstack([plane.categories.points, *(one.centre for one in plane.outlines)])
    )
    rows = np.empty((0, 2)) if plane.cloud is None else obstacles(plane.cloud, plane.view)
    scene = Scene(
        np.array([frame.width, frame.height]),
        anchors,
        np.array([(text_width(label.words) + 3, FONT + 1) for label in labels]),
        np.column_stack([np.cos(headings), np.sin(headings)]),
        np.array([label.kind != "row" for label in labels]),
        frame.pixels(rows),
        np.hstack([np.tile(origin, (len(tips), 1)), tips]),
        np.hstack([means - 4, means + 4]),
    )
    found, leaders, texts = place(scene), [], []
    for label, spot, leader in zip(labels, found.boxes, found.leaders, strict=True):
        if not np.isnan(leader[0]):
            leaders.append(line(leader, label.colour, stroke_width=0.6))
        if not np.isnan(spot[0]):
            x, y = (spot[:2] + spot[2:]) / 2
            texts.append(text(x, y, label.words, fill=label.colour, class_=f"name {label.kind}"))
    return [*leaders, *texts], len(labels) - len(texts)
