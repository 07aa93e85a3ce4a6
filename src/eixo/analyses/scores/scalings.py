"""The two biplot scalings of Legendre and Legendre. In both, rows times variablesᵀ gives back Z."""

from enum import Enum

import numpy as np

from eixo.analyses.variables.formulas import require_square
from eixo.arrays import FloatArray
from eixo.model.fit import Fit
from eixo.options import require_choice
from eixo.solvers.matrix import correlation_of


class Scaling(Enum):
    DISTANCE = "distance"  # scaling 1: distances between rows are true
    CORRELATION = "correlation"  # scaling 2: angles between variables are true


_SPELLINGS = {1: "distance", "distance": "distance", 2: "correlation", "correlation": "correlation"}


def as_scaling(scaling: int | str) -> Scaling:
    require_choice("scaling", scaling, tuple(_SPELLINGS))
    return Scaling(_SPELLINGS[scaling])


def row_coordinates(fit: Fit, scores: FloatArray, scaling: Scaling) -> FloatArray:
    """Return the scores F in scaling 1, and F Λ^-½ in scaling 2."""
    return scores / _variable_scale(fit, scaling)


def variable_coordinates(fit: Fit, scaling: Scaling) -> FloatArray:
    """Return the loadings U in scaling 1, and U Λ^½ in scaling 2."""
    return fit.loadings * _variable_scale(fit, scaling)


def arrow_angles(fit: Fit, scaling: Scaling) -> FloatArray:
    """Compute the angles between the variables' arrows, in the space of the kept components."""
    require_square(len(fit.variables))
    arrows = variable_coordinates(fit, scaling)
    return angles(arrows @ arrows.T)


def angles(inner_products: FloatArray) -> FloatArray:
    """Turn inner products into angles in degrees. A zero vector is at 90° to the others."""
    cosines = correlation_of(inner_products).clip(-1, 1)
    np.fill_diagonal(cosines, 1)
    return np.asarray(np.degrees(np.arccos(cosines)))


def _variable_scale(fit: Fit, scaling: Scaling) -> FloatArray:
    return np.ones(fit.n_components) if scaling is Scaling.DISTANCE else np.sqrt(fit.eigenvalues)
