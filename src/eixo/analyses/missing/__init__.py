"""Where the table has missing cells, and what imputation put into them."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.document.part import Part
from eixo.model.fit import Fit


@dataclass(frozen=True)
class MissingCellsAnalysis(Analysis):
    """The map of missing cells and the imputed values, for a table that has any."""

    def part(self, fit: Fit, seed: int) -> Part | None:
        from eixo.analyses.missing.part import MissingCellsPart

        return MissingCellsPart(fit)
