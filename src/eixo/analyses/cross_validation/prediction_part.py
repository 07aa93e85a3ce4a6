"""The model that predicts a target, beside the cross-validation that chose its count."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from eixo.analyses.cross_validation.part import CrossValidationPart
from eixo.analyses.cross_validation.predictor import KEY, equation, predictor
from eixo.analyses.cross_validation.validate import CrossValidation
from eixo.analyses.retention.working_count import working_count
from eixo.analyses.variables.part import strongest
from eixo.arrays import AnyArray
from eixo.document.part import Drawing
from eixo.document.sections import Grid, Section
from eixo.document.sheet import Sheet, labelled
from eixo.messages import Option, _, counted_note, note, number
from eixo.model.fit import Fit


@dataclass(frozen=True)
class PredictionPart(CrossValidationPart):
    fit: Fit  # the fit with the chosen count and the prediction model

    @classmethod
    def of(cls, fit: Fit, validation: CrossValidation) -> "PredictionPart":
        fit = _with_count(fit, validation)
        # If the target is one of the variables, it has shaped the components, so no model is built.
        if len(validation.task.columns) == len(fit.variables):
            fit = fit.with_derived(KEY, predictor(fit, validation.task, working_count(fit)))
        return cls(validation, fit)

    def applied_to(self, fit: Fit) -> Fit:
        return self.fit

    @property
    def count(self) -> int:
        return working_count(self.fit)

    @cached_property
    def held_out(self) -> AnyArray:
        return self.validation.predictions(self.count)

    def performance(self) -> str:
        """Say how well the count in use predicts rows that the model had not seen."""
        found = self.validation
        score, baseline = found.scores[min(self.count, len(found.scores) - 1)], found.scores[0]
        if found.categorical:
            return _(
                "The model classes {score:.1%} of the held-out rows right; always guessing the "
                "largest class gives {baseline:.1%}.",
                score=score,
                baseline=baseline,
            )
        return _(
            "The model's typical error on held-out rows (RMSE) is {score:#.3g}; always guessing "
            "the mean gives {baseline:#.3g}.",
            score=score,
            baseline=baseline,
        )

    def sections(self) -> Iterator[Section]:
        [section] = super().sections()
        yield replace(section, body=[*section.body, self.performance()])
        if KEY not in self.fit.derived or self.validation.categorical:
            return
        intercepts, slopes = equation(self.fit)
        per_std = slopes[:, 0] * self.fit.standardisation.std
        shown = strongest(per_std[:, None], each=12).tolist()
        lines = [
            (str(self.fit.variables[j]), number(slopes[j, 0], ".5g"), number(per_std[j], ".4g"))
            for j in shown
        ]
        header = (_("Variable"), _("For one unit"), _("For one std. dev."))
        grid = Grid(header, [(_("(intercept)"), number(intercepts[0], ".5g"), ""), *lines])
        cut = [_("This is part of the table. The exports have all of it.")]
        yield Section(_("Coefficients"), [grid, *cut[: len(shown) < len(per_std)]])

    def facts(self) -> dict[str, object]:
        if KEY not in self.fit.derived:
            return super().facts()
        (intercepts, slopes), facts = equation(self.fit), self.fit.derived[KEY].facts
        one: int | slice = slice(None) if facts["classes"] else 0
        model = {**facts, "intercept": intercepts[one], "coefficients": slopes[:, one]}
        return {**super().facts(), "prediction": model}

    def sheets(self) -> Iterator[Sheet]:
        yield from super().sheets()
        task, data = self.validation.task, self.fit.rows.whole(_("cross-validation"))
        both = [task.target.as_given(values) for values in (task.target.values, self.held_out)]
        yield labelled(
            "held_out_predictions", data.labels, ["observed", "predicted"], both, task.rows
        )
        if KEY in self.fit.derived:
            intercepts, slopes = equation(self.fit)
            names = ["(intercept)", *map(str, self.fit.variables)]
            headings = ["variable", *(task.target.classes or ["coefficient"])]
            yield Sheet("coefficients", headings, [names, *np.vstack([intercepts, slopes]).T])

    def figures(self) -> Iterator[tuple[str, Drawing]]:
        from eixo.analyses.cross_validation.figure import predicted_against_observed

        yield from super().figures()
        yield (
            "predictions",
            lambda: predicted_against_observed(self.validation, self.held_out, self.count),
        )


def _with_count(fit: Fit, validation: CrossValidation) -> Fit:
    """Set the count to the one that cross-validation found, unless the user chose a count."""
    count, target = validation.one_standard_error, validation.target
    if fit.decomposition.chosen_count is not None and fit.decomposition.chosen_count < count:
        too_few = note(
            "Predicting {name!q} takes {count:,} components, more than the {kept:,} that "
            "{option} keeps.",
            name=target,
            count=count,
            kept=fit.decomposition.chosen_count,
            option=Option("n_components"),
        )
        return fit.noting(too_few.as_warning())
    if fit.decomposition.chosen_count is not None or not 0 < count <= fit.n_components:
        return fit
    said = counted_note(
        "{count:,} component is used for outliers, rotation, the report and a saved model: "
        "the fewest that predict {name!q} about as well as any. {option} chooses another "
        "count.",
        "{count:,} components are used for outliers, rotation, the report and a saved model: "
        "the fewest that predict {name!q} about as well as any. {option} chooses another "
        "count.",
        count,
        name=target,
        option=Option("n_components"),
    )
    why = note(
        "That is the fewest whose prediction of {name!q} came within one standard error of "
        "the best.",
        name=target,
    )
    return fit.with_decomposition(chosen_count=count, chosen_by=why).noting(said)
