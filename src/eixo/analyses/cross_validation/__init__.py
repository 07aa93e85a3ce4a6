"""How well each number of components predicts a target, on rows that the fit has not seen."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from eixo.analyses.common.analysis import Analysis
from eixo.document.part import Part
from eixo.model.fit import Fit
from eixo.model.settings import Settings
from eixo.options import Takes, option
from eixo.tables.table import Table

FURTHER_TRIED = 20


@dataclass(frozen=True)
class CrossValidationAnalysis(Analysis):
    """It is given for a target, which is then kept out of the fit."""

    precedence = 2

    target: Any = option(
        None,
        Takes.TEXT,
        "Find the count that best predicts this column, which is not analysed.",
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
        if not isinstance(self.target, str):
            return settings
        [column] = table.locate([self.target], "target")
        return replace(settings, exclude=(*settings.exclude, table.names[column]))

    def part(self, fit: Fit, seed: int) -> Part | None:
        if self.target is None:
            return None
        from eixo.analyses.cross_validation.part import CrossValidationPart
        from eixo.analyses.cross_validation.validate import FOLDS, cross_validate

        validate = partial(cross_validate, fit, self.target, self.folds or FOLDS, seed=seed)
        found = validate()
        if found.one_standard_error == 0 and fit.decomposition.chosen_count is not None:
            # A count that the user chose must not hide that a larger one predicts.
            found = validate(fit.n_components + FURTHER_TRIED)
        return CrossValidationPart(found)
