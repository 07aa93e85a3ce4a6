"""The chapter on the prediction of a target."""

from collections.abc import Iterator

from eixo.analyses.common.page import Page
from eixo.analyses.cross_validation.figure import validation_curve
from eixo.analyses.cross_validation.part import CrossValidationPart
from eixo.document.blocks import (
    FINDINGS,
    Addition,
    Chapter,
    Figure,
    Heading,
    Method,
    PageItem,
    blocks_of,
)
from eixo.messages import _


def items(page: Page) -> Iterator[PageItem]:
    if (part := page.part(CrossValidationPart)) is None:
        return
    [section] = part.sections()
    curve = Figure.of(section.title, validation_curve(part.validation))
    guide = _(
        "Each score comes from rows that the model had not seen. Prefer the fewest components that "
        "come within one standard error of the best."
    )
    yield Chapter("prediction", _("Cross-validation"), guide, [curve, *blocks_of([section])])
    yield Addition(FINDINGS, [Heading(section.title), part.conclusion()])
    method = _(
        "The prediction of {name!q} from the components was assessed by {folds:,}-fold "
        "cross-validation, with the PCA refitted in each fold.",
        name=part.validation.target,
        folds=part.validation.folds,
    )
    yield Method(method)
