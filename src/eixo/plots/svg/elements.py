"""SVG elements. Whatever is not already markup is escaped, so users' text stays text."""

from base64 import b64encode
from io import BytesIO
from unicodedata import east_asian_width

import numpy as np
from markupsafe import Markup, escape
from PIL import Image

from eixo.arrays import AnyArray, FloatArray
from eixo.plots.marks import POINTERS, Picture, Stroke

PIXELS_PER_POINT = 1.44

# The paths of the symbols, with a radius of 1.
SHAPES = {
    "o": "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z",
    "s": "M-.9-.9h1.8v1.8h-1.8z",
    "^": "M0-1.25L1.15 .9H-1.15z",
    "v": "M0 1.25L1.15-.9H-1.15z",
    "D": "M0-1.25L1.25 0L0 1.25L-1.25 0z",
    "P": "M-.4-1.2h.8v.8h.8v.8h-.8v.8h-.8v-.8h-.8v-.8h.8z",
    "X": "M0-.55l.6-.6l.55 .55l-.6 .6l.6 .6l-.55 .55l-.6-.6l-.6 .6l-.55-.55l.6-.6l-.6-.6l.55-.55z",
    "*": "M0-1.2L.28-.38L1.14-.37L.46 .15L.7 .97L0 .48L-.7 .97L-.46 .15L-1.14-.37L-.28-.38z",
    "_": "M-1 0h2",
    "|": "M0-1v2",
} | {name: f"M{' '.join(f'{x:g} {-y:g}' for x, y in at)}z" for name, at in POINTERS.items()}


def element(tag: str, *children: str, **attributes: object) -> Markup:
    """Write an element, with `stroke_width` as `stroke-width` and `class_` as `class`."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(_short(value))}"'
        for name, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{tag}{written}>{Markup().join(children)}</{tag}>")


def stroke(mark: Stroke) -> dict[str, object]:
    """Give the attributes of a line."""
    width = PIXELS_PER_POINT * mark.width
    dashes = " ".join(f"{max(width, 1.5) * length:.1f}" for length in mark.dashes) or None
    return {"stroke": mark.colour, "stroke_width": width, "stroke_dasharray": dashes}


def symbol(shape: str, size: float, fill: object, edge: object, edge_width: float) -> Markup:
    """Draw a symbol at the origin, `size` points wide."""
    return element(
        "path",
        d=SHAPES[shape],
        transform=f"scale({PIXELS_PER_POINT * size / 2:.2f})",
        fill=fill or "none",
        stroke=edge,
        stroke_width=edge and 2 * edge_width / size,
    )


def segments(ends: FloatArray, **style: object) -> Markup:
    """Draw separate straight lines, each from one point to the next, as a single path."""
    moves = (f"M{a:.1f} {b:.1f}L{c:.1f} {d:.1f}" for a, b, c, d in ends.reshape(-1, 4).tolist())
    return element("path", d="".join(moves), **style)


def image(picture: Picture, **place: object) -> Markup:
    pixels, png = Image.fromarray(picture.codes.astype(np.uint8)), BytesIO()
    pixels.putpalette(picture.colours.round().astype(np.uint8).tobytes(), "RGBA")
    pixels.save(png, "png")
    source = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
    return element("image", href=source, preserveAspectRatio="none", **place)


def coordinates(points: AnyArray) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points.reshape(-1, 2).tolist())


def text_width(words: str, size: float) -> float:
    """Estimate the width of a text in Arial or Helvetica, as there is no font to measure."""
    return size * sum(map(_letter_width, words))


def _letter_width(letter: str) -> float:
    if letter in "fijlrtIí .,:;'|!()[]/-":
        return 0.31
    if letter in "mwMW%@…" or east_asian_width(letter) in "WF":
        return 0.95
    return 0.71 if letter.isupper() else 0.56


def _short(value: object) -> object:
    return f"{value:.2f}".rstrip("0").rstrip(".") if isinstance(value, float) else value
