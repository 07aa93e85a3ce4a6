"""Loadings, and the other tables with a line for each variable."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from eixo.analyses.common.observed import imputed_with
from eixo.analyses.missing.filled_cells import measured
from eixo.analyses.retention.working_count import working_count, working_fit
from eixo.analyses.scores.scalings import Scaling, variable_coordinates
from eixo.analyses.variables import formulas as variables
from eixo.arrays import FloatArray, IndexArray
from eixo.document.part import Drawing, Part
from eixo.document.sections import Grid, Section, fixed
from eixo.document.sheet import Sheet, by_variable
from eixo.messages import _
from eixo.model.components import with_components
from eixo.model.fit import Fit
from eixo.model.frames import component_names

COMPONENTS_SHOWN = 5
LONGEST_WHOLE_TABLE, STRONGEST_OF_EACH = 25, 4
WIDEST_EXPORTED_MATRIX = 2000


@dataclass(frozen=True)
class VariablesPart(Part):
    fit: Fit

    def sections(self) -> Iterator[Section]:
        fit = self.fit
        first = with_components(fit, min(fit.n_components, COMPONENTS_SHOWN))
        names, shown = component_names(first.n_components), strongest(first.loadings)
        body: list[str | Grid] = [variable_grid(fit, first.loadings, shown, names)]
        if len(shown) < len(fit.variables):
            body.append(
                _(
                    "Of {total:,} variables, this joins the {each} strongest of each component.",
                    total=len(fit.variables),
                    each=STRONGEST_OF_EACH,
                )
            )
        if first.n_components < fit.n_components:
            body.append(
                _(
                    "These are the first {shown} of {kept:,} components.",
                    shown=first.n_components,
                    kept=fit.n_components,
                )
            )
        yield Section(_("Loadings (eigenvectors)"), body)
        correlations = variable_grid(fit, variables.correlations(first), shown, names)
        yield Section(_("Correlations of the variables with the components"), [correlations])

    def facts(self) -> dict[str, object]:
        fit = self.fit
        return {
            "center": fit.standardisation.center,
            "scale": fit.standardisation.std,
            **self._by_component(),
            "communalities": variables.communalities(working_fit(fit, None)),
            "n_components_used": working_count(fit),
        }

    def sheets(self) -> Iterator[Sheet]:
        fit = self.fit
        for name, values in self._by_component().items():
            yield by_variable(name, fit, values)
        yield by_variable(
            "variable_coordinates", fit, variable_coordinates(fit, Scaling.CORRELATION)
        )
        center, std = fit.standardisation.center, fit.standardisation.std
        center = np.full_like(std, np.nan) if center is None else center
        communalities = variables.communalities(working_fit(fit, None))
        columns = {"center": center, "scale": std, "communality": communalities}
        if imputed_with(fit) is not None:
            columns |= {"measured_mean": measured(fit).mean, "measured_std": measured(fit).std}
        yield by_variable("variables", fit, np.column_stack([*columns.values()]), list(columns))
        at_hand = fit.decomposition.dispersion is not None or fit.data is not None
        if at_hand and len(fit.variables) <= WIDEST_EXPORTED_MATRIX:
            yield by_variable("dispersion", fit, variables.dispersion(fit), fit.variables)

    def figures(self) -> Iterator[tuple[str, Drawing]]:
        from eixo.analyses.variables.contributions_figure import contributions
        from eixo.analyses.variables.loadings_figure import loadings

        yield "loadings", partial(loadings, self.fit)
        yield "loadings_heatmap", partial(loadings, self.fit, kind="heatmap")
        yield "contributions", partial(contributions, self.fit)

    def _by_component(self) -> dict[str, FloatArray]:
        return {
            "loadings": self.fit.loadings,
            "correlations": variables.correlations(self.fit),
            "contributions": variables.contributions(self.fit),
            "cos2": variables.cos2(self.fit),
        }


def strongest(loadings: FloatArray, each: int = STRONGEST_OF_EACH) -> IndexArray:
    """Choose the variables to print: all, or those with each component's largest loadings."""
    if len(loadings) <= LONGEST_WHOLE_TABLE:
        return np.arange(len(loadings))
    ranked = np.argsort(-np.abs(loadings).round(12), axis=0, kind="stable")[:each]
    return np.array(list(dict.fromkeys(ranked.T.ravel())))


def variable_grid(fit: Fit, values: FloatArray, shown: IndexArray, header: Sequence[str]) -> Grid:
    names = fit.display_names
    rows = [(names[line], *map(fixed, values[line])) for line in shown.tolist()]
    return Grid(("", *header), rows)
