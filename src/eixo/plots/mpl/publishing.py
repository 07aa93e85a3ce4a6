"""Fit a finished figure to a journal's column."""

from collections.abc import Iterator

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from eixo.plots.mpl.canvas import Page
from eixo.plots.mpl.style import legend_below
from eixo.plots.palette import LABEL

MARGIN, BETWEEN_FRAMES = 0.03, 0.75  # inches
# Below `NARROW` inches, the key goes under the frame and names use a smaller font.
NARROW, NARROW_LABEL, SMALLEST = 5, 6.5, 4


def take_captions(page: Figure) -> str:
    """Hide the captions of a page, and return their text."""
    captions = [text for text in page.findobj(Text) if text.get_label() == "_caption"]
    for caption in captions:
        caption.set_visible(False)
    return "\n".join(" ".join(caption.get_text().split()) for caption in captions)


def fit_to_width(page: Page, width: float, font_size: float | None) -> None:
    """Resize the frames to fit a width in inches, and keep the text legible."""
    with matplotlib.rc_context(
        {"figure.constrained_layout.use": False, "figure.autolayout": False}
    ):
        page.set_layout_engine(None)
    _scale_type(page, (font_size or (NARROW_LABEL if width < NARROW else LABEL)) / LABEL)
    page.get_tightbbox()  # this call puts the titles in their places
    for ax in page.axes if width < NARROW else ():
        _move_key_below(ax, width)
    frames = Bbox.union([ax.get_position() for ax in page.axes])
    across, up = frames.size * page.get_size_inches()
    # A list of names needs its height, so a single frame with free axes keeps at least 60% of it.
    least_height = 0.6 * up if len(page.axes) == 1 and page.axes[0].get_aspect() == "auto" else 0
    if len(page.axes) == 2:
        page.subplots_adjust(wspace=BETWEEN_FRAMES * page.type_share / (0.37 * width))
    inner = min(across, width)
    for _round in range(4):
        page.set_size_inches(inner, max(inner * up / across, least_height))
        page.subplots_adjust(0, 0, 1, 1)
        page.surround(MARGIN)
        inner = max(inner + width - page.get_figwidth(), width / 4)
    page.set_figwidth(width)
    for ax in page.axes:
        _part_ticks(ax)
        for cell in (text for text in ax.texts if text.get_label() == "_cell"):
            cell.set_fontsize(
                min(float(cell.get_fontsize()), 72 * inner / np.ptp(ax.get_xlim()) / 3.6)
            )


def _scale_type(page: Page, share: float) -> None:
    factor, page.type_share = share / page.type_share, share
    sizes = {text: float(text.get_fontsize()) for text in page.findobj(Text)}
    for ax in _every_frame(page):
        for axis in (ax.xaxis, ax.yaxis):
            for which in ("major", "minor"):
                if (size := axis.get_tick_params(which).get("labelsize")) is not None:
                    axis.set_tick_params(which, labelsize=factor * size)
    for text, size in sizes.items():
        text.set_fontsize(factor * size)


def _every_frame(page: Page) -> Iterator[Axes]:
    for ax in page.axes:
        yield from (ax, *(child for child in ax.child_axes if isinstance(child, Axes)))


def _move_key_below(ax: Axes, width: float) -> None:
    if (old := ax.get_legend()) is None:
        return
    names, size = [text.get_text() for text in old.get_texts()], old.get_texts()[0].get_fontsize()
    letters = 0.8 * width * 72 / (0.6 * float(size))
    columns = max(int(letters / (max(map(len, names)) + 7)), 1)
    entries = list(zip(filter(None, old.legend_handles), names, strict=True))
    lowest = min(axis.label.get_window_extent().y0 for axis in (ax.xaxis, ax.yaxis))
    drop = 72 * max(ax.bbox.y0 - lowest, 0) / ax.figure.dpi + 5
    legend_below(ax, entries, columns, drop, old.get_title().get_text(), float(size))


def _part_ticks(ax: Axes) -> None:
    """Shrink the numbers under a frame where they would touch."""
    for minor in (False, True):
        ticks = [tick for tick in ax.get_xticklabels(minor=minor) if tick.get_text()]
        if len(ticks) < 2 or ticks[0].get_rotation() or ax.name == "3d":
            continue
        left, right = np.transpose([tick.get_window_extent().intervalx for tick in ticks])
        room = np.abs(np.diff(left + right)) / ((right - left)[1:] + (right - left)[:-1])
        size = float(ticks[0].get_fontsize()) * min(room.min() / 1.15, 1)
        ax.tick_params("x", which="minor" if minor else "major", labelsize=max(size, SMALLEST))
