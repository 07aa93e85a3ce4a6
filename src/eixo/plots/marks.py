"""The things that a chart can show, as plain data.

Positions are in the units of the axes, with a row for each point. Sizes and widths are in
typographic points.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from eixo.arrays import AnyArray, FloatArray, IndexArray
from eixo.plots.palette import FAINT, INK, LABEL

# Pointers are arrows with a shaft, because some groups already use plain triangles.
_POINTER = np.array(
    [(1, 0), (0, 0.8), (0, 0.3), (-1, 0.3), (-1, -0.3), (0, -0.3), (0, -0.8), (1, 0)]
)
POINTERS = {"→": _POINTER, "←": -_POINTER, "↑": _POINTER[:, ::-1], "↓": -_POINTER[:, ::-1]}
NOWHERE: FloatArray = np.empty((0, 2))


@dataclass(frozen=True)
class ColourScale:
    """Colours for the numbers between two limits."""

    stops: Sequence[str]
    limits: tuple[float, float]
    title: str = ""
    logarithmic: bool = False
    exceeded: tuple[bool, bool] = (False, False)  # whether values lie below and above the limits
    blank: str = FAINT  # the colour of NaN

    def steps(self, values: FloatArray, count: int) -> IndexArray:
        """Give the index of the nearest of `count` evenly spaced colours, or -1 for NaN."""
        scaled = np.log if self.logarithmic else np.asarray
        low, high = scaled(self.limits)
        shares = ((scaled(values) - low) / (high - low or 1)).clip(0, 1)
        return np.asarray(np.nan_to_num(((count - 1) * shares).round(), nan=-1), dtype=np.intp)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Mark:
    role: str = ""  # identifies the mark: the label `_role` in matplotlib, a class in SVG
    clipped: bool = True  # whether the mark is cut off at the frame


@dataclass(frozen=True, eq=False, kw_only=True)
class Stroke(_Mark):
    """The style that every kind of line has."""

    colour: str = INK
    width: float = 1
    dashes: Sequence[float] = ()


@dataclass(frozen=True, eq=False)
class Line(Stroke):
    """A line through some points, with a small `shape` on each if one is named."""

    at: FloatArray
    shape: str = ""


@dataclass(frozen=True, eq=False)
class Segments(Stroke):
    """Separate straight lines; `ends` is segments × 2 ends × 2 axes."""

    ends: FloatArray


@dataclass(frozen=True, eq=False)
class Rule(Stroke):
    """A line through the whole frame, at one value of the x axis (0) or the y axis (1)."""

    axis: int
    value: float


@dataclass(frozen=True, eq=False)
class Arrows(Stroke):
    """Arrows from the origin."""

    tips: FloatArray


@dataclass(frozen=True, eq=False)
class Points(_Mark):
    """Symbols of one shape, named as in matplotlib or in `POINTERS`."""

    at: FloatArray
    colour: str | AnyArray | None = INK  # one for all, one for each, or None for hollow symbols
    size: float = 3  # the diameter
    shape: str = "o"
    edge: str | AnyArray | None = None
    edge_width: float = 0.7
    opacity: float = 1
    numerous: bool = False  # a back end may rasterise or merge them, to keep the file small


@dataclass(frozen=True, eq=False)
class Stipple(_Mark):
    """Translucent dots that are too many to draw one by one, and become a picture."""

    at: FloatArray
    colour: str
    opacity: float


@dataclass(frozen=True, eq=False)
class Area(_Mark):
    """A filled polygon."""

    at: FloatArray
    colour: str
    opacity: float = 1


@dataclass(frozen=True, eq=False)
class Bars(_Mark):
    """Bars that run along the x axis (0) or the y axis (1), at `positions` on the other."""

    axis: int
    positions: AnyArray
    lengths: FloatArray
    colours: Sequence[str]
    starts: FloatArray | float = 0
    thickness: float = 0.7


@dataclass(frozen=True, eq=False)
class Cells(_Mark):
    """A table of numbers as colours, from the top left corner of the frame."""

    values: FloatArray
    scale: ColourScale
    extent: tuple[float, float, float, float]  # left, right, bottom and top


@dataclass(frozen=True, eq=False)
class Picture(_Mark):
    """Pixels that fill the frame from its top left, each naming one of up to 256 RGBA colours."""

    codes: AnyArray
    colours: FloatArray


@dataclass(frozen=True, eq=False)
class Texts(_Mark):
    """Texts of one style, each centred across its point."""

    texts: Sequence[str]
    at: FloatArray
    colour: str = INK
    size: float = LABEL
    bold: bool = False
    italic: bool = False
    side: Literal["on", "above", "below"] = "on"
    optional: bool = False  # whether a label is left out rather than placed badly


@dataclass(frozen=True, eq=False)
class Labels(_Mark):
    """Texts that are moved beside their points until none overlap, the most important first."""

    kinds: Sequence[Texts]
    dots: FloatArray  # labels avoid these points if they can
    tips: FloatArray  # labels avoid crossing the arrows from the origin to these points
    symbols: FloatArray  # labels never cover these points

    @property
    def anchors(self) -> FloatArray:
        return np.vstack([kind.at for kind in self.kinds])

    @property
    def entries(self) -> list[tuple[str, Texts]]:
        """Each text, with the kind that gives its style."""
        return [(text, kind) for kind in self.kinds for text in kind.texts]


Mark: TypeAlias = (
    Line
    | Segments
    | Rule
    | Arrows
    | Points
    | Stipple
    | Area
    | Bars
    | Cells
    | Picture
    | Texts
    | Labels
)


def xy(x: ArrayLike, y: ArrayLike) -> FloatArray:
    """Pair coordinates into points, repeating either of them as needed."""
    return np.stack(np.broadcast_arrays(x, y), axis=-1).astype(np.float64)


def spans(axis: int, positions: ArrayLike, low: ArrayLike, high: ArrayLike) -> FloatArray:
    """Give the ends of segments that run along an axis, at `positions` on the other."""
    ends = np.stack([xy(low, positions), xy(high, positions)], axis=-2).reshape(-1, 2, 2)
    return ends[..., ::-1] if axis else ends


def error_bars(axis: int, positions: AnyArray, low: FloatArray, high: FloatArray) -> list[Mark]:
    """Give capped segments along an axis, for the intervals that are not NaN."""
    ends = spans(axis, positions, low, high)[~np.isnan(low)]
    caps = Points(ends.reshape(-1, 2), None, 4, "|_"[axis], INK, 0.8)
    return [Segments(ends, width=0.9, role="intervals"), caps]


def band(x: AnyArray, low: FloatArray, high: FloatArray, colour: str, opacity: float = 1) -> Area:
    """Give the area between two curves."""
    outline = np.vstack([xy(x, low), xy(x, high)[::-1]])
    return Area(outline[~np.isnan(outline[:, 1])], colour, opacity, role="intervals")


def rectangle(left: float, right: float, bottom: float, top: float, colour: str) -> Area:
    return Area(np.array([(left, bottom), (right, bottom), (right, top), (left, top)]), colour)
