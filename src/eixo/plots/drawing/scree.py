"""Draw the scree plot."""

from itertools import cycle

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from eixo.messages import _, number
from eixo.plots.drawing.canvas import canvas
from eixo.plots.drawing.style import (
    LABEL,
    NORMAL,
    TEXT,
    legend_below,
    name_axes,
    style_ticks,
)
from eixo.plots.geometry.scree import Scree
from eixo.plots.palette import GREEN, INK, MUTED, ORANGE, PALE, PINK, ROWS, VERMILION

HEADROOM = 1.14


def draw_scree(scree: Scree, ax: Axes | None = None) -> Axes:
    count = len(scree.eigenvalues)
    numbers = np.arange(1, count + 1)
    tops = scree.eigenvalues.copy()
    with canvas(ax, float(np.clip(0.42 * count, 4.4, 6.2)), 3.1, scree.caption) as ax:
        colours = [ROWS if component <= scree.kept else PALE for component in numbers]
        ax.bar(numbers, scree.eigenvalues, 0.72, color=colours, linewidth=0)
        [elbow] = ax.plot(numbers, scree.eigenvalues, "o-", color=INK, lw=1, ms=3, label="_elbow")
        entries: list[tuple[Artist, str]] = [(elbow, _("Eigenvalue"))]
        if scree.intervals is not None:
            lower, upper = scree.intervals[:, :count]
            ax.vlines(numbers[: len(lower)], lower, upper, color=INK, lw=1, label="_intervals")
            tops[: len(upper)] = np.maximum(tops[: len(upper)], upper)
        top = HEADROOM * max([tops.max(), *(r.eigenvalues.max() for r in scree.references)])
        entries += [_cumulative(ax, scree, top), *_references(ax, scree)]
        _percentages(ax, scree, list(tops))
        ax.set(xlim=(0.4, count + 0.9), ylim=(0, 1.03 * top), xticks=numbers)
        name_axes(ax, _("Component"), _("Eigenvalue"))
        legend_below(ax, entries, columns=3 if len(entries) != 4 else 2)
    return ax


def _percentages(ax: Axes, scree: Scree, heights: list[float]) -> None:
    count = len(heights)
    for component, (share, height) in enumerate(zip(scree.shares, heights, strict=True), start=1):
        ax.annotate(
            number(share, ".1%"),
            (component, height),
            xytext=(1, 3),
            textcoords="offset points",
            bbox={"facecolor": "white", "alpha": 0.7, "pad": 0.5, "linewidth": 0},
            **(TEXT | {"size": LABEL - 0.5, "ha": "left", "va": "bottom"}),
            rotation=90 if count > 14 else 0,
        )


def _cumulative(ax: Axes, scree: Scree, top: float) -> tuple[Artist, str]:
    """On a scale of its own, whose 100% is at `top`."""
    numbers = np.arange(1, len(scree.cumulative) + 1)
    [curve] = ax.plot(
        numbers, top * scree.cumulative, "s-", color=ORANGE, lw=1.1, ms=3, label="_cumulative"
    )
    scale = ax.secondary_yaxis("right", (lambda y: np.divide(y, top), lambda y: np.dot(y, top)))
    style_ticks(scale)
    shares = np.linspace(0, 1, 6)
    scale.set_yticks(shares, [number(share, ".0%") for share in shares])
    scale.spines["right"].set(color=MUTED, linewidth=0.6)
    scale.set_ylabel(_("Cumulative variance"), **(TEXT | {"size": NORMAL}))
    return curve, _("Cumulative variance")


def _references(ax: Axes, scree: Scree) -> list[tuple[Artist, str]]:
    entries: list[tuple[Artist, str]] = []
    if scree.kaiser is not None:
        line = ax.axhline(scree.kaiser, color=MUTED, lw=0.9, ls=(0, (4, 2)), label="_kaiser")
        entries.append((line, scree.kaiser_name))
    for reference, (colour, dashes) in zip(scree.references, cycle([(GREEN, "-."), (PINK, ":")])):
        numbers = np.arange(1, len(reference.eigenvalues) + 1)
        [line] = ax.plot(numbers, reference.eigenvalues, color=colour, lw=1.4, ls=dashes)
        entries.append((line, reference.name))
    if scree.recommended and scree.recommended <= len(scree.eigenvalues):
        cut = ax.axvline(scree.recommended + 0.5, color=VERMILION, lw=0.9, label="_recommended")
        entries.append((cut, _("Recommended: {count}", count=scree.recommended)))
    return entries
