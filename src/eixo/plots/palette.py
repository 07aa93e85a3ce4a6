"""The colours, shapes, dashes and type sizes of every figure.

The colours stay apart under the common kinds of colour blindness.
"""

from collections.abc import Sequence

import numpy as np

from eixo.arrays import FloatArray

INK, MUTED, FAINT, GRID, WHITE = "#1f2429", "#5c6670", "#aab2ba", "#e3e6e9", "#ffffff"

# From Okabe and Ito's palette.
BLUE, ORANGE, GREEN, PINK = "#0072b2", "#e69f00", "#009e73", "#cc79a7"
SKY, VERMILION = "#56b4e9", "#d55e00"

ROWS, ROW_NAMES, VARIABLES, SUPPLEMENTARY = "#4f86b3", "#24557d", "#b0400a", "#00785a"
STEEL, PALE, MIST, CLOUD = "#93b8d8", "#b9cfe2", "#dbe5ee", "#eef1f4"
CREAM, PLUM = "#fdf4d9", "#a8437f"

# The last three are Paul Tol's indigo, wine and olive. Past nine groups, the markers differ.
GROUPS = (BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, "#332288", "#882255", "#999933")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")

# Evenly spaced stops along viridis, ColorBrewer's blue to red, and two scales of one hue.
SEQUENTIAL = (
    *("#440154", "#482475", "#414487", "#355f8d", "#2a788e", "#21918c"),
    *("#22a884", "#44bf70", "#7ad151", "#bddf26", "#fde725"),
)
DIVERGING = (
    *("#053061", "#2166ac", "#4393c3", "#92c5de", "#d1e5f0", "#f7f7f7"),
    *("#fddbc7", "#f4a582", "#d6604d", "#b2182b", "#67001f"),
)
BLUES, ORANGES = ("#b3cbe0", "#b3cbe0", "#96b8d6", "#5f92bd"), ("#f6cfa8", VARIABLES)
NEGATIVE, POSITIVE = DIVERGING[2], DIVERGING[-3]

# The lengths of dashes and gaps, in line widths.
DASHED, DOTTED, DASH_DOT = (4, 2), (1, 1.65), (6.4, 1.6, 1, 1.6)

NORMAL, LABEL, SMALL = 9.5, 8.0, 7.5  # type sizes, in points


def group_colour(group: int) -> str:
    return GROUPS[group % len(GROUPS)]


def group_marker(group: int) -> str:
    """Give each group a shape, for print in grey. With the colours, 63 groups all differ."""
    return MARKERS[group % len(MARKERS)]


def rgba(colours: Sequence[str]) -> FloatArray:
    """Give a row of red, green, blue and opacity, from 0 to 255, for each colour."""
    channels = bytes.fromhex("".join(f"{colour[1:]}ff" for colour in colours))
    return np.frombuffer(channels, np.uint8).reshape(-1, 4).astype(np.float64)


def ramp(stops: Sequence[str], shares: FloatArray) -> FloatArray:
    """Give the RGBA colours at these shares of the way along a scale."""
    places = np.linspace(0, 1, len(stops))
    return np.column_stack([np.interp(shares, places, channel) for channel in rgba(stops).T])


def as_hex(colours: FloatArray) -> list[str]:
    return [f"#{bytes(colour).hex()}" for colour in colours[:, :3].round().astype(int).tolist()]


def tint(value: float) -> str:
    """Give the background for a number from -1 to 1, pale enough to read the number on."""
    return as_hex(ramp(DIVERGING, np.array([0.5 + 0.18 * value])))[0]
