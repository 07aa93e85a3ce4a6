"""Every variable against every other: as scatter plots or, for many, as a heat map."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from eixo.arrays import FloatArray, IndexArray, positions, subset
from eixo.figures.arrows import locate_variables
from eixo.messages import InputError, Option, _
from eixo.model.components import problem_of
from eixo.model.fit import Fit
from eixo.plots.picking import sample
from eixo.plots.smoothing import kernel_density, lowess
from eixo.plots.text import labels
from eixo.solvers.covariance import dispersion_from
from eixo.solvers.matrix import correlation_of
from eixo.solvers.moments import moments
from eixo.solvers.threads import SINGLE_THREADED_BLAS
from eixo.stats.survey import sampled

MOST_PAIRED, MOST_CORRELATED = 12, 600
MOST_ROWS = 6000
DENSITY_POINTS = 80


@dataclass(frozen=True, eq=False)
class Correlations:
    variables: tuple[str, ...]
    values: FloatArray
    caption: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Margin:
    """One variable: its distribution, and the trend of each later variable along it."""

    limits: tuple[float, float]
    edges: FloatArray
    heights: FloatArray  # of the histogram, as a density
    density: FloatArray  # points of the curve
    trends: tuple[FloatArray, ...]  # points of a curve for each later variable


@dataclass(frozen=True, eq=False)
class Pairs:
    correlations: Correlations
    values: FloatArray  # the rows drawn × variables
    margins: tuple[Margin, ...]
    caption: tuple[str, ...]


def correlations(fit: Fit, variables: Any = None) -> Correlations:
    chosen, caption = _chosen(fit, variables), []
    if len(chosen) > MOST_CORRELATED:
        total, chosen = len(chosen), chosen[:: -(-len(chosen) // MOST_CORRELATED)]
        caption.append(
            _(
                "Of {total:,} variables, {count} evenly spaced ones are drawn.",
                total=total,
                count=len(chosen),
            )
        )
    if fit.dispersion is not None:
        dispersion = fit.dispersion[np.ix_(chosen, chosen)]
    else:
        problem = problem_of(fit, _("the correlations"))
        sums = moments(subset(problem.values, columns=chosen), problem.weights)
        dispersion = dispersion_from(sums, fit.factor[chosen], problem.divisor)
    names = labels(fit.variables[variable] for variable in chosen)
    return Correlations(names, correlation_of(dispersion).clip(-1, 1), (*caption, *on_filling(fit)))


def on_filling(fit: Fit) -> tuple[str, ...]:
    if fit.imputed is None:
        return ()
    return (_("Imputed cells are included, and make the correlations look stronger."),)


def can_pair(fit: Fit, variables: Any = None) -> bool:
    return fit.has_rows and len(_chosen(fit, variables)) <= MOST_PAIRED


def pairs(fit: Fit, variables: Any = None) -> Pairs:
    """Of the fitted rows, with their weights, as they were analysed."""
    data, chosen = sampled(fit).require_data(_("the pairs figure")), _chosen(fit, variables)
    fitted = positions(data.fitted, data.table.n_rows)
    drawn = sample(len(fitted), MOST_ROWS)
    values = np.asarray(data.values().read(fitted[drawn], chosen), dtype=np.float64)
    weights = np.ones(len(drawn)) if data.weights is None else data.weights[drawn]
    caption = [
        _("Below the diagonal, the rows and a LOWESS curve; above it, Pearson's r."),
        *on_filling(fit),
    ]
    if len(drawn) < (n_fitted := fit.n_rows or len(fitted)):
        caption.append(
            _(
                "A random {count:,} of the {total:,} rows are drawn; r comes from them all.",
                count=len(drawn),
                total=n_fitted,
            )
        )
    if fit.transform is not None:
        caption.append(_("Values are after the {name} transform.", name=fit.transform))
    with SINGLE_THREADED_BLAS.held():  # the products are too small to share out
        margins = tuple(
            _margin(x, values[:, place + 1 :], weights) for place, x in enumerate(values.T)
        )
    low, high = np.array([margin.limits for margin in margins]).T
    if outside := int(((values < low) | (values > high)).sum()):
        caption.append(_("Far values, marked at the edges: {count:,}.", count=outside))
    return Pairs(correlations(fit, variables), values, margins, tuple(caption))


def _chosen(fit: Fit, variables: Any) -> IndexArray:
    if variables is None:
        return np.arange(len(fit.variables))
    if not len(chosen := locate_variables(fit.variables, variables)):
        raise InputError(_("{option} is empty. Name the variables.", option=Option("variables")))
    return chosen


def _margin(x: FloatArray, later: FloatArray, weights: FloatArray) -> Margin:
    low, high = _range(x)
    if low == high:
        low, high = low - (abs(low) or 1) / 2, high + (abs(low) or 1) / 2
    bins = int(np.clip(np.sqrt(len(x)) + 1, 4, 24))
    heights, edges = np.histogram(x, bins, (low, high), weights=weights)
    limits = (low - 0.06 * (high - low), high + 0.06 * (high - low))
    along, density = np.linspace(*limits, DENSITY_POINTS), np.empty((0, 2))
    if np.ptp(x) > 0:
        density = np.column_stack([along, kernel_density(x, along, weights)])
    trends = lowess(x, later, weights)
    return Margin(limits, edges, heights / weights.sum() / np.diff(edges), density, trends)


def _range(x: FloatArray) -> tuple[float, float]:
    """Without the few far values that would squeeze the others."""
    low, high = np.quantile(x, [0.005, 0.995], method="nearest")
    near = x[(x >= low - (high - low) / 2) & (x <= high + (high - low) / 2)]
    body = near if 0 < 2 * np.ptp(near) < np.ptp(x) else x
    return float(body.min()), float(body.max())
