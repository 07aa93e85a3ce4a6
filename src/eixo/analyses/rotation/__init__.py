"""Components turned towards a simple structure, in which each variable loads on few."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.analyses.rotation.formulas import METHODS, rotate
from eixo.document.part import Part
from eixo.model.fit import Fit
from eixo.options import Takes, option


@dataclass(frozen=True)
class RotationAnalysis(Analysis):
    """It is given on request."""

    topic = "Outliers and rotation"
    precedence = 1

    rotate: str | None = option(None, Takes.CHOICE, "Rotate the components.", choices=METHODS)
    normalize: bool | None = option(
        None,
        Takes.SWITCH,
        "Kaiser's normalisation in the rotation. It is on by default.",
        needs="rotate",
    )

    def part(self, fit: Fit, seed: int) -> Part | None:
        if self.rotate is None:
            return None
        from eixo.analyses.rotation.part import RotationPart

        return RotationPart(rotate(fit, self.rotate, None, self.normalize is not False, seed))
