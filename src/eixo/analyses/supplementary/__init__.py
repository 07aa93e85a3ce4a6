"""Columns and rows that are placed on the components without shaping them."""

from dataclasses import dataclass
from typing import Any

from eixo.analyses.common.analysis import Analysis
from eixo.document.part import Part
from eixo.model.fit import Fit
from eixo.options import Takes, option


@dataclass(frozen=True)
class SupplementaryAnalysis(Analysis):
    """The analysis that runs whenever the fit has supplementary columns or rows."""

    topic = "Groups"

    plane: Any = option(
        None,
        Takes.TEXT,
        "Test each supplementary column on the plane of two components, such as 1,2.",
        "I,J",
    )

    def part(self, fit: Fit, seed: int) -> Part | None:
        from eixo.analyses.supplementary.part import SupplementaryPart

        if self.plane is None:
            return SupplementaryPart(fit)
        from eixo.analyses.supplementary.plane import fit_to_plane, require_supplements

        require_supplements(fit)
        typed = self.plane if isinstance(self.plane, list | tuple) else str(self.plane).split(",")
        return SupplementaryPart(fit, fit_to_plane(fit, typed, seed=seed))
