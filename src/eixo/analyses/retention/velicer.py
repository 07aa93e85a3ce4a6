"""Velicer's minimum average partial: remove components while the correlations left shrink."""

import numpy as np

from eixo.analyses.adequacy.formulas import singularity, varying_correlations
from eixo.analyses.common.observed import as_observed, caveats
from eixo.analyses.retention.verdict import Verdict, not_applicable, too_slow
from eixo.messages import note
from eixo.model.fit import Fit
from eixo.solvers.problem import falling_eigenpairs

MOST_VARIABLES = 1500
STEPS_PAST_THE_LEAST = 30


def minimum_average_partial(fit: Fit, at_any_cost: bool) -> Verdict:
    """Apply the rule to the correlation matrix, even for a covariance PCA."""
    if (reason := singularity(fit)) is not None:
        return not_applicable(reason)
    if fit.data is None and fit.decomposition.dispersion is None:
        return not_applicable(
            note("It needs the correlation matrix, which this model does not hold.")
        )
    if len(fit.variables) > MOST_VARIABLES and not at_any_cost:
        return not_applicable(too_slow("map"))
    left = varying_correlations(as_observed(fit))
    eigenvalues, vectors = falling_eigenpairs(left)
    p = len(left)
    averages: list[float] = []
    for step in range(p):
        if left.diagonal().min() < 1e-12:
            break  # a variable has no variance left, so its partial correlations are undefined
        per_variance = 1 / left.diagonal()
        averages.append(float(per_variance @ left**2 @ per_variance - p) / (p * (p - 1)))
        if step - np.argmin(averages) >= STEPS_PAST_THE_LEAST:
            break
        left -= np.outer(eigenvalues[step] * vectors[:, step], vectors[:, step])
    return Verdict(int(np.argmin(averages)), caveats(fit), criterion=np.array(averages))
