"""Draw the scree plot."""

from itertools import cycle

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from eixo.figures.drawing.canvas import canvas
from eixo.figures.drawing.style import (
    NORMAL,
    SMALL,
    legend_below,
    lettering,
    name_axes,
    style_ticks,
)
from eixo.figures.scree import Scree
from eixo.messages import _, number
from eixo.plots.palette import GREEN, INK, MUTED, ORANGE

HEADROOM = 1.1
MOST_ROOMY_BARS = 14
KEPT, DROPPED, RECOMMENDED = "#93b8d8", "#dbe5ee", "#fdf4d9"


def draw_scree(scree: Scree, ax: Axes | None = None) -> Axes:
    count = len(scree.eigenvalues)
    numbers = np.arange(1, count + 1)
    curves = [scree.eigenvalues, *(reference.eigenvalues for reference in scree.references)]
    with canvas(ax, float(np.clip(0.42 * count, 4.4, 6.2)), 3.1, scree.caption) as ax:
        colours = [KEPT if component <= scree.kept else DROPPED for component in numbers]
        ax.bar(numbers, scree.eigenvalues, 0.72, color=colours, linewidth=0)
        [elbow] = ax.plot(numbers, scree.eigenvalues, "o-", color=INK, lw=1, ms=3, label="_elbow")
        entries: list[tuple[Artist, str]] = [(elbow, _("Eigenvalue"))]
        if scree.intervals is not None:
            lower, upper = scree.intervals
            ax.vlines(numbers[: len(lower)], lower, upper, color=INK, lw=1, label="_intervals")
            ax.plot(numbers[: len(lower)], scree.intervals.T, "_", color=INK, ms=5, mew=0.8)
            curves.append(upper)
        top = HEADROOM * float(np.nanmax(np.concatenate(curves)))
        entries += [_cumulative(ax, scree, top), *_references(ax, scree)]
        _percentages(ax, scree)
        ax.set(xlim=(0.4, count + 0.6), ylim=(0, 1.03 * top))
        name_axes(ax, _("Component, and its percentage of the variance"), _("Eigenvalue"))
        legend_below(ax, entries, columns=3 if len(entries) != 4 else 2, drop=48)
    return ax


def _percentages(ax: Axes, scree: Scree) -> None:
    """Under the bars, where no curve can cross them."""
    roomy = len(scree.shares) <= MOST_ROOMY_BARS
    texts = [
        f"{component}\n{number(share, '.1%') if roomy else number(100 * share, '.1f')}"
        for component, share in enumerate(scree.shares, start=1)
    ]
    ax.set_xticks(
        range(1, len(texts) + 1), texts, size=SMALL if roomy else SMALL - 1, linespacing=1.5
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
    scale.set_ylabel(_("Cumulative variance"), **lettering(size=NORMAL))
    return curve, _("Cumulative variance")


def _references(ax: Axes, scree: Scree) -> list[tuple[Artist, str]]:
    entries: list[tuple[Artist, str]] = []
    if scree.kaiser is not None:
        line = ax.axhline(scree.kaiser, color=MUTED, lw=0.9, ls=(0, (4, 2)), label="_kaiser")
        entries.append((line, scree.kaiser_name))
    for reference, (colour, dashes) in zip(
        scree.references, cycle([(GREEN, "-."), ("#a8437f", ":")])
    ):
        numbers = np.arange(1, len(reference.eigenvalues) + 1)
        [line] = ax.plot(numbers, reference.eigenvalues, color=colour, lw=1.4, ls=dashes)
        entries.append((line, reference.name))
    if scree.recommended and scree.recommended <= len(scree.eigenvalues):
        cut = ax.axvspan(
            0.4, scree.recommended + 0.5, color=RECOMMENDED, lw=0, zorder=0, label="_recommended"
        )
        entries.append((cut, _("Recommended: {count}", count=scree.recommended)))
    return entries
