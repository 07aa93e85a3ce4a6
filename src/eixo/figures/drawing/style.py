"""Type, ticks, legends and colour bars."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.patheffects import withStroke
from matplotlib.ticker import Formatter, MaxNLocator
from matplotlib.transforms import offset_copy

from eixo.messages import current_language, language
from eixo.plots.palette import INK, MUTED
from eixo.plots.text import figure

NORMAL, LABEL, SMALL = 9.5, 8.0, 7.5  # points

# Users' text is drawn as typed: a dollar sign starts no formula.
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}
TEXT: dict[str, Any] = AS_TYPED | {"color": INK, "size": LABEL}
HALO = [withStroke(linewidth=2.2, foreground="white")]
SLANTED: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
LEGEND_ROWS, POINTS_PER_TICK = 21, 30
MOST_NAMES, NAMES_OF_MORE = 45, 20


class Numbers(Formatter):
    """Ticks in the reader's notation, with the decimals that they need and no offset."""

    def __init__(self) -> None:
        self._language = current_language()  # ticks are written later, when the figure is saved

    def __call__(self, value: float, pos: int | None = None) -> str:
        return self._write(value, ".6g")

    def format_ticks(self, values: list[float]) -> list[str]:
        largest = np.abs(values).max(initial=0)
        if isinstance(self.axis, Axis) and self.axis.get_scale() == "log":
            return [self._write(value, ",.9g") for value in values]
        if largest and not 1e-3 <= largest < 1e7:
            return [self(value if abs(value) > 1e-9 * largest else 0) for value in values]
        exact = (d for d in range(12) if np.allclose(np.round(values, d), values, 1e-12, 1e-12))
        spec = f"{',' if largest >= 1e4 else ''}.{next(exact, 3)}f"
        return [self._write(value, spec) for value in values]

    def _write(self, value: float, spec: str) -> str:
        with language(self._language):
            return figure(value, spec)


class EqualSteps(MaxNLocator):
    """One step on both axes, which shows that their scale is the same."""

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
    """The usual style of text, with some changes."""
    return TEXT | changes


def style_frame(ax: Axes) -> None:
    ax.set_facecolor("white")
    ax.grid(False)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set(color=MUTED, linewidth=0.6)
    style_ticks(ax)


def style_ticks(ax: Any) -> None:
    ax.tick_params(color=MUTED, labelcolor=INK, labelsize=LABEL, length=3, width=0.6)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(Numbers())


def name_axes(ax: Axes, x: str = "", y: str = "") -> None:
    ax.set_xlabel(x, **lettering(size=NORMAL))
    ax.set_ylabel(y, **lettering(size=NORMAL))


def name_ticks(axis: Axis, names: Sequence[str], **style: Any) -> None:
    """A name at 0, 1, 2, ...; of very many, one every so often."""
    step = 1 if len(names) <= MOST_NAMES else -(-len(names) // NAMES_OF_MORE)
    axis.set_tick_params(length=0 if step == 1 else 3)
    axis.set_ticks(range(0, len(names), step), names[::step], **AS_TYPED, **style)


def whole_ticks(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))


def compress(ax: Axes, name: str, bend: float, high: float) -> None:
    """The "x" or "y" axis, from 0 to `high`: linear up to about `bend`, then logarithmic."""
    getattr(ax, f"set_{name}scale")("asinh", linear_width=bend)
    steps = {0: [1, 2, 5], 1: [1, 2, 5], 2: [1, 3]}.get(int(np.log10(high / bend)), [1])
    powers = 10.0 ** np.arange(np.floor(np.log10(bend)) - 1, np.log10(high))
    ticks = [0, *(tick for tick in np.outer(powers, steps).flat if 0.6 * bend < tick <= high)]
    axis = getattr(ax, f"{name}axis")
    axis.set_ticks(ticks, [figure(tick, ",.9g") for tick in ticks])
    axis.set_ticks([], minor=True)


def equal_ticks(ax: Axes) -> None:
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(EqualSteps(nbins=9, steps=[1, 2, 5, 10]))


def legend_below(
    ax: Axes,
    entries: Sequence[tuple[Artist, str]],
    columns: int = 3,
    drop: float = 34,
    title: str = "",
    size: float = LABEL,
) -> None:
    """`drop` is the points from the frame down to the legend."""
    under_the_title = offset_copy(ax.transAxes, ax.get_figure(root=True), y=-drop, units="points")
    _legend(ax, entries, title, (0.5, 0), under_the_title, size, loc="upper center", ncols=columns)


def legend_beside(ax: Axes, entries: Sequence[tuple[Artist, str]], title: str = "") -> None:
    beside = offset_copy(ax.transAxes, ax.get_figure(root=True), x=_gap(ax), units="points")
    columns = -(-len(entries) // LEGEND_ROWS)
    _legend(ax, entries, title, (1, 1), beside, loc="upper left", ncols=columns, handlelength=1.6)


def colour_bar(ax: Axes, colours: ScalarMappable, title: str, extend: str = "neither") -> None:
    page = ax.get_figure(root=True)
    assert page is not None
    bar = page.colorbar(
        colours, cax=ax.inset_axes((1 + _gap(ax) / 300, 0.1, 0.03, 0.8)), extend=extend
    )
    bar.ax.spines[:].set_visible(False)
    style_ticks(bar.ax)
    bar.formatter = Numbers()
    bar.minorticks_off()
    bar.set_label(title, **TEXT)


def _gap(ax: Axes) -> float:
    """In points, between a frame and its key. A 3-D box has its third title there."""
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
    if not entries:
        return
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
