"""The correlations between the variables, as a heat map."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from eixo.analyses.scores.figures.arrows import locate_variables
from eixo.arrays import FloatArray, IndexArray, subset
from eixo.messages import InputError, Option, _
from eixo.model.components import problem_of
from eixo.model.fit import Fit
from eixo.plots.chart import Chart, named_axis
from eixo.plots.heat_map import heat_map
from eixo.plots.marks import ColourScale
from eixo.plots.palette import DIVERGING
from eixo.plots.text import labels
from eixo.solvers.covariance import dispersion_from
from eixo.solvers.matrix import correlation_of
from eixo.solvers.moments import moments

MOST_CORRELATED = 600


@dataclass(frozen=True, eq=False)
class Correlations:
    variables: tuple[str, ...]
    values: FloatArray
    caption: tuple[str, ...]


def correlations(fit: Fit, variables: Any = None) -> Correlations:
    chosen, caption = chosen_variables(fit, variables), []
    if len(chosen) > MOST_CORRELATED:
        total, chosen = len(chosen), chosen[:: -(-len(chosen) // MOST_CORRELATED)]
        caption.append(
            _(
                "Of {total:,} variables, {count} evenly spaced ones are drawn.",
                total=total,
                count=len(chosen),
            )
        )
    if fit.decomposition.dispersion is not None:
        dispersion = fit.decomposition.dispersion[np.ix_(chosen, chosen)]
    else:
        problem = problem_of(fit, _("the correlations"))
        sums = moments(subset(problem.values, columns=chosen), problem.weights)
        dispersion = dispersion_from(sums, fit.standardisation.factor[chosen], problem.divisor)
    names = labels(fit.display_names[variable] for variable in chosen)
    return Correlations(
        names, correlation_of(dispersion).clip(-1, 1), (*caption, *imputation_caption(fit))
    )


def correlation_map(found: Correlations) -> Chart:
    side = float(np.clip(0.45 * len(found.variables), 2.6, 6.4))
    scale = ColourScale(DIVERGING, (-1, 1), _("Pearson's r"))
    x, y = named_axis(found.variables, across=True, slanted=True), named_axis(found.variables)
    return Chart(heat_map(found.values, scale), x, y, (side, side), found.caption, scale)


def imputation_caption(fit: Fit) -> tuple[str, ...]:
    if fit.preprocessing.gap_filling is None:
        return ()
    return (_("Imputed cells are included, and make the correlations look stronger."),)


def chosen_variables(fit: Fit, variables: Any) -> IndexArray:
    if variables is None:
        return np.arange(len(fit.variables))
    if not len(chosen := locate_variables(fit.variables, variables)):
        raise InputError(_("{option} is empty. Name the variables.", option=Option("variables")))
    return chosen
