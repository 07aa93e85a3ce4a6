"""Where the table has gaps, and what was put into them."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.document.part import Part
from eixo.model.fit import Fit


@dataclass(frozen=True)
class MissingCellsAnalysis(Analysis):
    """It is given where the table has any."""

    def part(self, fit: Fit, seed: int) -> Part | None:
        from eixo.analyses.missing.part import MissingCellsPart

        return MissingCellsPart(fit)
