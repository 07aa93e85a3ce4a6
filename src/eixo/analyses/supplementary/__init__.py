"""Columns and rows that are placed on the components without shaping them."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.document.part import Part
from eixo.model.fit import Fit


@dataclass(frozen=True)
class SupplementaryAnalysis(Analysis):
    """It is given where the fit has any."""

    def part(self, fit: Fit, seed: int) -> Part | None:
        from eixo.analyses.supplementary.part import SupplementaryPart

        return SupplementaryPart(fit)
