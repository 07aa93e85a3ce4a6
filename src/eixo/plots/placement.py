"""Find a place for each label, on a frame measured in typographic points or pixels.

A box is (left, bottom, right, top) and a segment is (x, y, x, y). Each label takes the cheapest of
the candidates on rings around its anchor, or none: it never takes one that overlaps another label.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eixo.arrays import BoolArray, FloatArray, IndexArray
from eixo.plots.marks import Labels

GAPS = np.array([3.0, 6, 11, 17, 25, 35, 48, 64, 84, 110])
FARTHEST_WITHOUT_LEADER, FARTHEST_IF_OPTIONAL = 6.5, 50.0
DIRECTIONS = 24
PADDING = np.array([2.5, 1.5])  # added to a label's width and height
SYMBOL = 2.9  # the room around the centre of a symbol
USUAL_SIDE = 380  # in a frame smaller than this, distance from the anchor costs more

# The cost of each fault is the extra distance, in points, that a label would move to avoid it.
NEARER_ANOTHER, COVERS_ANCHOR, COVERS_DOTS = 110, 150, 9
CROSSES_ARROW, LEADER_CROSSES_LABEL, TURNED_AWAY = 45, 80, 7
TOO_COSTLY_IF_OPTIONAL = 240


@dataclass(frozen=True, eq=False)
class Scene:
    """The labels, most important first, and what they should keep clear of."""

    size: FloatArray  # width and height of the frame
    anchors: FloatArray
    sizes: FloatArray
    leanings: FloatArray  # the direction in which each label would rather lie
    required: BoolArray
    dots: FloatArray
    arrows: FloatArray  # the segments that labels should not cross
    taken: FloatArray  # the boxes that labels must not cover


@dataclass(frozen=True, eq=False)
class Placement:
    boxes: FloatArray  # NaN for a label that found no room
    leaders: FloatArray  # segments; NaN for a label that needs none


@dataclass(frozen=True, eq=False)
class _Candidates:
    boxes: FloatArray
    leaders: FloatArray
    costs: FloatArray


def scene_of(
    labels: Labels,
    size: FloatArray,
    text_sizes: FloatArray,
    on_frame: Callable[[FloatArray], FloatArray],
) -> tuple[Scene, IndexArray]:
    """Measure labels on a frame, and tell which of them have their anchor in view."""
    anchors, origin = on_frame(labels.anchors), on_frame(np.zeros_like(labels.anchors[:1]))
    seen = np.flatnonzero(((anchors >= 0) & (anchors <= size)).all(axis=1))
    headings, symbols = np.arctan2(*(anchors[seen] - origin).T[::-1]), on_frame(labels.symbols)
    scene = Scene(
        size,
        anchors[seen],
        text_sizes[seen] + PADDING,
        np.column_stack([np.cos(headings), np.sin(headings)]),
        np.array([not kind.optional for _text, kind in labels.entries])[seen],
        on_frame(labels.dots),
        np.hstack([np.tile(origin, (len(labels.tips), 1)), on_frame(labels.tips)]),
        np.hstack([symbols - SYMBOL, symbols + SYMBOL]),
    )
    return scene, seen


def place(scene: Scene) -> Placement:
    """Choose a box for each label, and a leader line for those far from their anchor."""
    count = len(scene.anchors)
    placed = Placement(np.full((count, 4), np.nan), np.full((count, 4), np.nan))
    crowding = _summed_dots(scene)
    candidates = [_candidates(scene, label, crowding) for label in range(count)]
    # A label with few good places chooses before one with many.
    freedom = [np.count_nonzero(one.costs < NEARER_ANOTHER) for one in candidates]
    order = np.lexsort((np.where(scene.required, freedom, 0), ~scene.required))
    # In the second round, each label may move to a better place now that all the others have one.
    for label in [*order, *order]:
        placed.boxes[label] = placed.leaders[label] = np.nan
        options = candidates[label]
        costs = options.costs + _conflicts(options, placed)
        limit = np.inf if scene.required[label] else TOO_COSTLY_IF_OPTIONAL
        if costs.min(initial=np.inf) < limit:
            best = costs.argmin()
            placed.boxes[label], placed.leaders[label] = options.boxes[best], options.leaders[best]
    return placed


def emptiest_corner(scene: Scene, size: FloatArray) -> FloatArray:
    """Find the corner where a box of this size lies over as few dots and arrows as can be."""
    low = np.array([[0, 1], [1, 1], [0, 0], [1, 0]]) * (scene.size - size)
    boxes = np.hstack([low, low + size])
    covered = (_distances(boxes, np.vstack([scene.dots, scene.anchors])) < 3).sum(axis=1)
    return np.asarray(boxes[covered.argmin()])


def _candidates(scene: Scene, label: int, crowding: FloatArray) -> _Candidates:
    anchor, half = scene.anchors[label], scene.sizes[label] / 2
    rings = GAPS if scene.required[label] else GAPS[GAPS <= FARTHEST_IF_OPTIONAL]
    angles = np.tile(np.linspace(0, 2 * np.pi, DIRECTIONS, endpoint=False), len(rings))
    gaps = np.repeat(rings, DIRECTIONS)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    centres = anchor + gaps[:, None] * directions + half * (1.6 * directions).clip(-1, 1)
    boxes = np.hstack([centres - half, centres + half])
    free = ((boxes[:, :2] >= 0) & (boxes[:, 2:] <= scene.size)).all(axis=1)
    free &= ~_overlap(boxes, scene.taken).any(axis=1)
    boxes, directions = boxes[free], directions[free]

    distances = _distances(boxes, scene.anchors)
    own, others = distances[:, label], np.delete(distances, label, axis=1)
    nearest_other = others.min(axis=1, initial=np.inf)
    ambiguous = nearest_other < own + 1
    costs = (
        own * max(USUAL_SIDE / scene.size.max(), 1) ** 1.5
        + NEARER_ANOTHER * ambiguous
        + COVERS_ANCHOR * (nearest_other < 2)
        + COVERS_DOTS * np.log2(1 + _dots_under(boxes, crowding))
        + CROSSES_ARROW * np.sqrt(_crossed(boxes, scene.arrows).sum(axis=1))
        + TURNED_AWAY * (1 - directions @ scene.leanings[label])
    )
    leaders = np.hstack([np.tile(anchor, (len(boxes), 1)), anchor.clip(boxes[:, :2], boxes[:, 2:])])
    leaders[(own <= FARTHEST_WITHOUT_LEADER) & ~ambiguous] = np.nan
    return _Candidates(boxes, leaders, costs)


def _conflicts(options: _Candidates, placed: Placement) -> FloatArray:
    boxes, leaders = (drawn[~np.isnan(drawn[:, 0])] for drawn in (placed.boxes, placed.leaders))
    crossings = _crossed(options.boxes, leaders).sum(axis=1)
    crossings += _crossed(boxes, options.leaders).sum(axis=0)
    overlaps = _overlap(options.boxes, boxes).any(axis=1)
    return np.where(overlaps, np.inf, LEADER_CROSSES_LABEL * crossings)


def _overlap(boxes: FloatArray, others: FloatArray) -> BoolArray:
    left, bottom, right, top = boxes.T[:, :, None]
    across = (left < others[:, 2]) & (right > others[:, 0])
    return np.asarray(across & (bottom < others[:, 3]) & (top > others[:, 1]))


def _distances(boxes: FloatArray, points: FloatArray) -> FloatArray:
    (left, bottom, right, top), (x, y) = boxes.T[:, :, None], points.T
    return np.asarray(np.hypot(x - x.clip(left, right), y - y.clip(bottom, top)))


def _crossed(boxes: FloatArray, segments: FloatArray) -> BoolArray:
    """Tell for each box and segment whether the segment passes through the box."""
    starts, ends = segments[:, :2], segments[:, 2:]
    near = _overlap(boxes, np.hstack([np.minimum(starts, ends), np.maximum(starts, ends)]))
    normals = (ends - starts)[:, ::-1] * [1, -1]
    centres, halves = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2
    offsets = centres @ normals.T - (starts * normals).sum(axis=1)
    return np.asarray(near & (np.abs(offsets) < halves @ np.abs(normals).T))


def _summed_dots(scene: Scene) -> FloatArray:
    """Count the dots that lie below and to the left of each whole point of the frame."""
    edges = [np.arange(-1, int(side) + 4) for side in scene.size]
    counts = np.histogramdd(scene.dots, bins=edges)[0]
    return np.asarray(counts.cumsum(axis=0).cumsum(axis=1))


def _dots_under(boxes: FloatArray, summed: FloatArray) -> FloatArray:
    left, bottom, right, top = (boxes + np.array([-1, -1, 2, 2])).clip(0).astype(int).T
    under = summed[right, top] - summed[left, top] - summed[right, bottom] + summed[left, bottom]
    return np.asarray(under)
