"""Style the text, ticks, legends and colour bars of matplotlib."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, LinearSegmentedColormap, LogNorm, Normalize
from matplotlib.ticker import Formatter, MaxNLocator
from matplotlib.transforms import offset_copy

from eixo.messages import current_language, language
from eixo.plots.marks import ColourScale, Texts
from eixo.plots.palette import INK, LABEL, MUTED
from eixo.plots.text import figure, tick_texts

# Users' text is drawn as typed: a dollar sign starts no formula.
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}
TEXT: dict[str, Any] = AS_TYPED | {"color": INK, "size": LABEL}
LEGEND_ROWS, POINTS_PER_TICK = 21, 30


class Numbers(Formatter):
    """Ticks in the reader's notation, with the decimals that they need and no offset."""

    def __init__(self) -> None:
        self._language = current_language()  # ticks are written later, when the figure is saved

    def __call__(self, value: float, pos: int | None = None) -> str:
        with language(self._language):
            return figure(value, ".6g")

    def format_ticks(self, values: list[float]) -> list[str]:
        with language(self._language):
            if isinstance(self.axis, Axis) and self.axis.get_scale() == "log":
                return [figure(value, ",.9g") for value in values]
            return tick_texts(np.asarray(values))


class EqualSteps(MaxNLocator):
    """A tick locator with the same step on both axes, to show that their scale is the same."""

    def __call__(self) -> Sequence[float]:
        assert isinstance(self.axis, Axis)
        ax = self.axis.axes
        longest = max(np.abs(ax.viewLim.size))
        points = 72 * max(ax.bbox.size) / ax.figure.dpi
        self.set_params(nbins=int(np.clip(points / POINTS_PER_TICK, 3, 9)))
        step = np.diff(self.tick_values(0, longest))[0]
        low, high = np.sort(self.axis.get_view_interval()) / step
        return list(step * np.arange(np.ceil(low), np.floor(high) + 1))


def lettering(**changes: Any) -> dict[str, Any]:
    """Give the usual style of text, with some changes."""
    return TEXT | changes


def style_of(texts: Texts) -> dict[str, Any]:
    weight, slant = "bold" if texts.bold else "normal", "italic" if texts.italic else "normal"
    font = lettering(color=texts.colour, size=texts.size, weight=weight, style=slant)
    return font | {"ha": "center", "label": f"_{texts.role}"}


def style_ticks(axis: Axis, size: float = LABEL, length: float = 3) -> None:
    axis.set_tick_params(
        color=MUTED, labelcolor=INK, labelsize=size, length=length, width=0.6, gridOn=False
    )
    axis.set_major_formatter(Numbers())


def colour_map(scale: ColourScale) -> tuple[Colormap, Normalize]:
    colours = LinearSegmentedColormap.from_list("eixo", list(scale.stops), bad=scale.blank)
    return colours, (LogNorm if scale.logarithmic else Normalize)(*scale.limits)


def legend_below(
    ax: Axes,
    entries: Sequence[tuple[Artist, str]],
    columns: int,
    drop: float,
    title: str = "",
    size: float = LABEL,
) -> None:
    """Put a legend `drop` points below the frame."""
    under_the_title = offset_copy(ax.transAxes, ax.get_figure(root=True), y=-drop, units="points")
    _legend(ax, entries, title, (0.5, 0), under_the_title, size, loc="upper center", ncols=columns)


def legend_beside(ax: Axes, entries: Sequence[tuple[Artist, str]], title: str = "") -> None:
    beside = offset_copy(ax.transAxes, ax.get_figure(root=True), x=_gap(ax), units="points")
    columns = -(-len(entries) // LEGEND_ROWS)
    _legend(ax, entries, title, (1, 1), beside, loc="upper left", ncols=columns, handlelength=1.6)


def colour_bar(ax: Axes, scale: ColourScale) -> None:
    colours, norm = colour_map(scale)
    bar = ax.figure.colorbar(
        ScalarMappable(norm, colours),
        cax=ax.inset_axes((1 + _gap(ax) / 300, 0.1, 0.03, 0.8)),
        extend=(("neither", "max"), ("min", "both"))[scale.exceeded[0]][scale.exceeded[1]],
    )
    bar.ax.spines[:].set_visible(False)
    style_ticks(bar.ax.yaxis)
    bar.formatter = Numbers()
    bar.minorticks_off()
    bar.set_label(scale.title, **TEXT)


def _gap(ax: Axes) -> float:
    """Give the gap in points between a frame and its key. A 3-D box needs room for a title."""
    return 50 if ax.name == "3d" else 8


def _legend(
    ax: Axes,
    entries: Sequence[tuple[Artist, str]],
    title: str,
    anchor: tuple[float, float],
    transform: Any,
    size: float = LABEL,
    **layout: Any,
) -> None:
    # The names go in afterwards, as matplotlib would hide one that starts with an underscore.
    legend = ax.legend(
        [handle for handle, _name in entries],
        [" "] * len(entries),
        title=title,
        bbox_to_anchor=anchor,
        bbox_transform=transform,
        fontsize=size,
        frameon=False,
        alignment="left",
        borderaxespad=0,
        borderpad=0,
        columnspacing=1.4,
        handletextpad=0.5,
        **layout,
    )
    legend.get_title().set(**lettering(size=size, weight="bold"))
    for text, (_handle, name) in zip(legend.get_texts(), entries, strict=True):
        text.set(text=name, **lettering(size=size))
