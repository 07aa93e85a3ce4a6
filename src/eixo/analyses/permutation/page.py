"""The permutation test, which ends the chapter on the variance."""

from collections.abc import Iterator

from eixo.analyses.common.page import Page
from eixo.analyses.permutation.part import PermutationPart
from eixo.document.blocks import Addition, PageItem, blocks_of


def items(page: Page) -> Iterator[PageItem]:
    if (part := page.part(PermutationPart)) is not None:
        yield Addition("variance", blocks_of(part))
