"""A chart is a list of marks with its axes, legend and caption. Its size is in inches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from eixo.arrays import AnyArray, FloatArray
from eixo.plots.marks import Area, Bars, ColourScale, Line, Mark, Points, Rule
from eixo.plots.palette import LABEL
from eixo.plots.text import figure
from eixo.plots.view import View

MOST_NAMES, NAMES_OF_MORE = 45, 20
LINE_HEIGHT = 0.21  # inches for each name along an axis


@dataclass(frozen=True, eq=False)
class Ticks:
    at: Sequence[float] | AnyArray
    texts: Sequence[str]
    size: float = LABEL
    length: float = 3
    slanted: bool = False


NO_TICKS = Ticks((), ())


@dataclass(frozen=True, eq=False)
class Axis:
    limits: Sequence[float] | FloatArray  # at the left and right, or at the bottom and top
    title: str = ""
    ticks: Ticks | None = None  # by default, the back end chooses round numbers
    whole: bool = False  # whether those round numbers must be integers
    line: bool = True
    bend: float = 0  # if positive, the axis is linear up to about here, and then logarithmic

    def scaled(self, values: AnyArray) -> FloatArray:
        """Transform values so that equal differences have equal lengths on the page."""
        return np.arcsinh(values / self.bend) if self.bend else values

    def share(self, values: AnyArray) -> FloatArray:
        """Tell how far along the axis the values lie, from 0 to 1."""
        low, high = self.scaled(np.asarray(self.limits))
        return np.asarray((self.scaled(values) - low) / (high - low or 1))


Swatch: TypeAlias = Points | Line | Rule | Area | Bars


@dataclass(frozen=True, eq=False)
class Legend:
    """Names, each with a mark whose style it explains."""

    entries: Sequence[tuple[Swatch, str]]
    title: str = ""
    columns: int = 0  # the columns of a legend below the frame; 0 puts it beside the frame


@dataclass(frozen=True, eq=False)
class Chart:
    marks: Sequence[Mark]  # later ones lie on top
    x: Axis
    y: Axis
    size: tuple[float, float]  # the size of the frame, without the text around it
    caption: Sequence[str] = ()
    key: Legend | ColourScale | None = None
    border: str | None = None  # the colour of a line on all four sides
    equal: bool = False  # one unit has the same length on every axis
    right: Axis | None = None  # a second set of ticks, placed in the units of `y`
    z: Axis | None = None  # makes it a box in three dimensions, which only matplotlib draws

    @property
    def view(self) -> View:
        return View(*np.transpose([self.x.limits, self.y.limits]))


@dataclass(frozen=True, eq=False)
class Row:
    """Charts side by side, which share the key of the last."""

    charts: Sequence[Chart]


@dataclass(frozen=True, eq=False)
class Matrix:
    """A grid of small charts, drawn over a backdrop chart that holds the caption."""

    backdrop: Chart
    panels: Mapping[tuple[int, int], Chart]
    count: int  # the number of rows, which is also the number of columns
    gap: float  # the space between panels, as a share of a panel


Drawable: TypeAlias = Chart | Row | Matrix


def at_one_height(charts: Sequence[Chart], width: float) -> list[Chart]:
    """Resize charts, keeping their shapes, so that their frames add up to a width."""
    ratios = [chart.size[0] / chart.size[1] for chart in charts]
    height = width / sum(ratios)
    return [
        replace(chart, size=(height * ratio, height))
        for chart, ratio in zip(charts, ratios, strict=True)
    ]


def axis_around(values: AnyArray, margin: float, title: str, whole: bool = False) -> Axis:
    """Make an axis that holds the values, with a share of their range to spare at each end."""
    low, high = np.nanmin(values), np.nanmax(values)
    spare = margin * (high - low) if high > low else 0.05 * (abs(high) or 1)
    return Axis((low - spare, high + spare), title, whole=whole)


def named_axis(
    names: Sequence[str], across: bool = False, slanted: bool = False, margin: float = 0.5
) -> Axis:
    """Make an axis with names at 0, 1, 2, ... from the top or left, skipping some if many."""
    step = 1 if len(names) <= MOST_NAMES else -(-len(names) // NAMES_OF_MORE)
    ticks = Ticks(range(0, len(names), step), names[::step], LABEL, 0 if step == 1 else 3, slanted)
    limits = (-margin, len(names) - 1 + margin)
    return Axis(limits if across else limits[::-1], ticks=ticks, line=False)


def bent_axis(limits: FloatArray, title: str, bend: float) -> Axis:
    """Make an axis that turns logarithmic at about `bend`, or a linear one if that is zero."""
    if not bend:
        return Axis(limits, title)
    high = limits[1]
    steps = {0: [1, 2, 5], 1: [1, 2, 5], 2: [1, 3]}.get(int(np.log10(high / bend)), [1])
    powers = 10.0 ** np.arange(np.floor(np.log10(bend)) - 1, np.log10(high))
    at = [0, *(tick for tick in np.outer(powers, steps).flat if 0.6 * bend < tick <= high)]
    return Axis(limits, title, Ticks(at, [figure(tick, ",.9g") for tick in at]), bend=bend)


def round_step(rough: float) -> float:
    """Give a number near `rough` that is 1, 2 or 5 times a power of ten."""
    power = 10 ** np.floor(np.log10(rough))
    return float(power * next(step for step in (1, 2, 5, 10) if step * power >= 0.7 * rough))


def round_numbers(low: float, high: float, intervals: float, whole: bool = False) -> FloatArray:
    """Give the round numbers that cut a range into about `intervals` parts."""
    step = max(round_step((high - low or 1) / intervals), whole)
    return np.asarray(step * np.arange(np.ceil(low / step), np.floor(high / step + 1e-9) + 1))
