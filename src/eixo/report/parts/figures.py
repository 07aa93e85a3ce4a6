"""The figures that every analysis has."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from eixo.model.fit import Fit
from eixo.report.part import Drawing, Part


@dataclass(frozen=True)
class Figures(Part):
    fit: Fit
    color: Any = None

    def figures(self) -> Iterator[tuple[str, Drawing]]:
        from eixo.figures import drawn as figures
        from eixo.figures.components import has_plane
        from eixo.figures.missing import has_gaps
        from eixo.figures.pairs import can_pair
        from eixo.figures.planes import RowOptions

        fit, rows = self.fit, RowOptions(self.color)
        has_rows, plane = fit.has_rows, has_plane(fit)
        if has_rows or self.color is not None:
            yield "scores", partial(figures.scores, fit, rows=rows)
        if has_rows and plane:
            yield "biplot_distance", partial(figures.biplot, fit, scaling=1, rows=rows)
            yield "biplot_correlation", partial(figures.biplot, fit, scaling=2, rows=rows)
            yield "biplots", partial(figures.biplots, fit, rows=rows)
        if has_rows and fit.n_components >= 3:
            yield "scores_3d", partial(figures.scores_3d, fit, rows=rows)
        if plane:
            yield "circle", partial(figures.circle, fit)
        yield "scree", partial(figures.scree, fit)
        yield "loadings", partial(figures.loadings, fit)
        yield "loadings_heatmap", partial(figures.loadings, fit, kind="heatmap")
        yield "contributions", partial(figures.contributions, fit)
        if has_gaps(fit):
            yield "missing", partial(figures.missing, fit)
        if len(fit.variables) > 1 and can_pair(fit):
            yield "pairs", partial(figures.pairs, fit)
        elif len(fit.variables) > 1 and (has_rows or fit.dispersion is not None):
            yield "variable_correlations", partial(figures.correlations, fit)
