"""Whether groups of rows differ: PERMANOVA, the test of equal dispersion, and the pairs."""

from dataclasses import dataclass, replace
from typing import Any

from eixo.analyses.common.analysis import Analysis
from eixo.analyses.common.seeds import FEWEST_DRAWS
from eixo.document.part import Part
from eixo.model.fit import Fit
from eixo.model.settings import Settings
from eixo.options import Takes, option
from eixo.tables.table import Table


@dataclass(frozen=True)
class ComparisonAnalysis(Analysis):
    """It is given for a column of groups, which is then kept out of the fit."""

    topic = "Groups"

    compare: Any = option(
        None,
        Takes.TEXT,
        "Test whether the groups in this column differ (PERMANOVA). It is not analysed.",
        "COLUMN",
    )
    blocks: Any = option(
        None,
        Takes.TEXT,
        "For --compare, permute the rows only within the blocks in this column.",
        "COLUMN",
        needs="compare",
    )
    compare_draws: int | None = option(
        None,
        Takes.WHOLE_NUMBER,
        "The permutations for --compare. The default is 999.",
        "N",
        least=FEWEST_DRAWS,
        needs="compare",
    )

    def before_fit(self, settings: Settings, table: Table) -> Settings:
        for name, given in (("compare", self.compare), ("blocks", self.blocks)):
            if isinstance(given, str):
                [column] = table.locate([given], name)
                settings = replace(settings, exclude=(*settings.exclude, table.names[column]))
        return settings

    def part(self, fit: Fit, seed: int) -> Part | None:
        if self.compare is None:
            return None
        from eixo.analyses.comparison.formulas import DRAWS, compare_groups
        from eixo.analyses.comparison.part import ComparisonPart

        draws = self.compare_draws or DRAWS
        return ComparisonPart(
            compare_groups(fit, self.compare, draws, self.blocks, seed, option="compare")
        )
