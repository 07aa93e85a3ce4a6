"""How many components to keep: the rules, and the recommendation."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.document.part import Part
from eixo.model.fit import Fit
from eixo.options import Takes, option


@dataclass(frozen=True)
class RetentionAnalysis(Analysis):
    """The recommendation is always given, and the other rules on request."""

    retention: bool = option(False, Takes.FLAG, "Compare the retention rules.")

    def part(self, fit: Fit, seed: int) -> Part | None:
        from eixo.analyses.retention.part import AllRules, Recommended
        from eixo.analyses.retention.rules import Retention

        if self.retention:
            return AllRules(Retention(fit.in_memory_if_room(), seed=seed))
        return Recommended(Retention(fit, seed=seed))

    @classmethod
    def saved(cls, fit: Fit) -> dict[str, object]:
        from eixo.analyses.retention.recommendation import recommend
        from eixo.analyses.retention.working_count import working_count

        return {"chosen_count": working_count(fit), "recommended": recommend(fit).count}
