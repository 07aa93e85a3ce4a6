"""Scores, and the other tables with a line for each row."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from eixo.analyses.scores import formulas as rows
from eixo.document.part import Drawing, Part, RowSheet
from eixo.document.sheet import Sheet, by_row
from eixo.messages import _
from eixo.model.fit import Fit
from eixo.model.projection import scores


@dataclass(frozen=True)
class ScoresPart(Part):
    fit: Fit
    color: Any = None

    def row_sheets(self) -> dict[str, RowSheet]:
        return {"scores": scores_of_any_rows(self.fit)} if self.fit.rows.exist else {}

    def sheets(self) -> Iterator[Sheet]:
        if (data := self.fit.data) is not None:
            yield by_row("row_contributions", data, rows.contributions(self.fit), data.active)
            yield by_row("row_cos2", data, rows.cos2(self.fit), data.active)

    def figures(self) -> Iterator[tuple[str, Drawing]]:
        from eixo.analyses.scores.figures.biplot import biplot, biplots, circle
        from eixo.analyses.scores.figures.cloud import RowOptions
        from eixo.analyses.scores.figures.components import has_plane
        from eixo.analyses.scores.figures.scores import scores, scores_3d

        fit, options = self.fit, RowOptions(self.color)
        has_rows, plane = fit.rows.exist, has_plane(fit)
        if has_rows or self.color is not None:
            yield "scores", partial(scores, fit, None, options)
        if has_rows and plane:
            yield "biplot_distance", partial(biplot, fit, None, 1, options)
            yield "biplot_correlation", partial(biplot, fit, None, 2, options)
            yield "biplots", partial(biplots, fit, None, options)
        if has_rows and fit.n_components >= 3:
            yield "scores_3d", partial(scores_3d, fit, None, options)
        if plane:
            yield "circle", partial(circle, fit)


def scores_of_any_rows(fit: Fit) -> RowSheet:
    """The sheet of scores, with a column `estimated` if any row of the whole table has a gap."""
    return partial(_scores_sheet, fit.rows.have_gaps)


def _scores_sheet(marked: bool, fit: Fit) -> Sheet:
    data = fit.require_data(_("scores"))
    sheet = by_row("scores", data, scores(fit), data.active)
    estimated = rows.estimated(fit)[data.active]
    return sheet.beside("estimated", estimated) if marked or estimated.any() else sheet
