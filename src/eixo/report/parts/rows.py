"""Scores, and the other tables with a line for each row."""

from collections.abc import Iterator
from dataclasses import dataclass

from eixo.model.fit import Fit
from eixo.model.projection import scores
from eixo.report.part import Part
from eixo.report.sheet import Sheet, by_row
from eixo.stats import rows


@dataclass(frozen=True)
class Rows(Part):
    fit: Fit

    def sheets(self) -> Iterator[Sheet]:
        fit, data = self.fit, self.fit.data
        if data is None:
            return
        sheet = by_row("scores", data, scores(fit), data.active)
        estimated = rows.estimated(fit)[data.active]
        yield sheet.beside("estimated", estimated) if estimated.any() else sheet
        yield by_row("row_contributions", data, rows.contributions(fit), data.active)
        yield by_row("row_cos2", data, rows.cos2(fit), data.active)
