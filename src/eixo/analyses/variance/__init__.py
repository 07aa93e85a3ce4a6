"""The eigenvalues, and the variance that they explain."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.document.part import Part
from eixo.model.fit import Fit


@dataclass(frozen=True)
class VarianceAnalysis(Analysis):
    """The table of eigenvalues and the scree plot, which every fit gets."""

    def part(self, fit: Fit, seed: int) -> Part | None:
        from eixo.analyses.variance.part import VariancePart

        return VariancePart(fit)
