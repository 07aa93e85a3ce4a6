"""Whether the variables share enough for a PCA."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.document.part import Part
from eixo.model.fit import Fit
from eixo.options import Takes, option


@dataclass(frozen=True)
class AdequacyAnalysis(Analysis):
    """The report has KMO and Bartlett's test if they are quick, and the summary on request."""

    adequacy: bool = option(False, Takes.FLAG, "Show KMO and Bartlett's test.")

    def part(self, fit: Fit, seed: int) -> Part | None:
        if not self.adequacy:
            return None
        from eixo.analyses.adequacy.formulas import adequacy
        from eixo.analyses.adequacy.part import AdequacyPart

        return AdequacyPart(fit, adequacy(fit))
