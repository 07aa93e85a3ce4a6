"""The chapter on the rotated components."""

from collections.abc import Iterator

from eixo.analyses.common.page import Page
from eixo.analyses.rotation.part import RotationPart
from eixo.analyses.scores.figures.biplot import circle
from eixo.analyses.variables.loadings_figure import loadings as loadings_chart
from eixo.document.blocks import (
    Chapter,
    Figure,
    Method,
    PageItem,
    blocks_of,
)
from eixo.messages import _


def items(page: Page) -> Iterator[PageItem]:
    if (part := page.part(RotationPart)) is None:
        return
    body = [*blocks_of(part), Figure.of(_("Rotated loadings"), loadings_chart(part.rotation))]
    if len(part.rotation.names) > 1:
        body.append(Figure.of(_("Correlation circle, rotated"), circle(part.rotation)))
    guide = _(
        "A rotation shares the same variance among new axes, so that each variable weighs mostly "
        "on one. They are easier to name, and are no longer principal components."
    )
    yield Chapter("rotation", _("Rotation"), guide, body)
    how = {"count": part.rotation.fit.n_components, "method": part.rotation.method}
    yield Method(
        _("The first {count} were rotated by {method}, with Kaiser normalisation.", **how)
        if part.rotation.normalized
        else _("The first {count} were rotated by {method}, without normalisation.", **how)
    )
