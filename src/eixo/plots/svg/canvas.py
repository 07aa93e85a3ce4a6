"""The surface that SVG is drawn on, in pixels that count from the top left."""

from dataclasses import dataclass, field
from zlib import crc32

import numpy as np
from markupsafe import Markup

from eixo.arrays import FloatArray
from eixo.plots.chart import Chart
from eixo.plots.svg.elements import PIXELS_PER_POINT, element, text_width

LINE_SPACING = 1.25  # times the size of the type


@dataclass
class Canvas:
    """The SVG elements so far, and the corners of every text, so that no text is cut off."""

    name: str  # keeps its definitions apart from those of other figures on a page
    elements: list[Markup] = field(default_factory=list)
    definitions: dict[str, Markup] = field(default_factory=dict)
    corners: list[tuple[float, float]] = field(default_factory=list)
    unplaced: int = 0  # labels that found no room

    def add(self, *elements: Markup) -> None:
        self.elements += elements

    def define(self, tag: str, content: Markup, **attributes: object) -> str:
        """Define a marker or a clipping path once, and return the reference to it."""
        key = f"d{crc32(f'{self.name}{content}'.encode(errors='replace')):x}"
        if key not in self.definitions:
            self.definitions[key] = element(tag, content, id=key, **attributes)
        return f"url(#{key})"

    def write(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        anchor: str = "middle",
        angle: float = 0,
        **style: object,
    ) -> None:
        """Write lines of text, the first centred on `y`, turned anticlockwise by `angle`."""
        cos, sin = float(np.cos(np.radians(angle))), float(np.sin(np.radians(angle)))
        for line in text.split("\n"):
            turn = f"rotate({-angle} {x:.1f} {y:.1f})" if angle else None
            place = {"x": x, "y": y, "dy": ".35em", "text_anchor": anchor, "transform": turn}
            self.add(element("text", line, font_size=size, **place, **style))
            width = 1.04 * text_width(line, size)
            start = -width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
            self.corners += [
                (x + along * cos + down * sin, y - along * sin + down * cos)
                for along in (start, start + width)
                for down in (-0.6 * size, 0.6 * size)
            ]
            y += LINE_SPACING * size


@dataclass(frozen=True, eq=False)
class Frame:
    """The rectangle of a canvas that a chart is drawn in."""

    chart: Chart
    left: float = 0
    top: float = 0

    @property
    def size(self) -> FloatArray:
        return np.multiply(self.chart.size, 72 * PIXELS_PER_POINT, dtype=np.float64)

    @property
    def box(self) -> dict[str, float]:
        width, height = self.size.tolist()
        return {"x": self.left, "y": self.top, "width": width, "height": height}

    def shares(self, points: FloatArray) -> FloatArray:
        """Tell how far across and up the frame some points lie, from 0 to 1."""
        x, y = self.chart.x.share(points[..., 0]), self.chart.y.share(points[..., 1])
        return np.stack([x, y], axis=-1)

    def at_shares(self, shares: FloatArray) -> FloatArray:
        width, height = self.size
        return np.asarray(shares * (width, -height) + (self.left, self.top + height))

    def pixels(self, points: FloatArray) -> FloatArray:
        return self.at_shares(self.shares(points))
