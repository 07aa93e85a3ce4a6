"""Rows as points: which are drawn, which are named, and which lie outside the view."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from eixo.arrays import BoolArray, FloatArray, IndexArray
from eixo.figures.colouring import Colouring, colouring
from eixo.messages import InputError, Option, _, ngettext
from eixo.model.fit import Data
from eixo.model.settings import as_names
from eixo.plots.picking import largest, sample, spread
from eixo.plots.text import labels as as_labels
from eixo.plots.view import View

MOST_ALL_NAMED, NAMED_OF_MORE, MOST_NAMED = 50, 10, 300
ALWAYS_NAMED = 4  # the farthest of all, even if they lie one behind another
LEAST_ANGLE = 20  # degrees between two rows that are named among many
MOST_DOTS = 20_000
CELLS_ACROSS = 340
DOTS_TO_AVOID = 6000


@dataclass(frozen=True, eq=False)
class Cloud:
    """Every row that has scores. Each array has a line for each point."""

    rows: IndexArray  # positions in the table
    points: FloatArray
    estimated: BoolArray
    supplementary: BoolArray
    colouring: Colouring
    named: IndexArray  # points, the most telling first
    names: tuple[str, ...]
    caption: tuple[str, ...]

    @property
    def is_dense(self) -> bool:
        return len(self.points) > MOST_DOTS

    def sample(self, count: int) -> IndexArray:
        """At most about `count` points, the same each time, with the named ones among them."""
        return np.union1d(sample(len(self.points), count), self.named)


@dataclass(frozen=True, eq=False)
class Density:
    """A cloud too dense for dots, on a grid over the view. The first line is the lowest."""

    counts: IndexArray
    example: IndexArray  # a random point of each cell, whose colour stands for them all


def cloud(
    data: Data, scores: FloatArray, telling: FloatArray, color: Any = None, labels: Any = None
) -> Cloud:
    """`scores` and `telling`, which ranks the rows for naming, cover every row of the table."""
    rows = np.flatnonzero(~np.isnan(scores[:, 0]))
    estimated, supplementary = np.zeros((2, len(scores)), dtype=bool)
    estimated[data.incomplete] = supplementary[data.supplementary_rows] = True
    points = np.asfortranarray(scores if len(rows) == len(scores) else scores[rows])
    named, caption = _to_name(data, rows, telling[rows], labels), []
    if labels is None and len(rows) > MOST_ALL_NAMED:
        caption.append(_("The rows named are the farthest in each direction."))
        farthest = largest(telling[rows], min(len(rows) // 5, 2000))
        each_way = spread(farthest, points, LEAST_ANGLE, NAMED_OF_MORE)
        named = farthest[np.isin(farthest, [*farthest[:ALWAYS_NAMED], *each_way])][:NAMED_OF_MORE]
    names = data.labels.texts(rows[named])
    caption += [*describe_blank(len(scores) - len(rows)), *describe_sample(data)]
    return Cloud(
        rows,
        points,
        estimated[rows],
        supplementary[rows],
        colouring(data, color, rows),
        named[[bool(name.strip()) for name in names]],
        as_labels(name for name in names if name.strip()),
        tuple(caption),
    )


def describe_sample(data: Data) -> Iterator[str]:
    if data.part_of is not None and data.part_of > data.table.n_rows:
        yield _(
            "These are {count:,} of the {total:,} rows: a random sample, and the worst outliers.",
            count=data.table.n_rows,
            total=data.part_of,
        )


def describe_blank(count: int) -> Iterator[str]:
    if count:
        yield ngettext(
            "{count:,} row has no scores and is not drawn.",
            "{count:,} rows have no scores and are not drawn.",
            count,
        )


def describe_marks(cloud: Cloud) -> Iterator[str]:
    if cloud.is_dense and (estimated := int(cloud.estimated.sum())):
        yield _("Rows with estimated scores: {count:,}.", count=estimated)
    elif estimated := int(cloud.estimated.sum()):
        yield ngettext(
            "{count:,} row with missing cells has estimated scores, and a hollow mark.",
            "{count:,} rows with missing cells have estimated scores, and hollow marks.",
            estimated,
        )
    if supplementary := int(cloud.supplementary.sum()):
        yield ngettext(
            "The star is a supplementary row.",
            "Stars are the {count:,} supplementary rows.",
            supplementary,
        )


def describe(cloud: Cloud, view: View) -> Iterator[str]:
    """What the reader must know to trust the picture."""
    if cloud.is_dense:
        yield _("{count:,} rows: the denser, the deeper the shade.", count=len(cloud.points))
    yield from describe_marks(cloud)
    if outside := int((~view.holds(cloud.points)).sum()):
        yield ngettext(
            "{count:,} row lies outside the view, and is marked at its edge.",
            "{count:,} rows lie outside the view, and are marked at its edge.",
            outside,
        )
    yield from cloud.caption


def dot_style(count: int) -> tuple[float, float]:
    """Area and opacity: the more dots there are, the smaller and the fainter."""
    digits = np.log10(count or 1)
    area = np.interp(digits, [1.3, 2.3, 3.7, 4.3], [24, 14, 5, 2.5])
    return float(area), float(np.interp(digits, [1.7, 3.7], [0.95, 0.45]))


def obstacles(cloud: Cloud, view: View) -> FloatArray:
    """The dots that labels keep clear of. A mark at the edge counts as several."""
    points = cloud.points[cloud.sample(DOTS_TO_AVOID)]
    return np.repeat(view.marks(points), np.where(view.holds(points), 1, 8), axis=0)


def density(points: FloatArray, view: View, shape: float) -> Density:
    """`shape` is the frame's height over its width, which makes the cells square."""
    across, up = CELLS_ACROSS, round(CELLS_ACROSS * shape)
    inside = np.flatnonzero(view.holds(points))
    x, y = (
        ((points[inside, axis] - view.low[axis]) * (cells / view.size[axis])).astype(np.intp)
        for axis, cells in enumerate((across, up))
    )
    cells = np.minimum(y, up - 1) * across + np.minimum(x, across - 1)
    shuffled = np.random.default_rng(0).permutation(len(cells))
    example = np.zeros(across * up, dtype=np.intp)
    example[cells[shuffled]] = inside[shuffled]
    counts = np.bincount(cells, minlength=across * up)
    return Density(counts.reshape(up, across), example.reshape(up, across))


def _to_name(data: Data, rows: IndexArray, telling: FloatArray, labels: Any) -> IndexArray:
    if labels is None or labels is True:
        labels = len(rows)
    if not isinstance(labels, Integral):
        wanted = data.labels.locate(as_names(labels), "labels")
        return np.flatnonzero(np.isin(rows, wanted))[:MOST_NAMED]
    if int(labels) < 0:
        raise InputError(
            _(
                "{option} cannot be negative. Give how many rows to name, or a list of their "
                "labels.",
                option=Option("labels"),
            )
        )
    return largest(telling, min(int(labels), MOST_NAMED))
