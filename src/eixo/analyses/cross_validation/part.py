"""How well each number of components predicts the target."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eixo.analyses.cross_validation.validate import CrossValidation
from eixo.arrays import FloatArray
from eixo.document.part import Drawing, Part
from eixo.document.sections import MOST_COMPONENTS_SHOWN, Bullets, Grid, Section, bullets
from eixo.document.sheet import Sheet
from eixo.messages import _, ngettext, number


@dataclass(frozen=True)
class CrossValidationPart(Part):
    validation: CrossValidation

    def sections(self) -> Iterator[Section]:
        found = self.validation
        marks = {found.one_standard_error: _("within one standard error"), found.best: _("best")}
        shown = sorted({*range(min(len(found.scores), MOST_COMPONENTS_SHOWN + 1)), *marks})
        rows = [
            (
                str(count),
                number(found.scores[count], "#.4g"),
                number(found.standard_errors[count], "#.2g"),
                marks.get(count, ""),
            )
            for count in shown
        ]
        grid = Grid((_("Components"), found.metric_title, _("Std. error"), ""), rows, (3,))
        body: list[str | Grid | Bullets] = [
            self._method(),
            grid,
            self.conclusion(),
            *bullets(found.notes),
        ]
        yield Section(_("Predicting {name!q}", name=found.target), body)

    def facts(self) -> dict[str, object]:
        found = self.validation
        return {
            "cross_validation": {
                "target": str(found.target),
                "folds": found.folds,
                "n_rows": found.n_rows,
                "metric": found.metric,
                "scores": found.scores,
                "standard_errors": found.standard_errors,
                "best": found.best,
                "one_standard_error": found.one_standard_error,
                "notes": list(map(str, found.notes)),
            }
        }

    def sheets(self) -> Iterator[Sheet]:
        counts = np.arange(len(self.validation.scores))
        yield Sheet.of("cross_validation", {"components": counts, **self.columns()})

    def figures(self) -> Iterator[tuple[str, Drawing]]:
        from eixo.analyses.cross_validation.figure import validation_curve

        yield "cross_validation", lambda: validation_curve(self.validation)

    def columns(self) -> dict[str, FloatArray]:
        found = self.validation
        return {found.metric: found.scores, "standard_error": found.standard_errors}

    def _method(self) -> str:
        found = self.validation
        usual = _("Linear discriminant") if found.categorical else _("Linear regression")
        return _(
            "{model} on 0 to {most:,} components, over {folds:,} folds of {n:,} rows. The "
            "components are made afresh in each fold.",
            model=found.model or usual,
            most=len(found.scores) - 1,
            folds=found.folds,
            n=found.n_rows,
        )

    def conclusion(self) -> str:
        best, fewest = self.validation.best, self.validation.one_standard_error
        if fewest == 0:
            return _(
                "No number of components up to {most:,} predicts clearly better than none.",
                most=len(self.validation.scores) - 1,
            )
        if fewest == best:
            return ngettext(
                "{count:,} component predicts best.", "{count:,} components predict best.", best
            )
        return ngettext(
            "{best:,} components predict best, and {count:,} comes within one standard error.",
            "{best:,} components predict best, and {count:,} come within one standard error.",
            fewest,
            best=best,
        )
