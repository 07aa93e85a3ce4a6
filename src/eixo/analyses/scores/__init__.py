"""Where the rows lie on the components."""

from dataclasses import dataclass
from typing import Any

from eixo.analyses.common.analysis import Analysis
from eixo.document.part import Part
from eixo.model.fit import Fit
from eixo.model.settings import Settings
from eixo.options import Takes, option
from eixo.tables.table import Table


@dataclass(frozen=True)
class ScoresAnalysis(Analysis):
    """It is given wherever the fit has rows."""

    topic = "What to write"

    color: Any = option(None, Takes.TEXT, "Colour the rows of the figures by a column.", "COLUMN")

    def before_fit(self, settings: Settings, table: Table) -> Settings:
        if isinstance(self.color, str):
            table.locate([self.color], "color")
        return settings

    def part(self, fit: Fit, seed: int) -> Part | None:
        from eixo.analyses.scores.part import ScoresPart

        return ScoresPart(fit, self.color)
