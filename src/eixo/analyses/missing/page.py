"""The map of missing cells, which ends the chapter on the data."""

from collections.abc import Iterator

from eixo.analyses.common.page import Page
from eixo.analyses.missing.figure import has_gaps, missing_map
from eixo.document.blocks import Addition, Figure, PageItem
from eixo.messages import _


def items(page: Page) -> Iterator[PageItem]:
    if has_gaps(page.fit) and not page.is_sample:
        yield Addition("data", [Figure.of(_("Missing cells"), missing_map(page.fit))])
