"""Rows as points: which are drawn, which are named, and which lie outside the view."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from eixo.analyses.outliers.distances import sampled
from eixo.analyses.scores.figures.colouring import Colouring, colouring
from eixo.analyses.scores.figures.components import Components
from eixo.arrays import BoolArray, FloatArray, IndexArray
from eixo.messages import InputError, Option, _, ngettext
from eixo.model.data import Data
from eixo.model.settings import as_names
from eixo.plots.picking import largest, sample, spread
from eixo.plots.text import labels as as_labels
from eixo.plots.view import View

MOST_ALL_NAMED, NAMED_OF_MORE, MOST_NAMED = 50, 10, 300
ALWAYS_NAMED = 4  # so many of the farthest rows are named, even in the same direction
LEAST_ANGLE = 20  # degrees between two rows that are named among many
MOST_DOTS = 20_000


@dataclass(frozen=True, eq=False)
class Cloud:
    """The rows that have scores, as points. Each array has a line for each point."""

    rows: IndexArray  # positions in the table
    points: FloatArray
    estimated: BoolArray
    supplementary: BoolArray
    colouring: Colouring
    named: IndexArray  # the points that get a label, the most important first
    names: tuple[str, ...]
    caption: tuple[str, ...]

    @property
    def is_dense(self) -> bool:
        return len(self.points) > MOST_DOTS

    def sample(self, count: int) -> IndexArray:
        """Pick at most about `count` points, the same each time, with the named ones among them."""
        return np.union1d(sample(len(self.points), count), self.named)


@dataclass(frozen=True)
class RowOptions:
    """The options of a figure of the rows, which `Plots.scores` documents."""

    color: Any = None
    labels: Any = None
    outline: str = "auto"
    trim: bool = True


def cloud_of(components: Components, divisors: FloatArray, options: RowOptions) -> Cloud:
    """Place the rows, and name those farthest from the centre in standard deviations."""
    components = replace(components, fit=sampled(components.fit))
    data, labels = components.fit.require_data(_("a figure of the rows")), options.labels
    scores = components.scores()
    telling, scores = scores**2 @ components.std**-2, scores / divisors
    telling[data.mostly_missing] = 0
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
        colouring(data, options.color, rows),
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
    """Yield the caption's sentences on shading, special marks and rows outside the view."""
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
