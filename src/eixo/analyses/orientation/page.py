"""The orientation has no chapter, since every figure shows it. The methods say how it was set."""

from collections.abc import Iterator

from eixo.analyses.common.page import Page
from eixo.analyses.orientation.part import OrientationPart
from eixo.document.blocks import Addition, Method, PageItem


def items(page: Page) -> Iterator[PageItem]:
    if (part := page.part(OrientationPart)) is not None:
        yield Addition("loadings", [" ".join(part.sentences())])
        yield from map(Method, part.sentences())
