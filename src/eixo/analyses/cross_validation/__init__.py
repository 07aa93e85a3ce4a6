"""How well each number of components predicts a target, on rows that the fit has not seen."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from eixo.analyses.common.analysis import Analysis
from eixo.arrays import AnyArray, FloatArray
from eixo.document.part import Part
from eixo.model.derived import DerivedModel
from eixo.model.fit import Fit
from eixo.model.settings import Settings
from eixo.options import Takes, option
from eixo.tables.table import Table

FURTHER_TRIED = 20


@dataclass(frozen=True)
class CrossValidationAnalysis(Analysis):
    """The analysis that runs when the user names a target, which is then kept out of the fit."""

    precedence = 2
    key = "prediction"

    target: Any = option(
        None,
        Takes.TEXT,
        "Predict this column, which is not analysed, with the count that does it best.",
        "NAME",
    )
    folds: int | None = option(
        None,
        Takes.WHOLE_NUMBER,
        "The folds for --target. The default is 10.",
        "N",
        least=2,
        needs="target",
    )

    def before_fit(self, settings: Settings, table: Table) -> Settings:
        if self.target is None:
            return settings
        from eixo.analyses.cross_validation.target import own_columns

        return replace(settings, exclude=(*settings.exclude, *own_columns(table, self.target)))

    def part(self, fit: Fit, seed: int) -> Part | None:
        if self.target is None:
            return None
        from eixo.analyses.cross_validation.prediction_part import PredictionPart
        from eixo.analyses.cross_validation.validate import FOLDS, cross_validate

        # Every summary and report calls this again, so the cross-validation is cached.
        key = "validation", self.folds, seed, fit.n_components
        target, found = fit.rows.remembered.get(key, (None, None))
        if target is not self.target:
            validate = partial(cross_validate, fit, self.target, self.folds or FOLDS, seed=seed)
            found = validate()
            if found.one_standard_error == 0 and fit.decomposition.chosen_count is not None:
                # The user's count predicts nothing, so check whether more components would.
                found = validate(fit.n_components + FURTHER_TRIED)
            fit.rows.remembered[key] = self.target, found
        return PredictionPart.of(fit, found)

    @classmethod
    def columns(cls, model: DerivedModel, coordinates: FloatArray) -> dict[str, AnyArray]:
        from eixo.analyses.cross_validation.predictor import predicted

        return {f"predicted_{model.facts['target']}": predicted(model, coordinates)}
