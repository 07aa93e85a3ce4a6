"""An index from 0 to 1 made of the first components, and its groups of equal weight."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.analyses.common.seeds import FEWEST_DRAWS
from eixo.arrays import AnyArray, FloatArray
from eixo.document.part import Part
from eixo.model.derived import DerivedModel
from eixo.model.fit import Fit
from eixo.options import Takes, option


@dataclass(frozen=True)
class CompositeAnalysis(Analysis):
    """It is given for a column that says which end of the index is high."""

    topic = "An index, a typology and a test"
    key = "index"

    index: str | None = option(
        None, Takes.TEXT, "Make an index from 0 to 1 that rises with this column.", "NAME"
    )
    index_groups: int | None = option(
        None,
        Takes.WHOLE_NUMBER,
        "Cut the index into N groups of equal weight. The default is 5.",
        "N",
        least=2,
        needs="index",
    )
    index_components: int | None = option(
        None,
        Takes.WHOLE_NUMBER,
        "Make the index of N components, weighted by their variance. The default is 1.",
        "N",
        least=1,
        needs="index",
    )
    index_ranks: int | None = option(
        None,
        Takes.WHOLE_NUMBER,
        "Give an interval for each row's rank, from 1,000 resamples or N.",
        "[N]",
        least=FEWEST_DRAWS,
        usual=1000,
        needs="index",
    )

    def part(self, fit: Fit, seed: int) -> Part | None:
        if self.index is None:
            return None
        from eixo.analyses.composite.formulas import GROUPS, composite
        from eixo.analyses.composite.part import CompositePart
        from eixo.analyses.composite.ranks import rank_intervals

        found = composite(fit, self.index, self.index_groups or GROUPS, self.index_components or 1)
        ranks = self.index_ranks and rank_intervals(found, self.index_ranks, seed=seed)
        return CompositePart(found, ranks or None)

    @classmethod
    def columns(cls, model: DerivedModel, coordinates: FloatArray) -> dict[str, AnyArray]:
        from eixo.analyses.composite.formulas import placed

        return placed(model, coordinates)
