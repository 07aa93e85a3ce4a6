"""SVG elements. Whatever is not already markup is escaped, so users' text stays text."""

from base64 import b64encode
from collections.abc import Iterable
from io import BytesIO
from unicodedata import east_asian_width

import numpy as np
from markupsafe import Markup, escape
from PIL import Image

from eixo.arrays import AnyArray, FloatArray

FONT = 11.5  # pixels, as in the style sheet

# Of radius 1, under the names that the palette gives them.
SHAPES = {
    "o": "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z",
    "s": "M-.9-.9h1.8v1.8h-1.8z",
    "^": "M0-1.25L1.15 .9H-1.15z",
    "v": "M0 1.25L1.15-.9H-1.15z",
    ">": "M1.25 0L-.9 1.15V-1.15z",
    "<": "M-1.25 0L.9 1.15V-1.15z",
    "D": "M0-1.25L1.25 0L0 1.25L-1.25 0z",
    "P": "M-.4-1.2h.8v.8h.8v.8h-.8v.8h-.8v-.8h-.8v-.8h.8z",
    "X": "M0-.55l.6-.6l.55 .55l-.6 .6l.6 .6l-.55 .55l-.6-.6l-.6 .6l-.55-.55l.6-.6l-.6-.6l.55-.55z",
    "*": "M0-1.5L.35-.48L1.43-.46L.57 .19L.88 1.21L0 .6L-.88 1.21L-.57 .19L-1.43-.46L-.35-.48z",
}


def element(tag: str, *children: str, **attributes: object) -> Markup:
    """`stroke_width=1` is written `stroke-width="1"`, and `class_` is `class`."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(_short(value))}"'
        for name, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{tag}{written}>{Markup().join(children)}</{tag}>")


def text(x: float, y: float, words: str, anchor: str = "middle", **style: object) -> Markup:
    """Centred on `y`."""
    return element("text", words, x=x, y=y, dy=".35em", text_anchor=anchor, **style)


def line(points: AnyArray | Iterable[Iterable[float]], colour: str, **style: object) -> Markup:
    style = {"fill": "none", "stroke": colour} | style
    return element("polyline", points=coordinates(np.asarray(points)), **style)


def area(points: FloatArray, colour: str, **style: object) -> Markup:
    return element("polygon", points=coordinates(points), fill=colour, **style)


def box(x: float, y: float, width: float, height: float, colour: str, **style: object) -> Markup:
    return element("rect", x=x, y=y, width=width, height=height, fill=colour, **style)


def mark(point: Iterable[float], shape: str, radius: float, **style: object) -> Markup:
    x, y = point
    moved = f"translate({x:.1f} {y:.1f})scale({radius:.2f})"
    return element(
        "path", d=SHAPES[shape], transform=moved, vector_effect="non-scaling-stroke", **style
    )


def dots(name: str, points: FloatArray, shape: str, radius: float, **style: object) -> Markup:
    """The corners of one unseen line, which is far lighter than an element for each."""
    if not len(points):
        return Markup()
    dot = mark((0, 0), shape, radius, **style)
    marker = element("marker", dot, id=name, markerUnits="userSpaceOnUse", overflow="visible")
    # A line of one point has a start and an end, and so would draw it twice.
    ends = {"marker_start": f"url(#{name})", "marker_mid": f"url(#{name})"}
    return marker + line(np.vstack([points, points[-1:]]), "none", class_="dots", **ends)


def picture(codes: AnyArray, colours: AnyArray, **place: object) -> Markup:
    """Pixels that each name one of up to 256 RGBA colours. The first line is the highest."""
    image, png = Image.fromarray(codes.astype(np.uint8)), BytesIO()
    image.putpalette(colours.round().astype(np.uint8).tobytes(), "RGBA")
    image.save(png, "png")
    source = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
    return element("image", href=source, preserveAspectRatio="none", **place)


def coordinates(points: AnyArray) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points.reshape(-1, 2).tolist())


def text_width(words: str, size: float = FONT) -> float:
    """Close to Arial's and Helvetica's, as there is no font here to measure."""
    return size * sum(map(_letter_width, words))


def _letter_width(letter: str) -> float:
    if letter in "fijlrtIí .,:;'|!()[]/-":
        return 0.31
    if letter in "mwMW%@…" or east_asian_width(letter) in "WF":
        return 0.95
    return 0.71 if letter.isupper() else 0.56


def _short(value: object) -> object:
    return f"{value:.2f}".rstrip("0").rstrip(".") if isinstance(value, float) else value
