"""The bootstrap: how much a fit would change with another sample of rows."""

from dataclasses import dataclass

from eixo.analyses.common.analysis import Analysis
from eixo.analyses.common.seeds import FEWEST_DRAWS
from eixo.document.part import Part
from eixo.model.fit import Fit
from eixo.options import Takes, option


@dataclass(frozen=True)
class BootstrapAnalysis(Analysis):
    """The report has intervals whenever they are quick, and the summary has them on request."""

    bootstrap: int | None = option(
        None,
        Takes.WHOLE_NUMBER,
        "Give intervals, from 1,000 resamples or N.",
        "[N]",
        least=FEWEST_DRAWS,
        usual=1000,
    )

    def part(self, fit: Fit, seed: int) -> Part | None:
        if self.bootstrap is None:
            return None
        from eixo.analyses.bootstrap.intervals import bootstrap
        from eixo.analyses.bootstrap.part import BootstrapPart

        return BootstrapPart(fit, bootstrap(fit, self.bootstrap, seed=seed))
