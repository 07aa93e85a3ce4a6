"""What the components mean, for the findings."""

from collections.abc import Iterator

from eixo.analyses.common.page import MOST_DESCRIBED, Page
from eixo.analyses.description.sentences import sentences
from eixo.analyses.scores.colours import with_groups
from eixo.document.blocks import FINDINGS, Addition, Aside, Block, Heading, Meanings, PageItem
from eixo.messages import _


def items(page: Page) -> Iterator[PageItem]:
    count = min(page.count, MOST_DESCRIBED)
    said = sentences(page.leading if page.is_sample else with_groups(page))[:count]
    body: list[Block] = [
        Heading(_("What the components mean")),
        Meanings([(str(lead), " ".join(map(str, rest))) for lead, *rest in said]),
        Aside(_("In brackets are the variables' correlations with the component.")),
    ]
    if count < page.count:
        first = _(
            "These are the first {shown} of {kept:,} components.", shown=count, kept=page.count
        )
        body.append(Aside(first))
    yield Addition(FINDINGS, body)
