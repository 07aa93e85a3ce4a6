"""What was read, and what was decided on the way to the fit."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.document.part import Part
from eixo.model.fit import Fit


@dataclass(frozen=True)
class OverviewAnalysis(Analysis):
    """The overview, which opens every summary and report."""

    def part(self, fit: Fit, seed: int) -> Part | None:
        from eixo.analyses.overview.part import OverviewPart

        return OverviewPart(fit)
