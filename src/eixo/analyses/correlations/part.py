"""The exported figure of the variables against one another."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from eixo.document.part import Drawing, Part
from eixo.model.fit import Fit


@dataclass(frozen=True)
class CorrelationsPart(Part):
    fit: Fit

    def figures(self) -> Iterator[tuple[str, Drawing]]:
        from eixo.analyses.correlations.heat_map import correlation_map, correlations
        from eixo.analyses.correlations.pairs import can_pair, pairs

        fit = self.fit
        if len(fit.variables) < 2:
            return
        if can_pair(fit):
            yield "pairs", partial(pairs, fit)
        elif fit.rows.exist or fit.decomposition.dispersion is not None:
            yield "variable_correlations", lambda: correlation_map(correlations(fit))
