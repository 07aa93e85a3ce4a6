"""How the variables relate to one another, before any component."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.document.part import Part
from eixo.model.fit import Fit


@dataclass(frozen=True)
class CorrelationsAnalysis(Analysis):
    """The correlations, which are in the report and the figures but not in the summary."""

    def part(self, fit: Fit, seed: int) -> Part | None:
        from eixo.analyses.correlations.part import CorrelationsPart

        return CorrelationsPart(fit)
