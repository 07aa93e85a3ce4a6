"""Labels that find their places whenever the figure is drawn, at its final size."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.text import Text

from eixo.arrays import FloatArray
from eixo.figures.drawing.style import HALO, SMALL, lettering
from eixo.messages import current_language, language, ngettext
from eixo.plots.palette import MUTED
from eixo.plots.placement import Placement, Scene, emptiest_corner, place

PADDING = np.array([2.5, 1.5])  # points, added to a label's width and height
MARK = 2.9  # points around the centre of a mark


@dataclass(frozen=True, eq=False)
class Names:
    """Labels of one kind, and the points that they name."""

    texts: Sequence[str]
    anchors: FloatArray
    style: dict[str, Any] = field(default_factory=dict)
    required: bool = True


class Haloed(Text):
    """Legible over dots. The halo is a copy, as a path effect would turn PDF text into curves."""

    def draw(self, renderer: Any) -> None:
        halo = copy(self)
        halo.set(path_effects=HALO, color="white")
        Text.draw(halo, renderer)
        super().draw(renderer)


class Labeller(Artist):
    """Comes just before the labels: it moves them, and draws their leader lines."""

    zorder = 5

    def __init__(
        self,
        ax: Axes,
        names: Sequence[Names],
        dots: FloatArray,
        tips: FloatArray,
        marks: FloatArray,
        project: Callable[[FloatArray], FloatArray] = np.asarray,
    ) -> None:
        """Labels avoid the dots and the arrows to the tips, and never cover the marks."""
        super().__init__()
        self._marks = marks
        self.set_in_layout(False)
        self._frame, self._dots, self._tips, self._project = ax, dots, tips, project
        self.anchors = np.vstack([kind.anchors for kind in names])
        self.texts = [self._text(text, kind.style) for kind in names for text in kind.texts]
        self._required = np.array([kind.required for kind in names for _text in kind.texts], bool)
        self._shortfall = self._text("", {"color": MUTED, "size": SMALL - 1, "label": "_shortfall"})
        self.leaders = LineCollection([], transform=ax.transAxes, lw=0.45, figure=ax.figure)
        self._arranged_for: object = None
        self._language = current_language()

    def draw(self, renderer: Any) -> None:
        frame = self._frame.bbox
        view = self._frame.transData.transform(self._project(self.anchors)).round(1).tobytes()
        state = (type(renderer), frame.bounds, view, [text.get_fontsize() for text in self.texts])
        if self.texts and frame.width > 0 and state != self._arranged_for:
            with language(self._language):
                self._arrange(renderer)
            self._arranged_for = state
        self.leaders.draw(renderer)

    def _arrange(self, renderer: Any) -> None:
        per_point = renderer.points_to_pixels(1)
        size = self._frame.bbox.size / per_point

        def on_frame(points: FloatArray) -> FloatArray:
            pixels = self._frame.transData.transform(self._project(points))
            return np.asarray((pixels - self._frame.bbox.p0) / per_point)

        def measure(text: Text) -> FloatArray:
            text.set_visible(True)
            return np.asarray(text.get_window_extent(renderer).size / per_point + PADDING)

        sizes = np.array([measure(text) for text in self.texts])
        anchors, origin = on_frame(self.anchors), on_frame(np.zeros_like(self.anchors[:1]))
        seen = np.flatnonzero(((anchors >= 0) & (anchors <= size)).all(axis=1))
        headings = np.arctan2(*(anchors[seen] - origin).T[::-1])
        scene = Scene(
            size,
            anchors[seen],
            sizes[seen],
            np.column_stack([np.cos(headings), np.sin(headings)]),
            self._required[seen],
            on_frame(self._dots),
            np.hstack([np.tile(origin, (len(self._tips), 1)), on_frame(self._tips)]),
            np.hstack([on_frame(self._marks) - MARK, on_frame(self._marks) + MARK]),
        )
        placed = place(scene)
        if self._count_shortfall(placed):
            corner = emptiest_corner(scene, measure(self._shortfall) + 6)
            self._shortfall.set_position(tuple((corner[:2] + corner[2:]) / 2 / size))
            self._count_shortfall(
                placed := place(replace(scene, taken=np.vstack([scene.taken, corner])))
            )
        self._move([self.texts[label] for label in seen], placed, np.tile(size, 2))

    def _move(self, texts: list[Text], placed: Placement, size: FloatArray) -> None:
        for text in self.texts:
            text.set_visible(False)
        for text, box in zip(texts, placed.boxes / size, strict=True):
            if not np.isnan(box[0]):
                text.set(position=tuple((box[:2] + box[2:]) / 2), visible=True)
        led = np.flatnonzero(~np.isnan(placed.leaders[:, 0]))
        self.leaders.set_segments(list((placed.leaders[led] / size).reshape(-1, 2, 2)))
        self.leaders.set_color([texts[label].get_color() for label in led])

    def _count_shortfall(self, placed: Placement) -> int:
        count = int(np.isnan(placed.boxes[:, 0]).sum())
        text = ngettext("No room for {count:,} name", "No room for {count:,} names", count)
        self._shortfall.set(text=text, visible=count > 0)
        return count

    def _text(self, text: str, style: dict[str, Any]) -> Text:
        common = {"ha": "center", "va": "center", "zorder": 8}
        hidden = {"transform": self._frame.transAxes, "in_layout": False, "visible": False}
        label = Haloed(0.5, 0.5, text, clip_on=False, **lettering(**(common | hidden | style)))
        self._frame.add_artist(label)
        return label
