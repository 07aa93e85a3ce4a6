"""The score of each number of components, on rows that the fit has not seen."""

from dataclasses import dataclass

from eixo.arrays import FloatArray
from eixo.messages import _
from eixo.stats.cross_validation.validate import CrossValidation


@dataclass(frozen=True, eq=False)
class ValidationCurve:
    scores: FloatArray  # for 0, 1, 2, ... components
    standard_errors: FloatArray
    best: int
    one_standard_error: int
    limit: float  # the worst score within one standard error of the best
    title: str
    caption: tuple[str, ...]


def validation_curve(found: CrossValidation) -> ValidationCurve:
    margin = found.standard_errors[found.best] * (1 if found.lower_is_better else -1)
    caption = _(
        "Predicting {name!q}, over {folds:,} folds. The band is one standard error on each side.",
        name=found.target,
        folds=found.folds,
    )
    return ValidationCurve(
        found.scores,
        found.standard_errors,
        found.best,
        found.one_standard_error,
        float(found.scores[found.best] + margin),
        found.metric_title,
        (caption,),
    )
