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

        from eixo.figures.biplot import biplot, biplots, circle
        from eixo.figures.cloud import RowOptions
        from eixo.figures.components import has_plane
        from eixo.figures.contributions import contributions
        from eixo.figures.correlations import correlation_map, correlations
        from eixo.figures.loadings import loadings
        from eixo.figures.missing import has_gaps, missing_map
        from eixo.figures.pairs import can_pair, pairs
        from eixo.figures.scores import scores, scores_3d
        from eixo.figures.scree import scree
        from eixo.stats.retention.rules import retention

        fit, rows = self.fit, RowOptions(self.color)
        has_rows, plane = fit.has_rows, has_plane(fit)
        if has_rows or self.color is not None:
            yield "scores", partial(scores, fit, None, rows)
        if has_rows and plane:
            yield "biplot_distance", partial(biplot, fit, None, 1, rows)
            yield "biplot_correlation", partial(biplot, fit, None, 2, rows)
            yield "biplots", partial(biplots, fit, None, rows)
        if has_rows and fit.n_components >= 3:
            yield "scores_3d", partial(scores_3d, fit, None, rows)
        if plane:
            yield "circle", partial(circle, fit)
        yield "scree", lambda: scree(fit, retention(fit))
        yield "loadings", partial(loadings, fit)
        yield "loadings_heatmap", partial(loadings, fit, kind="heatmap")
        yield "contributions", partial(contributions, fit)
        if has_gaps(fit):
            yield "missing", partial(missing_map, fit)
        if len(fit.variables) > 1 and can_pair(fit):
            yield "pairs", partial(pairs, fit)
        elif len(fit.variables) > 1 and (has_rows or fit.dispersion is not None):
            yield "variable_correlations", lambda: correlation_map(correlations(fit))
