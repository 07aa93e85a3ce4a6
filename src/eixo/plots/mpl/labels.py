"""Labels that find their places whenever the figure is drawn, at its final size."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patheffects import withStroke
from matplotlib.text import Text

from eixo.arrays import FloatArray
from eixo.messages import current_language, language, ngettext
from eixo.plots.marks import NOWHERE, Labels, Texts
from eixo.plots.mpl.style import style_of
from eixo.plots.palette import MUTED, SMALL
from eixo.plots.placement import Placement, emptiest_corner, place, scene_of

HALO = [withStroke(linewidth=2.2, foreground="white")]


class Haloed(Text):
    """Text with a halo. Only a white copy has the path effect, so that PDF text stays text."""

    def draw(self, renderer: Any) -> None:
        halo = copy(self)
        halo.set(path_effects=HALO, color="white")
        Text.draw(halo, renderer)
        super().draw(renderer)


class Labeller(Artist):
    """An artist drawn just before the labels, which moves them and draws their leader lines."""

    zorder = 5

    def __init__(self, ax: Axes, labels: Labels) -> None:
        super().__init__()
        self.set_in_layout(False)
        self._frame, self._labels, self.anchors = ax, labels, labels.anchors
        self.texts = [self._text(text, kind) for text, kind in labels.entries]
        self._shortfall = self._text("", Texts((), NOWHERE, MUTED, SMALL - 1, role="shortfall"))
        self.leaders = LineCollection([], transform=ax.transAxes, lw=0.45, figure=ax.figure)
        self._arranged_for: object = None
        self._language = current_language()

    def draw(self, renderer: Any) -> None:
        frame = self._frame.bbox
        view = self._pixels(self.anchors).round(1).tobytes()
        state = (type(renderer), frame.bounds, view, [text.get_fontsize() for text in self.texts])
        if self.texts and frame.width > 0 and state != self._arranged_for:
            with language(self._language):
                self._arrange(renderer)
            self._arranged_for = state
        self.leaders.draw(renderer)

    def _pixels(self, points: FloatArray) -> FloatArray:
        frame: Any = self._frame
        if points.shape[1] == 3:
            seen = np.column_stack([points, np.ones(len(points))]) @ frame.get_proj().T
            points = seen[:, :2] / seen[:, 3:]
        return np.asarray(frame.transData.transform(points))

    def _arrange(self, renderer: Any) -> None:
        per_point = renderer.points_to_pixels(1)
        size = self._frame.bbox.size / per_point

        def on_frame(points: FloatArray) -> FloatArray:
            return np.asarray((self._pixels(points) - self._frame.bbox.p0) / per_point)

        def measure(text: Text) -> FloatArray:
            text.set_visible(True)
            return np.asarray(text.get_window_extent(renderer).size / per_point)

        sizes = np.array([measure(text) for text in self.texts])
        scene, seen = scene_of(self._labels, size, sizes, on_frame)
        placed = place(scene)
        if self._count_shortfall(placed):
            corner = emptiest_corner(scene, measure(self._shortfall) + 8)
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

    def _text(self, text: str, kind: Texts) -> Text:
        hidden: dict[str, Any] = {
            "transform": self._frame.transAxes,
            "in_layout": False,
            "visible": False,
        }
        style: dict[str, Any] = style_of(kind) | hidden
        label = Haloed(0.5, 0.5, text, va="center", zorder=8, clip_on=False, **style)
        self._frame.add_artist(label)
        return label
