"""How the variables relate to the components."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.document.part import Part
from eixo.model.fit import Fit


@dataclass(frozen=True)
class VariablesAnalysis(Analysis):
    """It is always given."""

    def part(self, fit: Fit, seed: int) -> Part | None:
        from eixo.analyses.variables.part import VariablesPart

        return VariablesPart(fit)
