"""The chapter on the variance explained."""

from collections.abc import Iterator

from eixo.analyses.bootstrap.page import whole_bootstrap
from eixo.analyses.common.page import Page
from eixo.analyses.retention.rules import Retention
from eixo.analyses.variance.part import VariancePart
from eixo.analyses.variance.scree import scree
from eixo.document.blocks import Chapter, Figure, PageItem, blocks_of
from eixo.messages import _


def items(page: Page) -> Iterator[PageItem]:
    figure = scree(page.fit, Retention(page.source, seed=page.seed), whole_bootstrap(page))
    guide = _(
        "An eigenvalue is the variance along a component. Keep those that stand above what chance "
        "would give, before the curve flattens. The rules often disagree, so look for their middle."
    )
    body = [Figure.of(_("Scree plot"), figure), *blocks_of(VariancePart(page.fit))]
    yield Chapter("variance", _("Variance explained"), guide, body)
