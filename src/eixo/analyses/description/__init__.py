"""What each component means, in sentences."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.document.part import Part
from eixo.model.fit import Fit
from eixo.options import Takes, option


@dataclass(frozen=True)
class DescriptionAnalysis(Analysis):
    """The report always describes the components, and the summary does so on request."""

    describe: bool = option(False, Takes.FLAG, "Say what each kept component means.")

    def part(self, fit: Fit, seed: int) -> Part | None:
        if not self.describe:
            return None
        from eixo.analyses.description.part import DescriptionPart

        return DescriptionPart(fit.in_memory_if_room())
