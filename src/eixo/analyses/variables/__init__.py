"""How the variables relate to the components."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.document.part import Part
from eixo.model.fit import Fit


@dataclass(frozen=True)
class VariablesAnalysis(Analysis):
    """The loadings and the other tables of the variables, which every fit gets."""

    def part(self, fit: Fit, seed: int) -> Part | None:
        from eixo.analyses.variables.part import VariablesPart

        return VariablesPart(fit)
