"""The permutation test of whether the variables are related."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.analyses.common.seeds import FEWEST_DRAWS
from eixo.document.part import Part
from eixo.model.fit import Fit
from eixo.options import Takes, option


@dataclass(frozen=True)
class PermutationAnalysis(Analysis):
    """The permutation test, which runs only on request."""

    permutations: int | None = option(
        None,
        Takes.WHOLE_NUMBER,
        "Test the structure and each axis, with 999 shuffles or N.",
        "[N]",
        least=FEWEST_DRAWS,
        usual=999,
    )

    def part(self, fit: Fit, seed: int) -> Part | None:
        if self.permutations is None:
            return None
        from eixo.analyses.permutation.formulas import permutation_test
        from eixo.analyses.permutation.part import PermutationPart

        return PermutationPart(permutation_test(fit, self.permutations, seed))
