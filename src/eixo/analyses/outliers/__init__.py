"""Rows that lie far along the components, or far from them."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.analyses.outliers.distances import LEVEL, bulk_laws, usual_counts
from eixo.document.part import Part
from eixo.model.fit import Fit
from eixo.model.residual_spectrum import whole_spectrum
from eixo.options import Takes, option


@dataclass(frozen=True)
class OutliersAnalysis(Analysis):
    """The rows' distances are always exported, and the summary lists outliers on request."""

    topic = "Outliers and rotation"

    outliers: bool = option(False, Takes.FLAG, "Flag rows by Hotelling's T² and by Q.")
    level: float | None = option(
        None, Takes.LEVEL, "Of the limits of T² and Q. The default is 0.99.", "LEVEL"
    )

    def part(self, fit: Fit, seed: int) -> Part | None:
        from eixo.analyses.outliers.part import UsualOutliers

        return UsualOutliers(fit, self.level or (LEVEL if self.outliers else None))

    @classmethod
    def saved(cls, fit: Fit) -> dict[str, object]:
        residual_spectrum = None if (spectrum := whole_spectrum(fit)) is fit.spectrum else spectrum
        return {"outline": residual_spectrum, "bulk": bulk_laws(fit, usual_counts(fit))}
