"""Scores, and the other tables with a line for each row."""

from collections.abc import Iterator
from dataclasses import dataclass

from eixo.messages import _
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
        yield scores_sheet(fit)
        yield by_row("row_contributions", data, rows.contributions(fit), data.active)
        yield by_row("row_cos2", data, rows.cos2(fit), data.active)


def scores_sheet(fit: Fit, marked: bool = False) -> Sheet:
    """With a column `estimated` if any row is, or if `marked` says that one is elsewhere."""
    data = fit.require_data(_("scores"))
    sheet = by_row("scores", data, scores(fit), data.active)
    estimated = rows.estimated(fit)[data.active]
    return sheet.beside("estimated", estimated) if marked or estimated.any() else sheet
