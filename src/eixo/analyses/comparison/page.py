"""The chapter on whether the groups differ."""

from collections.abc import Iterator

from eixo.analyses.common.page import Page
from eixo.analyses.comparison import ComparisonAnalysis
from eixo.document.blocks import (
    FINDINGS,
    Addition,
    Aside,
    Block,
    Chapter,
    Figure,
    Heading,
    Method,
    PageItem,
    Table,
    blocks_of,
)
from eixo.messages import _

MOST_LINES = 120


def items(page: Page) -> Iterator[PageItem]:
    """Yield the finding, the chapter and the sentences of the methods, if groups were compared."""
    if page.options(ComparisonAnalysis).compare is None:
        return
    # These import SciPy and pandas, which a page without a comparison may not need.
    from eixo.analyses.comparison.figures import distances, group_scores
    from eixo.analyses.comparison.part import ComparisonPart

    part = page.part(ComparisonPart)
    assert part is not None
    found, groups, title = part.comparison, part.comparison.groups, _("Do the groups differ?")
    verdict = " ".join(part.verdicts())
    body: list[Block] = [
        verdict,
        Table(_("Tests of the groups of {name!q}", name=groups.name), part.tests_grid()),
        *(Aside(str(note)) for note in found.notes),
        Figure.of(_("The compared groups on the first components"), group_scores(found)),
        Figure.of(_("Dispersion of each group"), distances(found)),
        *blocks_of(part.details(MOST_LINES)),
    ]
    guide = _(
        "PERMANOVA asks whether the centroids of the groups are further apart than random groups "
        "would be. It uses all the variables, so it can find what the first components do not "
        "show. The second test asks whether some groups are more dispersed than others."
    )
    yield Addition(FINDINGS, [Heading(title), verdict])
    yield Chapter("comparison", title, guide, body)
    yield Method(
        _(
            "The groups of {name!q} were compared by PERMANOVA (Anderson, 2001) on the Euclidean "
            "distances of the table as analysed, with {draws:,} permutations, allowing for unequal "
            "dispersions (Anderson et al., 2017). Their dispersions were compared by the distances "
            "from their centroids (Anderson, 2006).",
            name=groups.name,
            draws=found.draws,
        )
    )
    if groups.block_name is not None:
        yield Method(_("Rows were permuted within the blocks of {name!q}.", name=groups.block_name))
    if groups.design.in_time:
        yield Method(_("Consecutive rows of a group were permuted together."))
    if found.has_pairs and len(groups.levels) > 2:
        yield Method(_("The p-values of the pairs of groups were corrected by Holm's method."))
