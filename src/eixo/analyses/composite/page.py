"""The chapter on the index."""

from collections.abc import Iterator

from eixo.analyses.common.page import Page
from eixo.analyses.composite.figure import distribution
from eixo.analyses.composite.part import CompositePart
from eixo.document.blocks import (
    FINDINGS,
    Addition,
    Caution,
    Chapter,
    Figure,
    Heading,
    Method,
    PageItem,
    blocks_of,
)
from eixo.messages import _


def items(page: Page) -> Iterator[PageItem]:
    if (part := page.part(CompositePart)) is None:
        return
    found = part.found
    definition, *tables = blocks_of(part)
    figure = Figure.of(_("The rows along the index"), distribution(found))
    guide = _(
        "The index puts the rows in order along one scale. Its 0 and 1 are the lowest and the "
        "highest row of this table, so compare rows by it only within this table or its model."
    )
    yield Chapter("index", _("Index"), guide, [definition, figure, *tables])
    ends = _(
        "At its high end: {highest!q}. At its low end: {lowest!q}.",
        highest=[label for label, _value in found.highest],
        lowest=[label for label, _value in found.lowest],
    )
    yield Addition(FINDINGS, [Heading(_("Index")), f"{part.definition()} {ends}"])
    yield from (Caution(str(note)) for note in found.notes)
    yield Method(part.definition())
    if part.ranks is not None:
        said = _("Intervals of the ranks come from {draws:,} resamples.", draws=part.ranks.draws)
        yield Method(said)
