"""A rectangle of the page that shows a view, with its axes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from eixo.arrays import AnyArray, FloatArray
from eixo.plots.palette import FAINT, MUTED
from eixo.plots.text import figure
from eixo.plots.view import View
from eixo.report.page.svg.elements import box, line, text, text_width

TICK_SPACING = 70  # pixels, about
BELOW = 46  # room for the ticks and the title of an axis


@dataclass(frozen=True)
class Drawing:
    """`bounds` are the left, top, width and height that hold everything."""

    shapes: Sequence[Markup]
    bounds: tuple[float, float, float, float]
    caption: Sequence[str]
    key: Sequence[Markup] = ()


@dataclass(frozen=True, eq=False)
class Frame:
    """Its top left corner is at (left, top), in pixels that count downwards."""

    view: View
    width: float
    height: float
    bends: Sequence[float] = (0, 0)
    left: float = 0
    top: float = 0

    def pixels(self, points: AnyArray) -> FloatArray:
        return self.at(points[:, 0], points[:, 1])

    def at(self, x: AnyArray | float, y: AnyArray | float) -> FloatArray:
        across = self.left + self.width * self.share(0, x)
        up = self.top + self.height * (1 - self.share(1, y))
        return np.stack(np.broadcast_arrays(across, up), axis=-1)

    def share(self, axis: int, values: AnyArray | float) -> FloatArray:
        """How far along an axis the values lie, from 0 to 1."""
        bend = self.bends[axis]
        low, high = _bent(self.view.corners[:, axis], bend)
        return np.asarray((_bent(np.asarray(values), bend) - low) / (high - low or 1))

    def rule(self, axis: int, value: float, colour: str = FAINT, **style: object) -> Markup:
        """A line through the frame, at one value of an axis."""
        ends = self.view.corners.astype(np.float64)
        ends[:, axis] = value
        return line(self.pixels(ends), colour, **style)

    def border(self) -> Markup:
        return box(self.left, self.top, self.width, self.height, "none", stroke=FAINT)

    def ticks(self, axis: int, spacing: float = TICK_SPACING, least: float = 0) -> FloatArray:
        """Round values, at `least` so far apart."""
        low, high = np.sort(self.view.corners[:, axis])
        length = (self.width, self.height)[axis]
        if bend := self.bends[axis]:
            powers = 10.0 ** np.arange(np.floor(np.log10(bend)), np.log10(high))
            values = np.append(0, np.outer(powers, [1, 3]))
            return _apart(values[values <= high], length * self.share(axis, values), 0.6 * spacing)
        step = max(round_step((high - low or 1) * spacing / length), least)
        return np.asarray(step * np.arange(np.ceil(low / step), np.floor(high / step + 1e-9) + 1))

    def across(self, ticks: FloatArray, title: str = "", **style: object) -> Iterator[Markup]:
        bottom = self.top + self.height
        for x, words in zip(self.at(ticks, 0)[:, 0], tick_texts(ticks), strict=True):
            yield line([(x, bottom), (x, bottom + 4)], MUTED)
            yield text(x, bottom + 13, words, "middle", fill=MUTED, **style)
        if title:
            yield text(self.left + self.width / 2, bottom + 34, title, class_="title")

    def up(self, ticks: FloatArray, title: str = "", **style: object) -> Iterator[Markup]:
        for y, words in zip(self.at(0, ticks)[:, 1], tick_texts(ticks), strict=True):
            yield line([(self.left - 4, y), (self.left, y)], MUTED)
            yield text(self.left - 7, y, words, "end", fill=MUTED, **style)
        if title:
            yield upright(self.left - beside(ticks) + 9, self.top + self.height / 2, title)

    def drawing(
        self,
        shapes: Iterable[Markup],
        titles: Sequence[str],
        caption: Sequence[str],
        key: Sequence[Markup] = (),
        least_step: float = 0,
    ) -> Drawing:
        """The shapes within both axes."""
        across, up = self.ticks(0, least=least_step), self.ticks(1)
        axes = [self.border(), *self.across(across, titles[0]), *self.up(up, titles[1])]
        bounds = (-beside(up), -8, self.width + beside(up) + 16, self.height + 8 + BELOW)
        return Drawing([*shapes, *axes], bounds, caption, key)


def upright(x: float, y: float, title: str) -> Markup:
    return text(0, 0, title, class_="title", transform=f"translate({x:.1f} {y:.1f})rotate(-90)")


def beside(ticks: FloatArray) -> float:
    """The room that an upright axis takes."""
    return max(map(text_width, tick_texts(ticks)), default=0) + 32


def round_step(rough: float) -> float:
    power = 10 ** np.floor(np.log10(rough))
    return float(power * next(step for step in (1, 2, 5, 10) if step * power >= 0.7 * rough))


def tick_texts(ticks: FloatArray) -> list[str]:
    """With as few digits as tell them apart, and no separator to make years look like counts."""
    for digits in (6, 9, 12, 15):
        texts = [figure(tick, f".{digits}g") for tick in ticks.tolist()]
        if len(set(texts)) == len(texts):
            break
    return texts


def _bent(values: AnyArray, bend: float) -> AnyArray:
    if not bend:
        return values
    return np.where(values > bend, 1 + np.log(np.maximum(values / bend, 1)), values / bend)


def _apart(values: FloatArray, places: FloatArray, gap: float) -> FloatArray:
    kept = [0]
    for tick in range(1, len(values)):
        if places[tick] - places[kept[-1]] >= gap:
            kept.append(tick)
    return values[kept]
