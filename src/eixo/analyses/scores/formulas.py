"""How the rows relate to the components. Each array has a line for every row of the table."""

import numpy as np

from eixo.arrays import BoolArray, FloatArray
from eixo.messages import _
from eixo.model.fit import Fit, remember
from eixo.model.projection import scores, squared_distances
from eixo.model.weights import weighted_divisor


def contributions(fit: Fit) -> FloatArray:
    """The percentage of each component that each row makes up; 0 for a row that was not fitted."""
    data = fit.require_data(_("the rows' contributions"))
    inertia = scores(fit)[data.fitted] ** 2
    if data.weights is not None:
        inertia *= data.weights[:, None]
    n, effective = fit.n_rows or 0, fit.effective_rows or 0
    inertia *= 100 / (fit.eigenvalues * weighted_divisor(n, effective, fit.decomposition.ddof))
    if len(inertia) == data.table.n_rows:
        return inertia
    shares = np.zeros_like(scores(fit))
    shares[data.fitted] = inertia
    return shares


@remember
def distances(fit: Fit) -> FloatArray:
    """Each row's distance from the centre, over all variables and not just the kept components."""
    return np.sqrt(squared_distances(fit, fit.require_data(_("the rows' distances")).values()))


def cos2(fit: Fit) -> FloatArray:
    """The share of each row's squared distance that each component holds; 0 at the centre."""
    lengths = distances(fit)
    return (scores(fit) / np.where(lengths > 0, lengths, np.inf)[:, None]) ** 2


def estimated(fit: Fit) -> BoolArray:
    """Whether the row's scores rest on estimates of missing cells."""
    data = fit.require_data(_("scores"))
    marks = np.zeros(data.table.n_rows, dtype=bool)
    marks[data.incomplete] = True
    return marks
