"""The chapter on the prediction of a target."""

from collections.abc import Iterator

from eixo.analyses.common.page import Page
from eixo.analyses.cross_validation.figure import predicted_against_observed, validation_curve
from eixo.analyses.cross_validation.prediction_part import PredictionPart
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
    if (part := page.part(PredictionPart)) is None:
        return
    section, *others = part.sections()
    held_out = predicted_against_observed(part.validation, part.held_out, part.count)
    curve = Figure.of(section.title, validation_curve(part.validation))
    guide = _(
        "Each score comes from rows that the model had not seen. Prefer the fewest components that "
        "come within one standard error of the best."
    )
    body = [curve, *blocks_of([section]), Figure.of(_("Predicted against observed"), held_out)]
    yield Chapter("prediction", _("Cross-validation"), guide, [*body, *blocks_of(others)])
    yield Addition(FINDINGS, [Heading(section.title), f"{part.conclusion()} {part.performance()}"])
    method = _(
        "The prediction of {name!q} from the components was assessed by {folds:,}-fold "
        "cross-validation, with the PCA refitted in each fold.",
        name=part.validation.target,
        folds=part.validation.folds,
    )
    yield Method(method)
    if part.validation.categorical:
        yield Method(_("The model was a linear discriminant on the scores."))
    else:
        yield Method(_("The model was a least-squares regression on the scores."))
