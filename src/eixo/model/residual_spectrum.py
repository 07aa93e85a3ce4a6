"""Compute or approximate the eigenvalues after the kept ones, which set the limit of Q."""

import numpy as np

from eixo.arrays import FloatArray
from eixo.messages import _
from eixo.model.components import problem_of, with_components
from eixo.model.fit import Fit, remember
from eixo.model.projection import scores
from eixo.solvers import costs
from eixo.solvers.iterative import deflated
from eixo.solvers.operators import CrossProduct, is_tall
from eixo.solvers.sketch import stand_in_spectrum

LONGEST_EXACT_SECONDS = 0.5


def whole_spectrum(fit: Fit) -> FloatArray:
    """Return every eigenvalue, with approximations for those that were not computed."""
    if (saved := fit.rows.remembered.get("outline")) is not None:
        return np.asarray(saved)
    values = (
        fit.spectrum
        if fit.decomposition.complete
        else np.concatenate([fit.eigenvalues, _past_the_kept(fit)])
    )
    if fit.data is None or (filled := fit.data.filled) is None:
        return values
    # A filled cell lies on the components, so the residuals are those of the measured cells alone.
    measured = 1 - len(filled.rows) / ((fit.n_rows or 1) * len(filled.names))
    return np.concatenate([values[: filled.n_components], values[filled.n_components :] / measured])


@remember
def _past_the_kept(fit: Fit) -> FloatArray:
    """Compute the remaining eigenvalues if that is cheap, or else match their sum and spread."""
    known = fit.spectrum[fit.n_components :]
    unknown = fit.total_variance - float(fit.spectrum.sum())
    if unknown <= max(1e-4 * known.sum(), 1e-13 * fit.total_variance):
        return known
    trace, axes = unknown + float(known.sum()), fit.loadings

    if (matrix := fit.decomposition.dispersion) is not None:
        if costs.eigh(len(matrix)) <= LONGEST_EXACT_SECONDS:
            return with_components(fit, None).spectrum[fit.n_components :]
        return stand_in_spectrum(deflated(matrix.__matmul__, axes), len(matrix), trace)
    if not fit.rows.are_all_at_hand:
        # Assume that each unknown eigenvalue is as large as possible, so the limit flags fewer
        # rows.
        count = np.ceil(unknown / fit.spectrum[-1])
        return np.concatenate([known, np.full(int(count), unknown / count)])

    problem = problem_of(fit, _("outliers"))
    if (
        costs.cross_product(problem) + costs.eigh(min(problem.values.shape))
        <= LONGEST_EXACT_SECONDS
    ):
        return with_components(fit, None).spectrum[fit.n_components :]
    if not is_tall(problem):
        axes = scores(fit)[fit.require_data(_("outliers")).fitted] / np.sqrt(
            fit.eigenvalues * problem.divisor
        )
        axes = axes if problem.weights is None else axes * np.sqrt(problem.weights)[:, None]
    return stand_in_spectrum(deflated(CrossProduct.of(problem), axes), len(axes), trace)
