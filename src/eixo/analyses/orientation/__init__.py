"""Which way each component points, and what it is called."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from eixo.analyses.common.analysis import Analysis
from eixo.analyses.orientation.formulas import is_rotated
from eixo.document.part import Part
from eixo.messages import InputError, Option, _
from eixo.model.fit import Fit
from eixo.options import Takes, option


@dataclass(frozen=True)
class OrientationAnalysis(Analysis):
    """It comes before every other analysis, as they all show its signs."""

    topic = "An index, a typology and a test"
    precedence = 3

    orient: Mapping[str, str] | None = option(
        None,
        Takes.PAIRS,
        "Make a component rise with a column, as in PC1=income, or fall with it, as in PC2=-age.",
        "PC=NAME",
    )
    names: Mapping[str, str] | None = option(
        None, Takes.PAIRS, "Give a component a name, as in PC1=wealth.", "PC=NAME"
    )

    def check_among(self, options: Mapping[str, Any]) -> None:
        rotated = [key for key in {**(self.orient or {}), **(self.names or {})} if is_rotated(key)]
        if rotated and options.get("rotate") is None:
            raise InputError(
                _(
                    "{name} is a rotated component. Give {option} too.",
                    name=rotated[0],
                    option=Option("rotate"),
                )
            )

    def part(self, fit: Fit, seed: int) -> Part | None:
        if not (self.orient or self.names or fit.decomposition.names):
            return None
        from eixo.analyses.orientation.part import OrientationPart

        return OrientationPart.of(fit, self.orient or {}, self.names or {})
