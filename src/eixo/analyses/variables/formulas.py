"""How the variables relate to the components, and to one another."""

import numpy as np

from eixo.arrays import FloatArray
from eixo.memory import require_memory
from eixo.messages import Option, _
from eixo.model.components import problem_of
from eixo.model.fit import Fit, remember
from eixo.solvers.covariance import dispersion_from
from eixo.solvers.moments import moments


def proportions(fit: Fit) -> FloatArray:
    """The share of the total variance in each component computed."""
    return fit.spectrum / fit.total_variance


def variance_table(fit: Fit) -> dict[str, FloatArray]:
    return {
        "eigenvalue": fit.spectrum,
        "std": np.sqrt(fit.spectrum),
        "proportion": proportions(fit),
        "cumulative": np.cumsum(proportions(fit)),
    }


def correlations(fit: Fit) -> FloatArray:
    """The correlation of each variable (row) with each component (column); 0 for a constant."""
    std = np.sqrt(np.where(fit.variances > 0, fit.variances, np.inf))
    correlation: FloatArray = fit.loadings * np.sqrt(fit.eigenvalues) / std[:, None]
    return correlation.clip(-1, 1, out=correlation)


def contributions(fit: Fit) -> FloatArray:
    """The percentage of each component that each variable makes up."""
    return 100 * fit.loadings**2


def cos2(fit: Fit) -> FloatArray:
    """The share of each variable's variance that each component holds."""
    return correlations(fit) ** 2


def communalities(fit: Fit) -> FloatArray:
    """The share of each variable's variance that the kept components hold together."""
    shares: FloatArray = cos2(fit).sum(axis=1)
    return shares


@remember
def dispersion(fit: Fit) -> FloatArray:
    """The covariance or correlation matrix. For a wide table it is formed only on request."""
    if fit.decomposition.dispersion is not None:
        return fit.decomposition.dispersion
    require_square(len(fit.variables))
    problem = problem_of(fit, _("the covariance or correlation matrix"))
    return dispersion_from(
        moments(problem.values, problem.weights), fit.standardisation.factor, problem.divisor
    )


def require_square(n_variables: int) -> None:
    """Refuse to make a table of variables × variables that would not fit in memory."""
    way_on = _("Analyse fewer variables, with {option}.", option=Option("columns"))
    require_memory(4 * n_variables**2, way_on)
