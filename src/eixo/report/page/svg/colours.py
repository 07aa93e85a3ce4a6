"""Colour scales, and the key that explains a figure's marks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from eixo.arrays import FloatArray, IndexArray
from eixo.figures.colouring import Colouring, Groups, Shades
from eixo.plots.palette import FAINT, ROWS, group_colour, group_marker
from eixo.plots.text import figure
from eixo.report.page.svg.elements import box, element, line, mark, picture, text, text_width

# Stops along the palette's two scales: viridis, and ColorBrewer's red and blue.
SEQUENTIAL = (
    "#440154",
    "#46327e",
    "#365c8d",
    "#277f8e",
    "#1fa187",
    "#4ac16d",
    "#a0da39",
    "#fde725",
)
DIVERGING = ("#053061", "#2f79b5", "#a7d0e4", "#f7f7f7", "#f7b799", "#c13639", "#67001f")
STEPS = 32


@dataclass(frozen=True, eq=False)
class Paint:
    """Each point's code picks its colour and its shape. The last, -1, is for no value."""

    codes: IndexArray
    colours: Sequence[str]
    shapes: Sequence[str]
    key: Sequence[Markup] = ()


def paint(colouring: Colouring, count: int) -> Paint:
    if isinstance(colouring, Groups):
        return _by_group(colouring)
    if isinstance(colouring, Shades):
        return _by_shade(colouring)
    return Paint(np.zeros(count, dtype=np.intp), [ROWS], ["o"])


def rgba(colours: Sequence[str]) -> FloatArray:
    return np.array([[*bytes.fromhex(colour[1:]), 255] for colour in colours], dtype=np.float64)


def ramp(stops: Sequence[str], shares: FloatArray) -> FloatArray:
    """RGBA at these shares of the way along a scale."""
    places = np.linspace(0, 1, len(stops))
    return np.column_stack([np.interp(shares, places, channel) for channel in rgba(stops).T])


def as_hex(colours: FloatArray) -> list[str]:
    return [f"#{bytes(colour).hex()}" for colour in colours[:, :3].round().astype(int).tolist()]


def tint(value: float) -> str:
    """For a cell behind a number from -1 to 1, pale enough to read on."""
    return as_hex(ramp(DIVERGING, np.array([0.5 + 0.17 * value])))[0]


def dot_key(name: str, colour: str, shape: str = "o", **style: object) -> Markup:
    return _entry(mark((7, 7), shape, 4.2, fill=colour, **style), 14, name)


def line_key(name: str, colour: str, dashes: str | None = None) -> Markup:
    stroke = line([(0, 7), (24, 7)], colour, stroke_width=1.6, stroke_dasharray=dashes)
    return _entry(stroke, 24, name)


def area_key(name: str, colour: str) -> Markup:
    return _entry(box(0, 1, 18, 12, colour), 18, name)


def scale_key(name: str, stops: Sequence[str], values: Sequence[float]) -> list[Markup]:
    """`values` are at the start, the middle and the end of the scale."""
    texts = [figure(float(f"{value:.3g}"), ",.7g") for value in values]
    side = max(map(text_width, texts)) / 2 + 2
    colours = ramp(stops, np.linspace(0, 1, STEPS))
    bar = picture(np.arange(STEPS)[None], colours, x=side, y=2, width=180, height=10)
    ticks = [text(side + 90 * place, 22, words) for place, words in enumerate(texts)]
    return [element("b", name), element("svg", bar, *ticks, width=180 + 2 * side, height=30)]


def _entry(swatch: Markup, width: int, name: str) -> Markup:
    return element("span", element("svg", swatch, width=width, height=14, aria_hidden="true"), name)


def _by_group(groups: Groups) -> Paint:
    codes = range(len(groups.levels))
    colours, shapes = [*map(group_colour, codes), FAINT], [*map(group_marker, codes), "o"]
    names = [*groups.levels, *([groups.rest] if (groups.codes < 0).any() else [])]
    title = [element("b", groups.name)] if groups.name else []
    return Paint(groups.codes, colours, shapes, [*title, *map(dot_key, names, colours, shapes)])


def _by_shade(shades: Shades) -> Paint:
    forth, back = (np.log, np.exp) if shades.logarithmic else (np.positive, np.positive)
    low, high = forth(shades.limits)
    steps = (STEPS * (forth(shades.values) - low) / (high - low or 1)).clip(0, STEPS - 1)
    colours = [*as_hex(ramp(SEQUENTIAL, np.linspace(0, 1, STEPS))), FAINT]
    key = scale_key(shades.name, SEQUENTIAL, back(np.linspace(low, high, 3)).tolist())
    return Paint(np.nan_to_num(steps, nan=-1).astype(np.intp), colours, ["o"] * len(colours), key)
