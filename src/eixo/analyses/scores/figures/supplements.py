"""Supplementary variables and categories on a plane."""

from numbers import Integral
from typing import Any

import numpy as np

from eixo.analyses.scores.figures.arrows import MOST_ARROWS, NO_POINTS, NamedPoints
from eixo.analyses.scores.figures.cloud import Cloud
from eixo.analyses.scores.figures.colouring import Groups
from eixo.analyses.scores.figures.components import Components
from eixo.analyses.supplementary import formulas as supplementary
from eixo.arrays import FloatArray
from eixo.messages import _
from eixo.model.settings import as_names
from eixo.plots.picking import largest
from eixo.plots.text import label, labels

MOST_CATEGORIES = 30


def arrows(components: Components, lengths: FloatArray, wanted: Any = None) -> NamedPoints:
    """Place the supplementary variables as arrows: their correlations times `lengths`.

    A list of `wanted` variables that names any supplementary one leaves out the others.
    """
    fit = components.fit
    if not (variables := supplementary.correlated(fit)):
        return NO_POINTS
    covariances = supplementary.correlations(fit) * np.sqrt(fit.eigenvalues)
    correlations = components.turn(covariances) / components.std
    shown = np.sort(largest((correlations**2).sum(axis=1), MOST_ARROWS))
    caption = _("Dashed arrows are supplementary variables.")
    asked = set() if isinstance(wanted, Integral) else set(map(str, as_names(wanted)))
    if named := [place for place, one in enumerate(variables) if str(one.name) in asked]:
        shown = np.array(named)
    elif len(shown) < len(variables):
        caption = _(
            "Dashed arrows are the {count} best represented of {total:,} supplementary variables.",
            count=len(shown),
            total=len(variables),
        )
    names = labels(variables[variable].name for variable in shown.tolist())
    return NamedPoints(names, correlations[shown] * lengths, (caption,))


def categories(components: Components, divisors: FloatArray, cloud: Cloud) -> NamedPoints:
    """Place the categories' means, except those of the column that colours the rows."""
    fit = components.fit
    colours = cloud.colouring.name if isinstance(cloud.colouring, Groups) else None
    apart = [
        label(one.name) != colours for one in supplementary.grouped(fit) for _level in one.levels
    ]
    if not any(apart):
        return NO_POINTS
    means = components.turn(supplementary.category_coordinates(fit))
    distances = np.where(apart, ((means / components.std) ** 2).sum(axis=1), -1)
    shown = np.sort(largest(distances, min(sum(apart), MOST_CATEGORIES)))
    caption = _("Open squares are the means of supplementary categories.")
    if len(shown) < sum(apart):
        caption = _(
            "Open squares are the means of the {count} farthest of {total:,} supplementary "
            "categories.",
            count=len(shown),
            total=sum(apart),
        )
    names = supplementary.category_names(fit)
    return NamedPoints(
        labels(names[one] for one in shown.tolist()), means[shown] / divisors, (caption,)
    )
