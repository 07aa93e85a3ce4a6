"""The page that a figure is drawn on, its caption, and saving it."""

import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from eixo.plots.mpl.style import lettering
from eixo.plots.palette import MUTED, SMALL

SCREEN_DPI, PRINT_DPI = 130, 300
MARGIN = 0.1  # inches


class Page(Figure):
    """A figure that pyplot does not know of until it is shown."""

    type_share = 1.0  # the font size, as a share of the usual size

    def __init__(self, width: float, height: float) -> None:
        super().__init__((width, height), dpi=SCREEN_DPI, facecolor="white")
        self.set_layout_engine("none")
        FigureCanvasAgg(self)
        self.subplots_adjust(0, 0, 1, 1)

    def surround(self, margin: float = MARGIN) -> None:
        """Enlarge the page until the titles, legends and captions around the frames fit."""
        width, height = self.get_size_inches()
        whole = self.get_tightbbox().padded(margin)
        self.set_size_inches(whole.width, whole.height)
        left, bottom = -whole.x0 / whole.width, -whole.y0 / whole.height
        self.subplots_adjust(
            left, bottom, left + width / whole.width, bottom + height / whole.height
        )

    def _repr_mimebundle_(self, **_options: object) -> dict[str, str]:
        """Stop a notebook from showing this figure twice when it is the value of a cell."""
        pyplot = sys.modules.get("matplotlib.pyplot")
        if pyplot is not None and "inline" in pyplot.get_backend():
            pyplot.close(self)
        return {}


class Caption(Annotation):
    """Sentences under a frame, wrapped to whatever width it has when drawn."""

    def __init__(self, ax: Axes, sentences: Sequence[str]) -> None:
        self._frame, self._paragraph = ax, " ".join(sentences)
        super().__init__(
            self._paragraph,
            (0, 0),
            xycoords=self._above,
            xytext=(0, -7),
            textcoords="offset points",
            annotation_clip=False,
            **lettering(color=MUTED, size=SMALL, va="top", linespacing=1.35),
        )
        self.set(label="_caption", clip_on=False)

    def _above(self, renderer: Any) -> Bbox:
        frame, legend = self._frame, self._frame.get_legend()
        above = [frame.bbox, frame.xaxis.label.get_window_extent(renderer)]
        above += [] if legend is None else [legend.get_window_extent(renderer)]
        if frame.name == "3d":
            above.append(frame.yaxis.label.get_window_extent(renderer))
        return Bbox.from_bounds(self._room().x0, Bbox.union(above).y0, 1, 1)

    def _room(self) -> Bbox:
        """Give the place set aside for the frame, which does not shrink as the caption grows."""
        return self._frame.get_position(original=True).transformed(
            self._frame.figure.transSubfigure
        )

    def update_positions(self, renderer: Any) -> None:
        letters = self._room().width / renderer.points_to_pixels(0.57 * float(self.get_fontsize()))
        self.set_text(
            textwrap.fill(self._paragraph, max(round(letters), 30), break_on_hyphens=False)
        )
        super().update_positions(renderer)


def page_of(drawn: Axes | Figure) -> Figure:
    return cast(Figure, drawn.get_figure(root=True))


def save(drawn: Axes | Figure, path: Path) -> None:
    """Save at print resolution, with text that stays text, and the same bytes on every run."""
    undated: dict[str, Any] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
    with matplotlib.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42, "svg.hashsalt": "eixo"}):
        page_of(drawn).savefig(path, dpi=PRINT_DPI, metadata=undated.get(path.suffix.lower()))
